use truthmark_facts::read;

/// Every value bound to `key` or to an alias of that name, with `?` after a default.
fn values(path: &str, source: &str, key: &str) -> String {
    let facts = read(path, source);
    let named = facts.bindings.iter().filter(|it| {
        it.aliases.iter().chain([&it.key]).any(|name| name.trim_start_matches('-') == key)
    });
    let shown: Vec<_> =
        named.map(|it| format!("{}{}", it.value, if it.default { "?" } else { "" })).collect();
    shown.join(" ")
}

fn assert_all(key: &str, table: &[(&str, &str, &str)]) {
    let found =
        table.iter().map(|&(path, source, wanted)| (source, values(path, source, key), wanted));
    let wrong: Vec<_> = found.filter(|(_, found, wanted)| found != wanted).collect();
    assert!(wrong.is_empty(), "(source, found, wanted): {wrong:#?}");
}

#[test]
fn spellings_of_a_constant_come_to_its_value() {
    assert_all(
        "X",
        &[
            ("a.js", "const X = 30_000", "30000"),
            ("a.js", "const X = 30e3", "30000"),
            ("a.js", "const X = 2 + 3 * (4 - 1)", "11"),
            ("a.js", "const X = -0x10", "-16"),
            ("a.js", "const X = 2 * Y; const Y = 2 ** 10", "2048"),
            ("a.js", "const X = 'a' + `b`", "\"ab\""),
            ("a.json", r#"{"X": "\u003cesc\u003e"}"#, "\"<esc>\""),
            ("a.js", "const X = '1.10'", "\"1.10\""),
            ("a.ts", "const X = ['a', 1] as const", "[\"a\", 1]"),
            ("a.py", "X = 0o644", "420"),
            ("a.py", "X: Final = datetime.timedelta(minutes=5)", "5m"),
            ("a.py", "X = None", "null"),
            ("a.py", "X = Y = 7 // 2", "3"),
            ("a.go", "package a\nconst X = 0644\n", "420"),
            ("a.go", "package a\nconst X = time.Duration(30) * time.Second\n", "30s"),
            ("a.go", "package a\nconst X = time.Minute + 30*time.Second\n", "90s"),
            ("a.go", "package a\nconst X int64 = 10 << 20\n", "10485760"),
            ("a.rs", "const X: u64 = 1u64 << 10;", "1024"),
            ("a.rs", "const X: D = Duration::from_millis(250);", "250ms"),
            ("a.rs", "static X: L = Level::Info;", "Info"),
            ("a.rs", "const X: &[&str] = &[\"a\", r#\"b\"#];", "[\"a\", \"b\"]"),
            ("a.rs", "fn f() { let X = Some(\"a\".to_string()); }", "\"a\""),
            ("A.java", "class A { static final long X = TimeUnit.SECONDS.toMillis(30); }", "30s"),
            ("A.java", "class A { static final float X = (float) 1.5f; }", "1.5"),
            ("A.java", "class A { Duration X = Duration.of(30, ChronoUnit.SECONDS); }", "30s?"),
            ("a.rs", "const X: D = Duration::new(30, 0);", "30s"),
            ("a.rs", "static X: LazyLock<u8> = LazyLock::new(|| 3);", "3"),
            ("a.cs", "class A { static readonly TimeSpan X = new TimeSpan(0, 1, 30); }", "90s"),
            ("a.c", "#define X ((size_t)4 * 1024UL) // bytes\n", "4096"),
            ("a.cpp", "constexpr int X = 1'000;", "1000"),
            ("a.cpp", "const auto X = std::chrono::milliseconds{250};", "250ms"),
            ("a.cs", "class A { const decimal X = 2.5m; }", "2.5"),
            ("a.rb", "X = 2.megabytes", "2097152"),
            ("a.kt", "val X = 30_000L\n", "30000"),
            ("a.swift", "let X = 30 * 1_000\n", "30000"),
            ("a.php", "<?php const X = 1 << 4;", "16"),
            ("a.sh", "X=30", "30"),
            ("a.sh", "X=fast", "\"fast\""),
            ("a.yml", "X: -1.5\n", "-1.5"),
            ("a.yml", "X: &shared 5\n", "5"),
            ("a.toml", "X = \"512M\"\n", "\"512M\""),
            ("a.py", "X = timedelta(minutes=1, seconds=30)", "90s"),
            ("a.py", "X = Integer(3, help='How many').tag(config=True)", "3"),
            ("a.py", "class L:\n  YY = 3\nX = L.YY", "3"),
            ("a.py", "class L(Enum):\n  LOW = 3\nX = L.LOW", "LOW"),
            ("a.go", "package a\nconst X = 2 * units.MiB\n", "2097152"),
            ("a.go", "package a\nvar defaultY = 3\nvar X = ptr.To(defaultY)\n", "3"),
            ("a.kt", "val X by lazy { 5.toDuration(DurationUnit.MINUTES) }\n", "5m"),
            ("a.ts", "const X = signal<number>(3)", "3"),
            ("A.java", "enum A { X(Duration.parse(\"PT30S\")) }", "30s"),
            ("a.js", "const X = new Set(['a'])", "[\"a\"]"),
            ("a.js", "const X = '1h30m'", "90m"),
            ("a.js", "const X = '1d2d'", "\"1d2d\""),
            ("a.py", "HOST = 'a'\nX = f'{HOST}/b'", "\"a/b\""),
            ("a.rb", "X = %w[a b].freeze", "[\"a\", \"b\"]"),
            ("a.rb", "X = 2.weeks", "14d"),
            ("a.rs", "const X: usize = 2usize.pow(10);", "1024"),
            ("a.kt", "val X = 1 shl 4\n", "16"),
            ("a.php", "<?php const X = 'a' . 'b';", "\"ab\""),
            ("a.cpp", "constexpr auto X = \"a\"sv;", "\"a\""),
            ("a.dart", "final X = const Duration(minutes: 2);", "2m"),
            ("Makefile", "X := 4 # jobs\n", "4"),
        ],
    );
}

#[test]
fn what_is_not_constant_has_no_value() {
    assert_all(
        "X",
        &[
            ("a.js", "const X = 2 * size", ""),
            ("a.js", "const X = compute(3)", ""),
            ("a.js", "const X = `a${b}`", ""),
            ("a.js", "const X = X + 1", ""),
            ("a.js", "X += 1", ""),
            ("a.js", "const X = on ? size : 0", ""),
            ("a.js", "const size = 1; function f(size) { return { X: size } }", ""),
            ("a.py", "X = min(3)", ""),
            ("a.py", "X = env.int('PORT')", ""),
            ("a.py", "X = env.str('HOST', default=host)", ""),
            ("a.py", "X = 1 / 0", ""),
            ("a.rs", "fn size() -> u8 { 1 } fn f(it: T) { let X = it.size(); }", ""),
            ("a.rs", "const X: [u8; 4] = [0; 4];", ""),
            ("a.go", "package a\nconst X = iota\n", ""),
        ],
    );
}

#[test]
fn defaults_are_found_however_they_are_spelled() {
    assert_all(
        "port",
        &[
            ("a.js", "listen(options.port ?? 80)", "80?"),
            ("a.js", "const p = Number(options.port || 80)", "80?"),
            ("a.js", "const p = port === undefined ? 80 : port", "80?"),
            ("a.js", "const { port = 80 } = options", "80?"),
            ("a.js", "const { port: p = 80 } = options", "80?"),
            ("a.js", "options.port ??= 80", "80?"),
            ("a.js", "if (!options.port) { options.port = 80 }", "80?"),
            ("a.js", "if (port > 80) port = 80", "80"),
            ("a.js", "z.object({ port: z.number().int().default(80) })", "80?"),
            ("a.js", "const port = a.port ?? b.port ?? 80", "80?"),
            ("a.js", "const port = production ? 80 : 3000", "80 3000"),
            ("a.ts", "const { port } = { port: 80, ...options }", "80?"),
            ("a.py", "listen(kwargs.pop('port', 80))", "80?"),
            ("a.py", "listen(getattr(settings, 'port', 80))", "80?"),
            ("a.py", "def f(port: int = typer.Option(80, help='x')): pass", "80?"),
            ("a.py", "class A:\n  port: int = Field(80, ge=1)\n", "80?"),
            ("a.py", "class A:\n  def close(self):\n    self.port = 0\n", "0"),
            ("a.rs", "fn f() { listen(self.port.map_or(80, parse)) }", "80?"),
            ("a.rs", "fn port(&self) -> u16 { find().unwrap_or(80) }", "80?"),
            ("a.rs", "fn f() { let port = match given { Some(it) => it, None => 80 }; }", "80?"),
            ("a.rs", "fn f() { let port = if let Some(it) = given { it } else { 80 }; }", "80?"),
            ("a.rs", "struct A { #[builder(default = \"80\")] port: u16 }", "80?"),
            ("a.rs", "struct A { #[default(80)] port: u16 }", "80?"),
            ("a.go", "package a\nfunc f() { port := cmp.Or(c.Port, 80) }\n", "80?"),
            ("a.go", "package a\nfunc f() { port := getEnvInt(\"PORT\", 80) }\n", "80?"),
            (
                "a.go",
                "package a\nvar port = app.Flag(\"p\", \"Port.\").Default(\"80\").Int()\n",
                "80?",
            ),
            (
                "a.go",
                "package a\ntype A struct {\n P int `json:\"port\" jsonschema:\"default=80\"`\n}\n",
                "80?",
            ),
            ("A.java", "class A { A() { this.port = 80; } }", "80?"),
            ("A.java", "class A { A() { port = 80; } }", "80?"),
            ("A.java", "@interface A { int port() default 80; }", "80?"),
            ("A.java", "class A { int port = Objects.requireNonNullElse(given, 80); }", "80?"),
            ("a.cs", "class A { [DefaultValue(80)] int port { get; } }", "80?"),
            ("a.cs", "class A { void F() { var port = given.GetValueOrDefault(80); } }", "80?"),
            (
                "a.c",
                "void f() { const char *s = getenv(\"P\"); int port = s ? atoi(s) : 80; }",
                "80?",
            ),
            ("a.cpp", "DEFINE_int32(port, 80, \"where to listen\");", "80?"),
            ("a.rb", "def f\n  port = 80 unless port\nend\n", "80?"),
            ("a.php", "<?php $port = isset($o['p']) ? $o['p'] : 80;", "80?"),
            ("a.kt", "val port = map[\"p\"]?.toInt() ?: 80\n", "80?"),
            ("a.kt", "val port = map.getOrElse(\"p\") { 80 }\n", "80?"),
            ("a.swift", "let p = settings[\"port\", default: 80]\n", "80?"),
            ("a.js", "listen(get(options, 'port', 80))", "80?"),
            ("a.js", "x = { port: { type: Number, default: () => 80 } }", "80?"),
            ("a.ts", "v.object({ port: v.optional(v.number(), 80) })", "80?"),
            ("a.py", "listen(ini.getint('server', 'port', fallback=80))", "80?"),
            ("a.rs", "fn f() { arg!(--port <N> \"Where\").default_value(\"80\"); }", "80?"),
            ("a.rs", "fn f() { long(\"port\").argument(\"N\").fallback(80); }", "80?"),
            ("a.rs", "struct A { #[default = 80] port: u16 }", "80?"),
            (
                "A.java",
                "class A { void f() { e.getProperty(\"port\", Integer.class, 80); } }",
                "80?",
            ),
            (
                "a.cpp",
                "void f() { o.add_options()(\"p,port\", po::value<int>()->default_value(80)); }",
                "80?",
            ),
            ("a.cs", "class A { void F() { Add(new Option<int>(\"--port\", () => 80)); } }", "80?"),
            (
                "a.cs",
                "class A { Option<int> p = new Option<int>(\"--port\") { DefaultValueFactory = _ => 80 }; }",
                "80?",
            ),
            ("a.rb", "option :port, default: -> { 80 }\n", "80?"),
            ("a.php", "<?php $root->integerNode('port')->defaultValue(80);", "80?"),
            (
                "a.php",
                "<?php class A { protected $signature = 'serve {--port=80 : Where}'; }",
                "80?",
            ),
            ("a.swift", "func listen(port number: Int = 80) {}\n", "80?"),
            ("a.py", "@app.command()\ndef serve(port: int = 80): pass", "80?"),
            ("a.sh", "port=${1:-80}", "80?"),
            ("a.sh", "if [ -z \"$port\" ]; then port=80; fi", "80?"),
            ("a.yml", "port: ${PORT:-80}\n", "80?"),
            ("a.yml", "- name: port\n  schema:\n    default: 80\n", "80?"),
            ("a.py", "class A:\n  port: Annotated[int, Field(default=80)]\n", "80?"),
            ("a.py", "p.add_argument('--port', default=int(getenv('P', 80)))", "80?"),
            ("a.py", "def f(port):\n  if not port:\n    return 80\n  return port\n", "80?"),
            ("a.py", "def f(port):\n  if not port:\n    return None\n  return port\n", ""),
            ("a.js", "function f(o) { return Object.assign({ port: 80 }, o) }", "80?"),
            ("a.js", "function f(o) { return Object.assign(o, { port: 80 }) }", "80"),
            ("a.js", "let p = 80; if (arg === '--port') p = next()", "80"),
            ("a.js", "if (options.port !== false) listen()", "true?"),
            ("a.js", "if (result.port !== false) listen()", ""),
            ("a.py", "p.add_argument('--port', action='store_true')", "false?"),
            ("a.rs", "impl Default for port { fn default() -> Self { Self::B } }", "B?"),
            ("a.rb", "mattr_accessor(:port) { 80 }", "80?"),
            ("a.properties", "! Where to listen\nport=${PORT:80}\n", "80?"),
            ("a.sh", "p=80\ncase $1 in --port) p=$2;; esac", "80"),
            ("a.go", "package a\nfunc NewServer() Server { return Server{port: 80} }\n", "80?"),
            ("a.rs", "struct A { #[bpaf(long, fallback(80))] port: u16 }", "80?"),
            ("a.rs", "#[derive(Default)] enum port { A, #[default] B }", "B?"),
            ("A.java", "class A { A defaults() { return builder().port(80); } }", "80?"),
        ],
    );
}

#[test]
fn a_variable_has_the_default_of_the_name_that_reads_it() {
    assert_all(
        "APP_PORT",
        &[
            (
                "a.go",
                "package a\nfunc f() { p := os.Getenv(\"APP_PORT\"); if p == \"\" { p = \"80\" } }\n",
                "80?",
            ),
            (
                "a.go",
                "package a\nfunc f() { p := 80; if v := os.Getenv(\"APP_PORT\"); v != \"\" { p = atoi(v) } }\n",
                "80",
            ),
            (
                "a.go",
                "package a\nfunc f() { p := 80; if os.Getenv(\"APP_PORT\") != \"\" { p = other() } }\n",
                "",
            ),
            ("a.go", "package a\nvar p = cmp.Or(os.Getenv(\"APP_PORT\"), 80)\n", "80?"),
            ("a.go", "package a\nconst name = \"APP_PORT\"\nvar p = getEnv(name, 80)\n", "80?"),
            ("a.c", "int f() { char *s = getenv(\"APP_PORT\"); return s ? atoi(s) : 80; }", "80?"),
            ("a.rs", "fn f() { match var(\"APP_PORT\") { Ok(it) => it, _ => 80 } }", "80?"),
            ("a.yml", "env:\n  - name: APP_PORT\n    value: '80'\n", "80?"),
            ("a.yml", "environment:\n  - APP_PORT=80\n", "80?"),
            ("a.js", "const p = +process.env.APP_PORT || 80", "80?"),
            ("a.js", "function f() { let p = process.env.APP_PORT }\nfunction g(p = 80) {}", ""),
            ("a.py", "class A:\n  config = Settings(env_prefix='app_')\n  port: int = 80\n", "80?"),
        ],
    );
}

#[test]
fn values_are_the_same_across_units() {
    let value = |source| read("a.rb", source).bindings.remove(0).value;
    assert!(value("A = 60.seconds").same(&value("A = 1.minute")));
    assert!(!value("A = 60.seconds").same(&value("A = 60.minutes")));
    assert!(value("A = 60.seconds").same(&value("A = [1.minute]")));
    assert!(!value("A = 1").same(&value("A = [1, 2]")));
}

#[test]
fn a_limit_of_the_language_is_a_known_value() {
    let is_unresolved = |source| read("a.js", source).bindings[0].value.is_unresolved();
    assert!(is_unresolved("const A = limits.LARGE"));
    assert!(!is_unresolved("const A = Infinity"));
}
