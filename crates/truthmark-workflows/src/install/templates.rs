//! Renders the Markdown under `templates/`.

use include_dir::{Dir, include_dir};
use minijinja::value::Serde;
use minijinja::{Environment, UndefinedBehavior, Value};

use super::setup::Paths;

static FILES: Dir = include_dir!("$CARGO_MANIFEST_DIR/templates");

pub struct Templates(Environment<'static>);

impl Templates {
    pub fn new(paths: &Paths) -> Self {
        let mut environment = truthmark_templates::environment();
        environment.set_loader(|name| {
            Ok(FILES.get_file(name).and_then(|file| file.contents_utf8()).map(str::to_owned))
        });
        environment.set_undefined_behavior(UndefinedBehavior::Strict);
        environment.add_global("paths", Value::from(Serde(paths)));
        Self(environment)
    }

    /// Ends in one line ending, and has no two blank lines in a row, as formatters want.
    pub fn render(&self, name: &str, context: Value) -> String {
        let text = self.0.get_template(name).and_then(|template| template.render(context));
        let text = text.unwrap_or_else(|error| panic!("a built-in template is broken: {error:#}"));
        let paragraphs = text.split("\n\n").map(|p| p.trim_matches('\n')).filter(|p| !p.is_empty());
        paragraphs.collect::<Vec<_>>().join("\n\n") + "\n"
    }
}
