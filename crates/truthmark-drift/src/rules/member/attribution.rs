//! Whose member a doc says that a word is.

use truthmark_facts::{Declaration, Kind};

use crate::code::owners;
use crate::doc::{Form, Mention, Tie};
use crate::guard::Belief;
use crate::name::{self, Key, Prose, among};

/// Words in the name of a command's type that are not typed on the command line.
const COMMAND_AFFIXES: &str = "args arguments options opts cmd command cli new add parser flags";

const PARAMETER_WORDS: &str = "parameter, parameters, argument, arguments, option, takes, accepts, pass, \
    set, optional, default, defaults";

/// How closely a mention is tied to the nearest owner of a declaration.
pub fn tie_to(mention: &Mention, declaration: &Declaration) -> Tie {
    let Some(owner) = owners(&declaration.owner).next() else { return Tie::None };
    let is_its_command = || {
        let command = name::parts(&mention.command().join(" "));
        let typed = typed_words(owner);
        !typed.is_empty() && typed.iter().all(|part| command.contains(part))
    };
    let is_constructors = declaration.owner.last().is_some_and(|last| last != owner);
    match (declaration.kind, mention.tie(owner)) {
        (Kind::Flag, _) if is_its_command() => Tie::Direct,
        // `open.mode` and a line in the body of `open` are not its parameters.
        (Kind::Parameter, Tie::Direct)
            if (!is_constructors || !mention.qualifiers().is_empty())
                && !is_argument_of(mention, owner) =>
        {
            Tie::None
        }
        (_, tie) => tie,
    }
}

/// How clearly the doc says that the mention belongs to the owner that it is tied to.
pub fn attribution(mention: &Mention, old: &Declaration, tie: Tie) -> Belief {
    // `other.close()` is not about this owner, whatever the heading says.
    let is_anothers =
        !mention.qualifiers().is_empty() || (mention.is_code() && mention.callee().is_some());
    match tie {
        Tie::Direct => Belief::Sure,
        _ if is_anothers => Belief::No,
        _ if mention.form == Form::Code => Belief::maybe_if(name::is_code_shaped(mention.text())),
        _ => {
            let stands_alone = mention.form == Form::Prose || mention.fills_span();
            let context = mention.column_title().unwrap_or(mention.page.slice(mention.sentence()));
            let is_clear = old.kind != Kind::Parameter
                || name::is_code_shaped(&old.name)
                || Prose::new(context).has(PARAMETER_WORDS);
            Belief::sure_if(
                mention.is_subject() || (tie == Tie::Sentence && stands_alone && is_clear),
            )
        }
    }
}

/// The command that a type or a function stands for: `push` for `PushArgs`.
pub fn typed_words(owner: &str) -> Vec<String> {
    name::parts(owner).into_iter().filter(|part| !among(part, COMMAND_AFFIXES)).collect()
}

/// In a block of code, a bare argument is the example's own variable.
pub fn is_argument_of(mention: &Mention, function: &str) -> bool {
    mention.callee().is_some_and(|callee| Key::of(callee) == Key::of(function))
        && mention.qualifiers().is_empty()
        && (mention.form != Form::Code || mention.is_assigned())
}

/// Whether the doc gives a member of `ClientOptions` to `Client` or `createClient`.
pub fn is_option_of(mention: &Mention, bag: &str) -> bool {
    let endings = ["Options", "Opts", "Props", "Config", "Params", "Settings"];
    let Some(user) = endings.iter().find_map(|it| bag.strip_suffix(it)).filter(|it| it.len() > 2)
    else {
        return false;
    };
    let is_user = |word: &&str| word.ends_with(user);
    match mention.is_assigned() && mention.is_code() {
        true => mention.qualifiers().is_empty() && mention.enclosing().iter().any(is_user),
        false => mention.is_subject() && mention.tie(user) >= Tie::Above,
    }
}
