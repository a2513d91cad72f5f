//! The files of one plugin package, held in memory.

use std::collections::BTreeMap;
use std::sync::LazyLock;

use include_dir::{Dir, DirEntry, include_dir};
use truthmark_repo::{Category, Folder, RepoPath, Result, Rule, Source, digest};

pub const FILE_MISSING: Rule = Rule {
    code: "plugin-file-missing",
    category: Category::Plugin,
    summary: "The package lacks a file that it needs",
    explanation: "Besides its manifests, topology, lock, README, changelog, licence and corpus, a \
        package needs `SKILL.md` and `agents/openai.yaml` for each skill in the topology, and a \
        fixture for each scenario.",
    help: "restore the file; `truthmark plugin lock` writes the generated ones",
};

/// A private copy: what happens on disk after it is taken does not change it.
#[derive(Debug, Clone, Default)]
pub struct Package {
    files: BTreeMap<RepoPath, Source>,
}

/// Where a skill's text is.
pub fn skill_path(skill: &str) -> String {
    format!("skills/{skill}/SKILL.md")
}

/// The reverse of [`skill_path`].
pub fn skill_at(path: &str) -> Option<&str> {
    path.strip_prefix("skills/")?.strip_suffix("/SKILL.md").filter(|name| !name.contains('/'))
}

impl Package {
    /// Tricritical as it was when this program was built.
    pub fn embedded() -> &'static Self {
        static FILES: Dir = include_dir!("$CARGO_MANIFEST_DIR/tricritical");
        static PACKAGE: LazyLock<Package> = LazyLock::new(|| {
            let (mut package, mut pending) = (Package::default(), vec![&FILES]);
            while let Some(folder) = pending.pop() {
                for entry in folder.entries() {
                    let path = RepoPath::parse(&entry.path().to_string_lossy());
                    match entry {
                        DirEntry::Dir(inner) => pending.push(inner),
                        DirEntry::File(file) => {
                            package.insert(path.expect("the path is relative"), file.contents());
                        }
                    }
                }
            }
            package
        });
        &PACKAGE
    }

    pub fn read(folder: &Folder) -> Result<Self> {
        let mut package = Self::default();
        for path in folder.list(None)? {
            if let Some(bytes) = folder.read(&path)? {
                package.insert(path, &bytes);
            }
        }
        Ok(package)
    }

    /// Keeps the text with LF line endings and no byte order mark, so that every checkout of a
    /// package has the same digests.
    pub fn insert(&mut self, path: RepoPath, bytes: &[u8]) {
        let text = Source::decode(path.as_str(), bytes).with_lf().into_owned();
        self.files.insert(path.clone(), Source::new(path.as_str(), text));
    }

    /// In path order.
    pub fn files(&self) -> impl Iterator<Item = (&RepoPath, &Source)> {
        self.files.iter()
    }

    pub fn get(&self, path: &str) -> Option<&Source> {
        self.files.get(path)
    }

    pub fn require(&self, path: &str) -> Result<&Source> {
        let missing = || FILE_MISSING.error(format!("`{path}` is missing")).in_file(path).into();
        self.get(path).ok_or_else(missing)
    }

    /// The skills that have a folder, in name order.
    pub fn skills(&self) -> impl Iterator<Item = &str> {
        self.files.keys().filter_map(|path| skill_at(path))
    }

    pub fn identity(&self) -> String {
        identity(self.files.values())
    }
}

/// SHA-256 over each path, a NUL, its bytes and a NUL, in path order.
pub(crate) fn identity<'a>(files: impl IntoIterator<Item = &'a Source>) -> String {
    let mut files: Vec<_> = files.into_iter().collect();
    files.sort_by_key(|file| file.name());
    let parts = files.iter().flat_map(|file| [file.name(), "\0", file.text(), "\0"]);
    digest::sha256(parts.collect::<String>())
}
