//! The language of a file, by its name. Many more are known here than `truthmark-facts` parses.

use Role::{Code, Data, Prose};
use truthmark_repo::split_name;

/// The languages in which indentation is syntax.
const INDENTED: [&str; 10] = [
    "coffeescript",
    "elm",
    "fsharp",
    "gdscript",
    "haskell",
    "make",
    "nim",
    "python",
    "starlark",
    "yaml",
];

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Role {
    Code,
    Data,
    Prose,
}

/// A lower-case name, such as `rust` or `typescript`.
pub fn language(path: &str) -> Option<&'static str> {
    identify(split_name(path).1).map(|(language, _)| language)
}

/// Markdown or MDX.
pub fn is_markdown(path: &str) -> bool {
    matches!(language(path), Some("markdown" | "mdx"))
}

/// Written in a programming language, whatever its class.
pub fn is_code(path: &str) -> bool {
    identify(split_name(path).1).is_some_and(|(_, role)| role == Code)
}

/// Markdown, or another markup for people such as reStructuredText.
pub fn is_prose(path: &str) -> bool {
    identify(split_name(path).1).is_some_and(|(_, r)| r == Prose)
}

/// Whether indentation is syntax there.
pub fn is_indented(path: &str) -> bool {
    language(path).is_some_and(|name| INDENTED.contains(&name))
}

pub(super) fn identify(name: &str) -> Option<(&'static str, Role)> {
    by_name(name).or_else(|| {
        let (_, extension) = name.rsplit_once('.')?;
        by_extension(extension).or_else(|| by_extension(&extension.to_ascii_lowercase()))
    })
}

fn by_name(name: &str) -> Option<(&'static str, Role)> {
    Some(match name {
        "Makefile" | "GNUmakefile" | "makefile" => ("make", Code),
        "Justfile" | "justfile" => ("just", Code),
        "Rakefile" => ("ruby", Code),
        "Jenkinsfile" => ("groovy", Code),
        "CMakeLists.txt" => ("cmake", Data),
        "Dockerfile" | "Containerfile" => ("dockerfile", Data),
        "Gemfile" | "Podfile" => ("ruby", Data),
        "BUILD" | "WORKSPACE" => ("starlark", Data),
        "go.mod" | "go.work" => ("go-module", Data),
        "requirements.txt" => ("pip", Data),
        _ => return None,
    })
}

fn by_extension(extension: &str) -> Option<(&'static str, Role)> {
    Some(match extension {
        "md" | "markdown" => ("markdown", Prose),
        "mdx" => ("mdx", Prose),
        "rst" => ("restructuredtext", Prose),
        "adoc" | "asciidoc" => ("asciidoc", Prose),

        "json" | "jsonc" | "json5" => ("json", Data),
        "yaml" | "yml" => ("yaml", Data),
        "toml" => ("toml", Data),
        "ini" | "cfg" | "conf" | "env" | "properties" => ("ini", Data),
        "xml" | "csproj" | "fsproj" | "props" | "plist" => ("xml", Data),
        "cmake" => ("cmake", Data),
        "gradle" => ("groovy", Data),
        "gemspec" => ("ruby", Data),
        "bazel" => ("starlark", Data),

        "asm" | "s" => ("assembly", Code),
        "astro" => ("astro", Code),
        "bat" | "cmd" => ("batch", Code),
        "bzl" => ("starlark", Code),
        "c" | "h" => ("c", Code),
        "cc" | "cpp" | "cxx" | "c++" | "hh" | "hpp" | "hxx" | "ino" => ("cpp", Code),
        "clj" | "cljs" | "cljc" => ("clojure", Code),
        "coffee" => ("coffeescript", Code),
        "cr" => ("crystal", Code),
        "cs" | "cshtml" | "razor" => ("csharp", Code),
        "css" | "scss" | "sass" | "less" => ("css", Code),
        "cu" | "cuh" => ("cuda", Code),
        "dart" => ("dart", Code),
        "el" | "lisp" | "scm" | "rkt" => ("lisp", Code),
        "elm" => ("elm", Code),
        "erl" | "hrl" => ("erlang", Code),
        "ex" | "exs" | "heex" => ("elixir", Code),
        "f" | "f90" | "f95" => ("fortran", Code),
        "fs" | "fsi" | "fsx" => ("fsharp", Code),
        "gd" => ("gdscript", Code),
        "gleam" => ("gleam", Code),
        "glsl" | "hlsl" | "wgsl" => ("shader", Code),
        "go" => ("go", Code),
        "gql" | "graphql" => ("graphql", Code),
        "groovy" => ("groovy", Code),
        "hs" | "lhs" => ("haskell", Code),
        "html" | "htm" => ("html", Code),
        "java" => ("java", Code),
        "jl" => ("julia", Code),
        "js" | "jsx" | "cjs" | "mjs" => ("javascript", Code),
        "kt" | "kts" => ("kotlin", Code),
        "lua" => ("lua", Code),
        "m" | "mm" => ("objective-c", Code),
        "mk" => ("make", Code),
        "ml" | "mli" => ("ocaml", Code),
        "nim" => ("nim", Code),
        "nix" => ("nix", Code),
        "php" => ("php", Code),
        "pl" | "pm" => ("perl", Code),
        "prisma" => ("prisma", Code),
        "proto" => ("protobuf", Code),
        "ps1" | "psm1" => ("powershell", Code),
        "py" | "pyi" | "pyx" => ("python", Code),
        "r" => ("r", Code),
        "rb" | "rake" | "erb" => ("ruby", Code),
        "rs" => ("rust", Code),
        "scala" | "sc" => ("scala", Code),
        "sh" | "bash" | "zsh" | "fish" => ("shell", Code),
        "sol" => ("solidity", Code),
        "sql" => ("sql", Code),
        "sv" | "v" => ("verilog", Code),
        "svelte" => ("svelte", Code),
        "swift" => ("swift", Code),
        "tf" | "tfvars" | "hcl" => ("terraform", Code),
        "thrift" => ("thrift", Code),
        "ts" | "tsx" | "cts" | "mts" => ("typescript", Code),
        "vb" => ("visual-basic", Code),
        "vue" => ("vue", Code),
        "zig" => ("zig", Code),
        _ => return None,
    })
}
