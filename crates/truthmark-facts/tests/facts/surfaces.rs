use truthmark_facts::{Declaration, Kind, Parameters, Visibility, read};

use crate::files_in;

/// `(loaf, minutes?=, ..)`: `?` marks what is optional, and `=` what callers may name.
fn signature(parameters: &Parameters) -> String {
    let each = parameters.list.iter().map(|it| {
        [it.name.as_str(), if it.required { "" } else { "?" }, if it.by_name { "=" } else { "" }]
            .concat()
    });
    let each: Vec<_> = each.chain(parameters.open.then(|| "..".to_owned())).collect();
    format!("({})", each.join(", "))
}

fn row(it: &Declaration) -> String {
    let name = [&it.owner, std::slice::from_ref(&it.name)].concat().join(" / ");
    let parts = [
        Some(format!("{:?} {name}", it.kind)),
        it.parameters.as_ref().map(signature),
        it.type_name.as_ref().map(|name| format!("-> {name}")),
        (!it.bases.is_empty()).then(|| format!("< {}", it.bases.join(", "))),
        (it.visibility != Visibility::Public).then(|| format!("[{:?}]", it.visibility)),
        it.open.then(|| "[open]".to_owned()),
        it.hidden.then(|| "[hidden]".to_owned()),
        it.doc.map(|_| "[doc]".to_owned()),
    ];
    parts.into_iter().flatten().collect::<Vec<_>>().join(" ") + "\n"
}

#[test]
fn every_language_says_what_its_readers_can_reach() {
    let surface = |name: &str, text: &str| {
        let facts = read(name, text);
        let all = facts.declarations.iter();
        let all = all.filter(|it| !it.local && !matches!(it.kind, Kind::Parameter | Kind::Key));
        let rows: String = all.map(row).collect();
        format!("# {name}{}\n{rows}", if facts.open { " [open]" } else { "" })
    };
    let mut all = String::new();
    for (name, text) in files_in("surfaces") {
        assert_eq!(surface(&name, &text.replace('\n', "\r\n")), surface(&name, &text));
        all += &surface(&name, &text);
    }
    insta::assert_snapshot!(all);
}
