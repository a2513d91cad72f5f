//! Which files speak for the product.

use truthmark_docs::classify::{Class, classify, language};
use truthmark_facts::Kind;
use truthmark_repo::split_name;

use crate::name::{Prose, among};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Standing {
    Code,
    /// The product's own settings and schemas.
    Data,
    /// It declares what its source does, and a name in it is alive.
    Generated,
    /// A Dockerfile, a Compose file or a `.env` file. It declares variables, and nothing else.
    Deployment,
    /// Set-up for other tools, and templates. The keys of `tsconfig.json` are not
    /// ours to remove, so such a file declares only targets, but a name may live on in it.
    Witness,
    /// Tests, examples and others' code, which keep no name alive.
    Outside,
}

const TOOL_FILES: &str = "package cargo pyproject composer tsconfig jsconfig deno renovate mkdocs \
    netlify vercel codecov pnpm-workspace rustfmt clippy deny biome lerna turbo nx rust-toolchain \
    setup tox mypy pytest phpunit gradle pubspec mise typos crowdin appveyor azure-pipelines \
    bitbucket-pipelines buildspec cloudbuild taskfile book";

const ASSETS: &str = "png jpg jpeg gif svg ico webp avif mp4 webm mp3 wav woff woff2 ttf otf eot \
    pdf zip gz tar jar wasm exe dll so a o bin csv txt log patch diff snap lock sum map po pot";

impl Standing {
    pub fn of(path: &str) -> Self {
        let (folder, name) = split_name(path);
        let (stem, extension) = name.split_once('.').unwrap_or((name, ""));
        let language = language(name);
        let is_data = matches!(language, Some("json" | "yaml" | "toml" | "ini"));
        match classify(path) {
            // Go can import any file but a `_test.go`, so `hooks/test` is a package like any other.
            Class::Test
                if extension == "go" && !stem.ends_with("_test") && folder.ends_with("/test") =>
            {
                Self::Witness
            }
            Class::Agent | Class::Vendored | Class::Test | Class::Doc => Self::Outside,
            _ if is_showcase(folder, extension) || extension.starts_with("min.") => Self::Outside,
            _ if stem.ends_with("-lock") || (stem.ends_with("-tests") && extension != "sh") => {
                Self::Outside
            }
            Class::Other | Class::Generated
                if among(extension.rsplit('.').next().unwrap_or(""), ASSETS) =>
            {
                Self::Outside
            }
            Class::Generated => Self::Generated,
            _ if !folder.starts_with('.') && is_deployment(name, is_data) => Self::Deployment,
            _ if is_set_up(folder, name, language) || (is_data && among(stem, TOOL_FILES)) => {
                Self::Witness
            }
            _ if is_data => Self::Data,
            Class::Code => Self::Code,
            Class::Config if language.is_some_and(|l| l.ends_with("script")) => {
                let is_inside = folder.split('/').any(|part| among(part, "src lib app config"));
                if is_inside { Self::Code } else { Self::Witness }
            }
            Class::Other if extension.is_empty() && name.starts_with(char::is_lowercase) => {
                Self::Code
            }
            Class::Other if name.starts_with(char::is_uppercase) && extension.is_empty() => {
                Self::Outside
            }
            Class::Config | Class::Other => Self::Witness,
        }
    }

    /// The text may show that a file is not the source which its path suggests.
    pub fn of_file(path: &str, text: &str) -> Self {
        match Self::of(path) {
            Self::Code if says_it_is_generated(text) => Self::Generated,
            Self::Code if is_bundle(text) => Self::Witness,
            standing => standing,
        }
    }

    pub fn declares(self, kind: Kind) -> bool {
        match self {
            Self::Code | Self::Data => true,
            Self::Deployment => kind == Kind::Env,
            Self::Witness => kind == Kind::Target,
            Self::Generated | Self::Outside => false,
        }
    }

    pub fn binds(self, key: &str) -> bool {
        self == Self::Generated
            || self.declares(if key.contains(char::is_lowercase) { Kind::Key } else { Kind::Env })
    }
}

/// Whether the code in a folder only shows or measures the product. It is asked of every file.
fn is_showcase(folder: &str, extension: &str) -> bool {
    let (mut is_in_source, mut buffer) = (false, [0; 16]);
    folder.split('/').any(|part| {
        let is_shown = match lower_case(part, &mut buffer) {
            // Below these, a folder is a package of the product, as in `com/example`.
            b"src" | b"lib" | b"java" | b"kotlin" | b"com" | b"org" | b"sources" => {
                is_in_source = true;
                false
            }
            // Go imports a folder by its name, and many packages that write docs have this one.
            b"doc" => extension != "go" || !folder.ends_with(part),
            b"example" | b"examples" | b"_examples" | b"sample" | b"samples" | b"demo"
            | b"demos" | b"playground" | b"preview" | b"benchmark" | b"benchmarks" | b"bench"
            | b"fuzz" | b"docs" | b"docs_src" | b"guides" | b"website" | b"www" | b"dist"
            | b"flow-typed" => true,
            _ => has_showcase_word(part),
        };
        // .NET keeps such projects beside the product's own: `src/Shop.Tests.Web`.
        let is_project = || {
            let mut words = part.split('.').skip(1);
            words.any(|word| among(word, "tests specs benchmarks samples examples"))
        };
        (is_shown && !is_in_source) || is_project()
    })
}

/// As in `example-web` or `shop_demos`. A `shop-test` is mostly a library that helps users test.
fn has_showcase_word(folder: &str) -> bool {
    let mut words = folder.split(['-', '_']);
    let (Some(first), Some(last)) = (words.next(), words.next_back()) else { return false };
    matches!(first, "example" | "demo" | "test")
        || folder.starts_with("template-")
        || matches!(
            last,
            "examples" | "example" | "samples" | "demos" | "demo" | "tests" | "benchmarks"
        )
}

/// Empty for a longer word than the buffer holds.
fn lower_case<'b>(word: &str, buffer: &'b mut [u8]) -> &'b [u8] {
    let Some(copy) = buffer.get_mut(..word.len()) else { return &[] };
    copy.copy_from_slice(word.as_bytes());
    copy.make_ascii_lowercase();
    copy
}

fn is_deployment(name: &str, is_data: bool) -> bool {
    ["Dockerfile", "Containerfile", ".env"]
        .iter()
        .any(|it| name.starts_with(it) || name.ends_with(it))
        || (is_data && ["compose.", "docker-compose"].iter().any(|it| name.starts_with(it)))
}

/// Whether a file speaks of the product to a build tool, a shell or a database.
fn is_set_up(folder: &str, name: &str, language: Option<&str>) -> bool {
    let is_hidden = folder.starts_with('.') || name.starts_with('.');
    // A step of a database's history is squashed or dropped, and its tables stay.
    let is_migration =
        folder.ends_with("migrations") && name.starts_with(|c: char| c.is_ascii_digit());
    let is_completion = matches!(language, None | Some("shell" | "powershell"))
        && folder.split('/').any(|part| among(part, "completion completions autocomplete"));
    let is_recipe = matches!(name, "setup.py" | "conanfile.py")
        || folder.split('/').any(|part| matches!(part, "buildSrc" | "build-logic"));
    is_hidden || is_migration || is_completion || is_recipe
}

fn says_it_is_generated(text: &str) -> bool {
    let head = text[..text.floor_char_boundary(1000)].lines().map(str::trim_start);
    let comments =
        head.filter(|line| line.starts_with(['/', '*', '#'])).collect::<Vec<_>>().join(" ");
    let prose = Prose::new(&comments);
    comments.contains("@generated")
        || (prose.has("do not edit, don t edit, do not modify")
            && prose.has("generated, autogenerated, merged"))
}

/// Whether a file is the packed code of other projects.
fn is_bundle(text: &str) -> bool {
    const MIN_BYTES: usize = 20_000;
    const MIN_MEAN_LINE: usize = 100;
    let lines = || memchr::memchr_iter(b'\n', text.as_bytes()).count();
    // Libraries open with `/*!`, which tells a minifier to keep their licence.
    let has_banner = || {
        text.starts_with("/*!")
            && text.lines().take(3).any(|line| line.contains(" v") && line.contains('.'))
    };
    text.len() > MIN_BYTES
        && text.starts_with("/*")
        && (has_banner() || text.len() > MIN_MEAN_LINE * lines())
}

#[cfg(test)]
mod tests {
    use super::Standing::{self, *};

    #[test]
    fn a_path_tells_whose_file_it_is() {
        for (path, expected) in [
            ("src/main/java/com/example/App.java", Code),
            ("scripts/deploy.sh", Code),
            ("src/db.config.ts", Code),
            ("Makefile", Code),
            ("doc/man.go", Code),
            ("doc/snippets/main.go", Outside),
            ("doc/conf.py", Outside),
            ("config/defaults.yaml", Data),
            ("package.json", Witness),
            ("shop/migrations/0001_initial.py", Witness),
            ("db/migrations/runner.py", Code),
            ("vite.config.ts", Witness),
            (".github/workflows/ci.yml", Witness),
            ("templates/page.hbs", Witness),
            ("completions/tool.bash", Witness),
            ("src/completions/bash.rs", Code),
            ("hooks/test/hook.go", Witness),
            ("test/server.go", Outside),
            ("typings/index-tests.ts", Outside),
            ("docker/Dockerfile.dev", Deployment),
            (".env.example", Deployment),
            ("docker-compose.yml", Deployment),
            (".devcontainer/Dockerfile", Witness),
            ("src/Shop.Tests.Web/Startup.cs", Outside),
            ("src/Shop.Testing/Fake.cs", Code),
            ("Examples/repeat/main.swift", Outside),
            ("shop_demos/web/settings.py", Outside),
            ("lib/buildSrc/Versions.kt", Witness),
            ("examples/basic.js", Outside),
            ("src/app.test.ts", Outside),
            ("package-lock.json", Outside),
            ("assets/logo.png", Outside),
        ] {
            assert_eq!(Standing::of(path), expected, "{path}");
        }
    }
}
