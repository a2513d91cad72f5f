//! The kinds of finding.

use truthmark_repo::{Category, Rule};

pub const ALL: &[&Rule] = &[
    &GONE,
    &RENAMED,
    &FILE_GONE,
    &MOVED,
    &VALUE,
    &MEMBER,
    &MISSING,
    &BODY,
    &NEEDLESS_IGNORE,
    &WORD_LEVEL,
    &UNCHECKED,
];

pub const GONE: Rule = Rule {
    code: "drift-gone",
    category: Category::Drift,
    summary: "A doc names something that the code does not have",
    explanation: "A symbol, flag, subcommand, task, extra, variable, setting or route left the \
        code, or the doc points at ours and it was never there. A name that survives only in \
        comments, messages or tests is gone.",
    help: "",
};

pub const RENAMED: Rule = Rule {
    code: "drift-renamed",
    category: Category::Drift,
    summary: "A doc uses the old name of something",
    explanation: "A declaration left the code, and the same declaration came under another name.",
    help: "",
};

pub const FILE_GONE: Rule = Rule {
    code: "drift-file-gone",
    category: Category::Drift,
    summary: "A doc names a file, a folder or a heading that does not exist",
    explanation: "A path or a link leads nowhere. Files that git ignores, that the product makes, \
        or that the doc tells its reader to create are left alone.",
    help: "",
};

pub const MOVED: Rule = Rule {
    code: "drift-moved",
    category: Category::Drift,
    summary: "A doc gives the old place of a file or a symbol",
    explanation: "Git moved the file, or a declaration went to another file while the doc names \
        the old one beside it or in an evidence block.",
    help: "",
};

pub const VALUE: Rule = Rule {
    code: "drift-value",
    category: Category::Drift,
    summary: "A doc states another value than the code",
    explanation: "A default, a constant, a version or a count differs from what the doc says. \
        Equal values match however they are written.",
    help: "",
};

pub const MEMBER: Rule = Rule {
    code: "drift-member",
    category: Category::Drift,
    summary: "A doc gives something a member or an argument that it does not have",
    explanation: "The word may live on elsewhere, but not in the type, function or module that the \
        doc puts it in. An example that leaves out a required argument is reported too.",
    help: "",
};

pub const MISSING: Rule = Rule {
    code: "drift-missing",
    category: Category::Drift,
    summary: "A list lacks a member",
    explanation: "The entries of a list, table or drawn tree belong to one command, type or \
        folder, which has a member that the doc never names. The list was whole before that member \
        came, or has most of the others. Hidden and deprecated members do not count.",
    help: "add it, or say that the list is a selection",
};

pub const BODY: Rule = Rule {
    code: "drift-body",
    category: Category::Drift,
    summary: "A function changed, and the section that cites it did not",
    explanation: "The section cites the function in an evidence block, or cites a short one by \
        both name and file. Only a reader can tell whether it is still right. Any edit to the \
        section settles it.",
    help: "reread the section against the new code",
};

pub const NEEDLESS_IGNORE: Rule = Rule {
    code: "drift-needless-ignore",
    category: Category::Drift,
    summary: "An ignore comment silences nothing",
    explanation: "A `truthmark-ignore` comment silences one name in its section. This one's name \
        is not in the section, or what the section says of it holds. Left in place, it would hide \
        the next real drift.",
    help: "remove the comment",
};

pub const WORD_LEVEL: Rule = Rule {
    code: "drift-word-level",
    category: Category::DriftCoverage,
    summary: "A changed file was compared word by word",
    explanation: "The file's language is not supported, or the file could not be parsed. Names \
        that left it are still found, but changed values, parameters and bodies are not.",
    help: "",
};

pub const UNCHECKED: Rule = Rule {
    code: "drift-unchecked",
    category: Category::DriftCoverage,
    summary: "Something could not be checked for drift",
    explanation: "A limit was reached, or the history that an audit needs is not in this clone, and \
        the rest was checked. A doc that cannot be read stops the run.",
    help: "",
};
