//! What can be wrong with the text of a route file.

use truthmark_repo::{Category, Rule};

pub(crate) const RULES: &[&Rule] = &[
    &INDEX_MISSING,
    &AREA_INVALID,
    &HEADING_MISSING,
    &AREA_FILE,
    &DUPLICATE_AREA,
    &PATTERN_INVALID,
    &ENTRY_INVALID,
    &DOC_MISSING,
];

pub(super) const INDEX_MISSING: Rule = Rule {
    code: "route-index-missing",
    category: Category::Authority,
    summary: "The route index is missing",
    explanation: "`routes/areas.md` in the workspace says which docs own which code. Without it no \
        change can be traced to a doc.",
    help: "restore the file, or run `truthmark init` to propose areas",
};

pub(super) const AREA_INVALID: Rule = Rule {
    code: "area-invalid",
    category: Category::AreaIndex,
    summary: "An area lacks one of its lists",
    explanation: "An area needs items under `Code surface:`, under `Update truth when:`, and under \
        one of `Truth documents:` and `Area files:`. Until it has them it owns nothing.",
    help: "give the area `Truth documents:`, `Code surface:` and `Update truth when:`, each with a list",
};

pub(super) const HEADING_MISSING: Rule = Rule {
    code: "area-heading-missing",
    category: Category::AreaIndex,
    summary: "An area's lists have no heading of their own",
    explanation: "Only a `## Name` line opens an area. After `##Name` or `### Name` the lists join \
        the area above, and with no area above they are not read.",
    help: "put `## Name` above the lists, or merge them into the first ones",
};

pub(super) const AREA_FILE: Rule = Rule {
    code: "area-file-invalid",
    category: Category::AreaIndex,
    summary: "The index delegates to a file that cannot be used",
    explanation: "Each file under `Area files:` must exist, lie in the workspace's `routes/areas` \
        folder, and be listed once.",
    help: "correct the path, or remove the item",
};

pub(super) const DUPLICATE_AREA: Rule = Rule {
    code: "area-duplicate",
    category: Category::AreaIndex,
    summary: "Two areas have the same name",
    explanation: "An area's key is its name without case or punctuation. Reports and leases refer \
        to areas by key, so each must be unique across the route files.",
    help: "rename one of the areas, or merge them",
};

pub(super) const PATTERN_INVALID: Rule = Rule {
    code: "route-path-invalid",
    category: Category::AreaIndex,
    summary: "A route holds something that is not a path or glob",
    explanation: "Paths start at the top of the repository and stay inside it. Globs take `*`, \
        `**`, `?`, `[ab]` and `{a,b}`, and a leading `!` excludes.",
    help: "write the path from the top of the repository, in backticks",
};

pub(super) const ENTRY_INVALID: Rule = Rule {
    code: "route-entry-invalid",
    category: Category::AreaIndex,
    summary: "The YAML under `Truth documents` cannot be read",
    explanation: "The fence must hold `truth_documents`, a list of entries with known keys, kinds \
        and lanes. A misspelt one would silently change which rules apply to the doc.",
    help: "an entry takes `path`, and may add `kind`, `lane`, `realized_by`, `realizes` and `depends_on`",
};

pub(super) const DOC_MISSING: Rule = Rule {
    code: "route-doc-missing",
    category: Category::AreaIndex,
    summary: "A route names a doc that is not there",
    explanation: "Each item under `Truth documents:` must be a file, or a glob that matches a doc.",
    help: "create the doc, or correct the route",
};
