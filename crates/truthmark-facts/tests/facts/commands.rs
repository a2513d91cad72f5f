use proptest::prelude::*;
use proptest::sample::select;
use truthmark_facts::commands::{Command, may_declare, programs};

/// `oven --heat (bake|b <> --tray)`: `<>` is a required argument, `--*` and `(*)` an open scope,
/// and `~` marks what is hidden.
fn render(command: &Command) -> String {
    const SUPPLIED: &str = "--help -h --version -V -v help h completion --install-completion \
        --show-completion --get-yargs-completions";
    let is_own = |name: &str, hidden: bool| !(hidden && SUPPLIED.split(' ').any(|it| it == name));
    let mark = |hidden| if hidden { "~" } else { "" };
    let names = [std::slice::from_ref(&command.name), &command.aliases].concat().join("|");
    let mut words = vec![format!("{names}{}", mark(command.hidden))];
    words.extend(vec!["<>".to_owned(); command.required_arguments]);
    let flags = command.flags.iter().filter(|it| !it.inherited && is_own(&it.names[0], it.hidden));
    words.extend(flags.map(|it| format!("{}{}", it.names.join("|"), mark(it.hidden))));
    words.extend(command.flags_open.then(|| "--*".to_owned()));
    let subcommands = command.subcommands.iter().filter(|it| is_own(&it.name, it.hidden));
    words.extend(subcommands.map(|it| format!("({})", render(it))));
    words.extend(command.subcommands_open.then(|| "(*)".to_owned()));
    words.join(" ").trim().to_owned()
}

#[track_caller]
fn assert_trees(files: &[(&str, &str)], wanted: &str) {
    assert!(files.iter().all(|(path, text)| may_declare(path, text.as_bytes())));
    assert_eq!(programs(files).iter().map(render).collect::<Vec<_>>().join("\n"), wanted);
}

#[test]
fn argparse_is_followed_through_helpers_parents_and_loops() {
    let text = "import argparse
def common(p):
    p.add_argument('-q', '--quiet', action='store_true')
def main():
    shared = argparse.ArgumentParser(add_help=False)
    shared.add_argument('--debug', help=argparse.SUPPRESS)
    parser = argparse.ArgumentParser(prog='oven')
    sub = parser.add_subparsers()
    p = sub.add_parser('bake', aliases=['b'], parents=[shared])
    p.add_argument('loaf')
    p.add_argument_group('heat').add_argument('--steam', action=argparse.BooleanOptionalAction)
    for name in ['cool', 'slice']:
        p = sub.add_parser(name)
        common(p)
";
    let wanted =
        "oven (bake|b <> --steam|--no-steam --debug~) (cool -q|--quiet) (slice -q|--quiet)";
    assert_trees(&[("cli.py", text)], wanted);
}

#[test]
fn click_and_typer_are_joined_across_files() {
    let group =
        "import click\nquiet = click.option('-q')\n@click.group\n@quiet\ndef oven(): pass\n";
    let bake = "import click\nfrom .app import oven as cli\n@cli.command()\n@click.argument('loaf')\n\
        @click.option('--steam/--no-steam')\n@click.pass_context\ndef bake_loaf(c, loaf, steam): pass\n";
    let wanted = "oven -q (bake-loaf <> --steam|--no-steam)";
    assert_trees(&[("a/bake.py", bake), ("a/app.py", group)], wanted);

    let main = "import typer\nfrom oven import trays\napp = typer.Typer(name='oven')\n\
        app.add_typer(trays.app, name='tray')\n";
    let trays = "import typer\napp = typer.Typer()\nSize = Annotated[int, typer.Option('--size', '-s')]\n\
        @app.command('add')\ndef add_tray(ctx: typer.Context, name: str, size: Size = 1, dry_run: bool = False): pass\n";
    let wanted = "oven (tray (add <> --size|-s --dry-run|--no-dry-run))";
    assert_trees(&[("oven/main.py", main), ("oven/trays.py", trays)], wanted);
}

#[test]
fn commander_and_yargs_are_followed_through_chains() {
    let main = "import { Command, Option } from 'commander'; import { withHelp } from './help.js';
        const program = new Command().name('oven').addOption(new Option('--trace').hideHelp());
        withHelp(program.command('bake <loaf> [tray]')).alias('b').option('-t, --time <n>', 'How long');";
    let help = "export const withHelp = (command) => command.option('--plain');";
    let wanted = "oven --trace~ (bake|b <> --plain -t|--time)";
    assert_trees(&[("cli.ts", main), ("help.ts", help)], wanted);

    let text = "const cool = { command: 'cool', builder: { fan: { alias: 'f' } } };
        yargs(words).scriptName('oven').command('bake <loaf>', 'Bake', (y) => y.option('dry-run', {}))
            .command(cool).strict().parse();";
    assert_trees(&[("cli.js", text)], "oven (bake <> --dry-run) (cool --fan|-f)");
    assert_trees(&[("cli.js", "yargs(words).option('heat', {}).parse()")], "--heat --*");
}

#[test]
fn cobra_and_flag_are_joined_within_a_package() {
    let root = "package main\nvar root = &cobra.Command{Use: \"oven\"}\n\
        func init() {\n root.PersistentFlags().BoolVarP(&q, \"quiet\", \"q\", false, \"Hush\")\n\
        root.AddCommand(newBake())\n}\n";
    let bake = "package main\nfunc newBake() *cobra.Command {\n\
        c := &cobra.Command{Use: \"bake LOAF\", Aliases: []string{\"b\"}, Args: cobra.ExactArgs(1)}\n\
        f := c.Flags()\n f.Int(\"time\", 1, \"Minutes\")\n f.MarkHidden(\"time\")\n return c\n}\n";
    let files = [("cmd/bake.go", bake), ("cmd/root.go", root)];
    assert_trees(&files, "oven --quiet|-q (bake|b <> --time~)");
    assert!(programs(&files)[0].subcommand("b").unwrap().flag("-q").unwrap().inherited);

    let text = "package main\nimport \"flag\"\nvar heat = flag.Int(\"heat\", 200, \"Degrees\")\n";
    assert_trees(&[("cmd/oven/main.go", text)], "oven --heat");
    assert!(programs(&[("cmd/oven/main.go", text)])[0].flag("-heat=3").is_some());
}

#[test]
fn clap_is_read_from_derives_and_from_its_builder() {
    let main = "#[derive(clap::Parser)] #[command(name = \"oven\")]
        struct Cli { #[arg(short, long, global = true)] dry_run: bool, #[command(subcommand)] it: Job }
        #[derive(Subcommand)] enum Job { #[command(alias = \"b\")] BakeLoaf(bake::Args), Cool(Box<cool::Args>),
            Slice { loaf: String } }";
    let bake = "#[derive(clap::Args)] pub struct Args { #[arg(long = \"time\")] minutes: u8 }";
    let cool = "#[derive(clap::Args)] pub struct Args { #[arg(long, hide = true)] fan: bool }";
    let files = [("src/main.rs", main), ("src/bake.rs", bake), ("src/cool/mod.rs", cool)];
    assert_trees(&files, "oven -d|--dry-run (bake-loaf|b --time) (cool --fan~) (slice <>)");

    let text = "use clap::*; fn heat() -> Arg { Arg::new(\"heat\").long(\"heat\") }
        fn main() { Command::new(\"git\").arg(\"log\");
            Command::new(\"oven\").arg(heat()).subcommand(Command::new(\"bake\").arg(arg!(-t --time <N>))); }";
    assert_trees(&[("src/main.rs", text)], "oven --heat (bake -t|--time)");
}

#[test]
fn what_cannot_be_followed_opens_the_command() {
    let parser = "import argparse\np = argparse.ArgumentParser()\np.add_argument('--heat')\n";
    for (more, wanted) in [
        ("p.add_argument('--' + name)", "--heat --*"),
        ("plugins.register(p)", "--heat --* (*)"),
        ("p.parse_known_args()", "--heat --* (*)"),
        ("for name in names(): p.add_subparsers().add_parser(name)", "--heat (*)"),
        ("def later(parser): parser.add_argument('--steam')", "--heat --steam~"),
        ("chrome_options.add_argument('--headless')", "--heat"),
    ] {
        assert_trees(&[("cli.py", &format!("{parser}{more}"))], wanted);
    }
    let text = "import click\n@click.command()\n@click.option('-a')\n@theirs\ndef oven(): pass";
    assert_trees(&[("cli.py", text)], "oven -a --* (*)");
    assert_trees(
        &[(
            "cli.py",
            &text.replace("@theirs\n", "").replace("pass", "pass\noven.params.append(b)"),
        )],
        "oven -a --* (*)",
    );
    let text =
        "#[derive(clap::Parser)] struct A { #[arg(long)] a: u8, #[command(flatten)] b: Theirs }";
    assert_trees(&[("main.rs", text)], "--a --* (*)");
}

#[test]
fn code_that_never_ends_is_given_up() {
    let text = "import argparse\ndef grow(p):\n    grow(p.add_subparsers().add_parser('a'))\n\
        grow(argparse.ArgumentParser())\n";
    assert_trees(&[("cli.py", text)], "(a --* (*))");
    let chain = format!("new Command() // commander\n{}", ".option('-a')".repeat(400));
    assert!(programs(&[("cli.js", &chain)]).iter().all(|it| it.flags_open));
}

const PIECES: &str = r#"p = argparse.ArgumentParser() | p.add_argument('--é') | p.add_parser( | @p.command() | \
    def f(p): | f(p) | return p | for p in [p, p]: | p = new Command() | .command('a <b>') | .option( | yargs() | \
    p := &cobra.Command{Use: "a"} | p.AddCommand(p) | func f() { | p.Flags().IntP( | #[derive(Parser)] struct A { | \
    #[command(flatten)] a: A | #[arg(short, long)] é: u8, | typer.Typer() | p.add_typer(p) | ) | } | , | ''"#;

proptest! {
    #![proptest_config(truthmark_testkit::seeded(300))]

    #[test]
    fn any_code_gives_places_that_fit_the_text(
        path in select(&["a.py", "a.ts", "a.go", "a.rs"][..]),
        lines in prop::collection::vec(select(PIECES.split('|').collect::<Vec<_>>()), 0..12),
    ) {
        let lines: Vec<_> = lines.iter().map(|it| it.trim_matches([' ', '\\', '\n'])).collect();
        let text = format!("{}{}'clap commander'", lines.join("\n"), "\n".repeat(100));
        for program in programs(&[(path, &text)]) {
            let mut spans = program.flags.iter().map(|it| it.span).chain([program.span]);
            prop_assert!(spans.all(|it| text.get(it.start..it.end).is_some()));
        }
    }
}

#[test]
fn kong_is_read_from_the_tags_of_its_structs() {
    let root = "package cmd\ntype Shared struct {\n DryRun bool `help:\"Only say\" short:\"n\"`\n}\n\
        type CLI struct {\n Shared `embed:\"\"`\n Bake BakeCmd `cmd:\"\" aliases:\"b\"`\n\
        Cool struct{} `cmd:\"\" name:\"chill\" hidden:\"\"`\n Slice other.Cmd `cmd:\"\"`\n}\n";
    let bake = "package cmd\ntype BakeCmd struct {\n Loaf string `arg:\"\"`\n\
        Steam bool `help:\"Wet\" negatable:\"\"`\n count int\n}\n";
    let wanted = "--dry-run|-n (bake|b <> --steam|--no-steam) (chill~) (slice --* (*))";
    assert_trees(&[("cmd/bake.go", bake), ("cmd/root.go", root)], wanted);
}

#[test]
fn urfave_cli_is_read_from_its_literals() {
    let text = "package main\nimport \"github.com/urfave/cli/v2\"\n\
        var shared = []cli.Flag{&cli.BoolFlag{Name: \"quiet\", Aliases: []string{\"q\"}}}\n\
        func cool() *cli.Command { return &cli.Command{Name: \"cool\", Hidden: true} }\n\
        func main() {\n app := &cli.App{Name: \"oven\", Commands: []*cli.Command{cool(),\n\
        {Name: \"bake\", Flags: append(shared, &cli.IntFlag{Name: \"heat\"})}}}\n app.Run(os.Args)\n}\n";
    assert_trees(&[("main.go", text)], "oven (cool~) (bake --quiet|-q --heat)");
}
