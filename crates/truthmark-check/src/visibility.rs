//! Counts that show how well the routes fit the repository.

use std::collections::BTreeSet;

use serde::Serialize;
use truthmark_docs::{Area, Routes};
use truthmark_repo::{Category, Diagnostic, Severity};

/// An area that owns all of one of these says little about which doc a change concerns.
const BROAD_FOLDERS: [&str; 6] = ["app", "apps", "packages", "server", "services", "src"];

#[derive(Debug, Serialize)]
#[serde(rename_all = "camelCase")]
pub(crate) struct Visibility {
    route_precision: Precision,
    unmapped_surface_count: usize,
    stale_generated_surface_count: usize,
    sync_completeness_issue_count: usize,
    topology_pressure_count: usize,
    freshness_diagnostic_count: usize,
}

#[derive(Debug, Serialize)]
#[serde(rename_all = "camelCase")]
struct Precision {
    leaf_area_count: usize,
    broad_area_count: usize,
}

impl Visibility {
    pub fn of(routes: &Routes, findings: &[Diagnostic]) -> Self {
        let of = |category: Category| findings.iter().filter(move |f| f.category == category);
        let broad_area_count = routes.areas.iter().filter(|area| is_broad(area)).count();
        let route_reviews =
            of(Category::AreaIndex).filter(|f| f.severity == Severity::Review).count();
        let stale: BTreeSet<_> =
            of(Category::GeneratedSurface).filter_map(|f| f.file.as_ref()).collect();
        Self {
            route_precision: Precision { leaf_area_count: routes.areas.len(), broad_area_count },
            unmapped_surface_count: of(Category::Coverage).filter_map(|f| f.data.count).sum(),
            stale_generated_surface_count: stale.len(),
            sync_completeness_issue_count: of(Category::DocStructure)
                .chain(of(Category::GeneratedSurface))
                .count(),
            topology_pressure_count: broad_area_count + route_reviews,
            freshness_diagnostic_count: of(Category::Freshness).count(),
        }
    }
}

fn is_broad(area: &Area) -> bool {
    area.surface.include.iter().any(|glob| {
        let text = glob.as_str();
        let folder =
            text.strip_suffix("/**").or_else(|| text.strip_suffix("/**/*")).unwrap_or(text);
        BROAD_FOLDERS.contains(&folder)
    })
}
