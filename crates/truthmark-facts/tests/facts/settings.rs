use truthmark_facts::{Kind, read};

/// Checks the names of one kind that each source declares.
fn assert_declared(kind: Kind, table: &[(&str, &str, &str)]) {
    let names = |path, source| {
        let declared = read(path, source).declarations.into_iter().filter(|it| it.kind == kind);
        declared.map(|it| it.name).collect::<Vec<_>>().join(" ")
    };
    let found = table.iter().map(|&(path, source, wanted)| (source, names(path, source), wanted));
    let wrong: Vec<_> = found.filter(|(_, found, wanted)| found != wanted).collect();
    assert!(wrong.is_empty(), "(source, found, wanted): {wrong:#?}");
}

#[test]
fn flags_are_found_however_they_are_declared() {
    assert_declared(
        Kind::Flag,
        &[
            ("a.js", "yargs.options({ dryRun: { type: 'boolean' } })", "--dry-run"),
            ("a.js", "minimist(argv, { boolean: ['quiet'] })", "--quiet"),
            ("a.js", "commandLineArgs([{ name: 'port', type: Number }])", "--port"),
            ("a.js", "yargs(words).boolean('quiet')", "--quiet"),
            ("a.js", "option({ long: 'port' })", "--port"),
            ("a.ts", "class A { static flags = { port: Flags.integer() } }", "--port"),
            ("a.py", "getopt.getopt(words, 'hp:', ['port='])", "-h -p --port"),
            ("a.py", "'''\n  -p --port=<n>  Where.\n'''\ndocopt(__doc__)", "--port -p"),
            ("a.py", "def f(dry_run: bool = typer.Option(False)): pass", "--dry-run"),
            ("a.rb", "o.integer '--port', 'Where', default: 80", "--port"),
            ("a.c", "struct option all[] = { {\"port\", 1, 0, 'p'}, {0} };", "--port"),
            ("a.c", "GOptionEntry all[] = { { .long_name = \"port\" } };", "--port"),
            ("a.c", "void f() { add(OPT_BOOL('q', \"quiet\", &q, \"Hush\")); }", "--quiet"),
            ("a.cs", "class A { Option<int> p = new(\"--port\"); }", "--port"),
            ("a.go", "package a\nfunc f() { fs.IntVar(&p, \"port\", 80, usage) }\n", "--port"),
            ("a.go", "package a\ntype A struct {\n DryRun bool `help:\"Hush\"`\n}\n", "--dry-run"),
            ("a.rs", "fn f() { match arg { Long(\"port\") => go(), } }", "--port"),
            ("a.rs", "struct A { #[cfg_attr(cli, arg(long))] dry_run: bool }", "--dry-run"),
            ("a.sh", "getopts ':hp:' option", "-h -p"),
            ("a.sh", "getopt -o h --long help,port: -- \"$@\"", "-h --help --port"),
            // Another program's flags, and tables that are not of flags.
            ("a.js", "git('--version'); options.push('--force')", ""),
            ("a.js", "schema = { port: { type: 'number' } }", ""),
            ("a.c", "struct row all[] = { {\"port\", 1} };", ""),
            ("a.go", "package a\ntype A struct {\n File string `arg:\"\" help:\"It\"`\n}\n", ""),
        ],
    );
}

#[test]
fn the_strings_of_a_closed_set_are_choices() {
    assert_declared(
        Kind::Choice,
        &[
            ("a.ts", "type Mode = 'fast' | 'dry-run' | null", "fast dry-run"),
            ("a.ts", "enum Mode { Dry = 'dry-run' }", "dry-run"),
            ("a.ts", "const mode = z.enum(['fast', 'slow'])", "fast slow"),
            ("a.py", "def f(mode: Literal['fast', 'slow']): pass", "fast slow"),
            ("a.py", "p.add_argument('--mode', choices=('fast', 'slow'))", "fast slow"),
            ("a.go", "package a\nconst Dry Mode = \"dry-run\"\n", "dry-run"),
            ("a.rs", "#[derive(ValueEnum)] enum Mode { DryRun }", "dry-run"),
            ("a.json", r#"{"mode": {"enum": ["fast"]}}"#, "fast"),
            ("a.ts", "type A = Omit<Options, 'port' | 'host'>", ""),
            ("a.js", "names = ['fast', 'slow']", ""),
        ],
    );
}

#[test]
fn a_key_is_declared_where_it_gets_its_default() {
    assert_declared(
        Kind::ConfigKey,
        &[
            ("a.go", "package a\nfunc f() { v.SetDefault(\"port\", 80) }\n", "port"),
            ("a.py", "config.get('port', 80)", ""),
            ("a.py", "class A:\n  p: int = Field(80, alias='port')\n", "port"),
            ("a.rb", "setting :port, default: 80", "port"),
            ("a.rb", "set :port, 80", "port"),
            ("A.java", "class A { void f(@QueryParam(\"port\") int p) {} }", "port"),
            ("a.py", "response.get('name', 80); getLogger('app.web')", ""),
            ("a.rs", "fn f() { json!({ \"kind\": \"summary\" }); }", ""),
        ],
    );
}

#[test]
fn subcommands_are_found_however_they_are_declared() {
    assert_declared(
        Kind::Command,
        &[
            ("a.py", "@cli.command()\ndef dry_run(): pass", "dry-run"),
            ("a.py", "@cli.command(name='serve')\ndef run(): pass", "serve"),
            ("a.py", "if args.command == 'serve': run()", "serve"),
            ("a.js", "yargs.command({ command: 'serve [dir]', handler: run })", "serve"),
            ("a.js", "switch (command) { case 'serve': run() }", "serve"),
            ("a.go", "package a\nvar all = []*cli.Command{{Name: \"serve\"}}\n", "serve"),
            ("a.go", "package a\ntype A struct {\n DryRun B `cmd:\"\"`\n}\n", "dry-run"),
            ("a.rs", "fn f() { app.subcommand(Command::new(\"serve\").about(\"It\")); }", "serve"),
            ("A.java", "@Command(name = \"serve\") class A {}", "serve"),
            ("a.rb", "desc 'serve DIR', 'Serve a folder'", "serve"),
            ("a.php", "<?php function configure() { $this->setName('serve'); }", "serve"),
            ("a.sh", "case \"$1\" in serve) run ;; *) usage ;; esac", "serve"),
            ("a.py", "@click.command()\ndef main(): pass", ""),
            ("a.js", "switch (platform) { case 'linux': run() }", ""),
            ("a.rs", "fn f() { Command::new(\"git\").spawn(); }", ""),
        ],
    );
}
