//! The doc formats, by the names of their files.

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Format {
    Markdown,
    ReStructuredText,
    AsciiDoc,
}

impl Format {
    /// By extension, in any letter case.
    pub fn of(path: &str) -> Option<Self> {
        match path.rsplit_once('.')?.1.to_ascii_lowercase().as_str() {
            "md" | "markdown" | "mdx" | "mdc" => Some(Self::Markdown),
            "cursorrules" | "windsurfrules" | "clinerules" => Some(Self::Markdown),
            "rst" => Some(Self::ReStructuredText),
            "adoc" | "asciidoc" => Some(Self::AsciiDoc),
            _ => None,
        }
    }
}
