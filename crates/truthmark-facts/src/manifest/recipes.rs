//! The tasks of a Makefile or a justfile.

use super::{Manifest, Runner, Task};
use crate::lines::plain;
use crate::names::among;
use crate::{Facts, Kind, Value};

pub fn read(runner: Runner, file_name: &str, text: &str) -> Manifest {
    let facts = crate::read(file_name, text);
    let targets = facts.declarations.iter().filter(|it| it.kind == Kind::Target);
    let tasks = targets.map(|it| Task { runner, name: it.name.clone(), span: it.span }).collect();
    // A `.mk` file is a part of some Makefile.
    let tasks_open = facts.open || file_name.ends_with(".mk");
    let mut manifest = Manifest { tasks, tasks_open, ..Manifest::default() };
    for line in plain::lines(text, "#").filter(|it| !it.code.starts_with('\t')) {
        let first = line.code.split_whitespace().next().unwrap_or_default();
        if runner == Runner::Just {
            manifest.tasks_open |= among(first, "import import? mod mod?")
                && line.code.starts_with(first)
                || line.code.starts_with("set fallback");
            continue;
        }
        manifest.tasks_open |= among(first, "include -include sinclude .DEFAULT:")
            || first.starts_with("$(")
                && ["$(eval", "$(call"].iter().any(|it| line.code.contains(it));
        let rule = line.code.split_once(':').filter(|(names, rest)| {
            !names.contains('=') && !rest.starts_with(['=', ':']) && !line.code.starts_with(' ')
        });
        let names = rule.into_iter().flat_map(|(names, _)| names.split_whitespace());
        for name in names.filter(|it| it.contains(['$', '%']) && !it.contains(['.', '/'])) {
            match value_of(name, &facts) {
                Some(names) => manifest.tasks.extend(names.split_whitespace().map(|it| Task {
                    runner,
                    name: it.to_owned(),
                    span: crate::Span::of(name, text, line.number),
                })),
                None => manifest.tasks_open = true,
            }
        }
    }
    manifest
}

/// The value of `$(NAME)`, if the file sets it once, to a constant.
fn value_of<'f>(reference: &str, facts: &'f Facts) -> Option<&'f str> {
    let name = reference.strip_prefix("$(")?.strip_suffix(')')?;
    let count = facts.declarations.iter().filter(|it| it.name == name).count();
    match &facts.bindings.iter().find(|it| it.key == name && count == 1)?.value {
        Value::Text(text) => Some(text),
        _ => None,
    }
}
