//! Draws Mermaid diagrams.

use merman::svg::{RenderResourcePolicy, SvgPipeline};
use merman::{
    MermaidEngine, OperationControl, RenderOutput, RenderRequest, Renderer,
    SourcePresentationConfig, SvgEnvironment, SvgRequest,
};

use crate::address;

/// An `<img>`, the same on any machine. `None` if the diagram is wrong, too large or of another kind.
pub fn drawn(source: &str) -> Option<String> {
    let settings =
        serde_json::json!({ "layout": "dagre", "theme": "neutral", "htmlLabels": false });
    let engine =
        MermaidEngine::new().with_site_config(SourcePresentationConfig::from_value(settings));
    let request = SvgRequest {
        environment: SvgEnvironment::deterministic()
            .with_resource_policy(RenderResourcePolicy::interactive()),
        pipeline: Some(SvgPipeline::resvg_safe()),
        ..SvgRequest::default()
    };
    let renderer = Renderer::new()
        .with_presentation_engine(engine)
        .with_parse_options(merman::ParseOptions::strict());
    match renderer.render(RenderRequest::svg(source, OperationControl::new(), request)) {
        Ok(RenderOutput::Svg(svg)) => image(svg?.svg()),
        _ => None,
    }
}

/// The drawing fills any width, so it is told its own.
fn image(svg: &str) -> Option<String> {
    let width: f32 = svg.split_once("viewBox=\"")?.1.split(' ').nth(2)?.parse().ok()?;
    Some(format!("<img src=\"{}\" alt=\"Diagram\" width=\"{width:.0}\">", address::drawing(svg)))
}
