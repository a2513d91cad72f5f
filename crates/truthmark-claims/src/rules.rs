//! The rules on claims and on the files of the ledger.

use truthmark_repo::{Category, Rule};

pub const RULES: &[&Rule] = &[&STALE, &FALSE, &REFUSED, &DAMAGED, &CONFLICT, &NEWER];

pub const STALE: Rule = Rule {
    code: "claim-stale",
    category: Category::Claims,
    summary: "The code that a claim was checked against has changed",
    explanation: "The ledger pins each judged claim to quotes, paths and sets. One of them changed, \
        other than in layout or comments. The claim may well still hold.",
    help: "reread it against the code, mend the doc if needed, and run `truthmark claims record`",
};

pub const FALSE: Rule = Rule {
    code: "claim-false",
    category: Category::Claims,
    summary: "A model judged a claim to be false",
    explanation: "The verdict is in the ledger, and neither the claim nor its evidence has changed \
        since. The program checked that the evidence exists, not that it is relevant.",
    help: "mend the doc, or record another verdict with `truthmark claims record`",
};

pub const REFUSED: Rule = Rule {
    code: "verdict-refused",
    category: Category::Claims,
    summary: "A verdict was not recorded",
    explanation: "It cannot be read, names no claim, or has evidence that does not check out. The \
        other verdicts were kept.",
    help: "correct it, and record it again",
};

pub(crate) const DAMAGED: Rule = Rule {
    code: "ledger-damaged",
    category: Category::Claims,
    summary: "A file of the ledger cannot be read in full",
    explanation: "The claims whose entries are unreadable count as new. All others are unaffected.",
    help: "restore the file from git, or record a verdict for its doc, which rewrites it",
};

pub(crate) const CONFLICT: Rule = Rule {
    code: "ledger-conflict",
    category: Category::Claims,
    summary: "A merge left a file of the ledger in conflict",
    explanation: "Both sides are read. Where they judge the same claim, the verdict whose evidence \
        holds counts, and of two such verdicts `false` does.",
    help: "run `truthmark claims record /dev/null`, then `git add` the file",
};

pub(crate) const NEWER: Rule = Rule {
    code: "ledger-newer",
    category: Category::Claims,
    summary: "A later release wrote a file of the ledger",
    explanation: "Its claims count as new, and the file is never rewritten.",
    help: "upgrade truthmark",
};
