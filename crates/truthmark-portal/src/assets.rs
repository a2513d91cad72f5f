//! The style sheet and the scripts.

macro_rules! styles {
    ($($name:literal),*) => { concat!($(include_str!(concat!("../assets/style/", $name, ".css"))),*) };
}

const STYLE: &str = styles![
    "base", "frame", "doc", "code", "findings", "claims", "lists", "map", "search", "widths"
];

/// Each with its path in the site.
pub const ALL: [(&str, &str); 5] = [
    ("assets/portal.css", STYLE),
    ("assets/page.js", include_str!("../assets/page.js")),
    ("assets/search.js", include_str!("../assets/search.js")),
    ("assets/map.js", include_str!("../assets/map.js")),
    ("assets/filter.js", include_str!("../assets/filter.js")),
];
