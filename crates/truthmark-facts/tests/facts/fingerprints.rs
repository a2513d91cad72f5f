use truthmark_facts::{Declaration, read};

fn assert_all(should_match: bool, table: &[(&str, &str, &str)]) {
    let matches = |path, a, b| read(path, a).fingerprint == read(path, b).fingerprint;
    let wrong: Vec<_> =
        table.iter().filter(|(path, a, b)| matches(path, a, b) != should_match).collect();
    assert!(wrong.is_empty(), "{wrong:#?}");
}

#[test]
fn formatting_and_comments_change_nothing() {
    assert_all(
        true,
        &[
            ("a.js", "f('it\\'s', {'a': 0XFF})", "// why\nf(\n  \"it's\",\n  { a: 0xff },\n);\n"),
            ("a.js", "const f = x => x", "const f = (x) => x;"),
            ("a.ts", "const f = x => x", "const f = (x) => x;"),
            ("a.ts", "type A = 'a' | 'b'", "type A =\n  | 'a'\n  | 'b';"),
            (
                "a.tsx",
                "const a = <b>one two</b>",
                "const a = (\n  <b>\n    one\n    two\n  </b>\n);",
            ),
            (
                "a.py",
                "def f(a):\n  return a + \\\n 1",
                "def f(\n    a,\n):\n    '''Why.'''\n    return (a + 1)  # one\n",
            ),
            ("a.py", "from a import b, c", "from a import (\n    b,\n    c,\n)\n"),
            ("a.rs", "fn f() { g(|x| x, [1]) }", "/// Why.\nfn f() {\n    g(|x| { x }, [1,])\n}\n"),
            (
                "a.go",
                "package a\nfunc f() { g(1); h() }\n",
                "package a\n\n// f is.\nfunc f() {\n\tg(\n1,\n)\n\th()\n}\n",
            ),
            ("A.java", "class A { int a=1; }", "/** Why. */\nclass A {\n  int a = 1;\n}\n"),
            ("a.c", "#define A (1+2)\nint a;", "#define A \\\n  (1 + 2) // why\n\nint  a; /* b */"),
            ("a.cpp", "int* f(){return 0;}", "int *f()\n{\n  return 0; // why\n}\n"),
            ("a.cs", "class A { int a=1; }", "/// <summary/>\nclass A\n{\n  int a = 1;\n}\n"),
            ("a.rb", "def f(a); g('b'); end", "# Why.\ndef f(a)\n  g \"b\"\nend\n"),
            ("a.php", "<?php f('a', [1]);", "<?php\n// why\nf(\"a\", [\n1,\n]);\n"),
            (
                "a.kt",
                "fun f(a: Int) { g(); h() }\n",
                "/** Why. */\nfun f(\n  a: Int,\n) {\n  g()\n  h()\n}\n",
            ),
            ("a.swift", "func f() { g(); h() }\n", "/// Why.\nfunc f() {\n  g()\n  h()\n}\n"),
            ("a.dart", "f() { g('a', b: 1); }", "/// Why.\nf() {\n  g(\"a\", b: 1,);\n}\n"),
            ("a.sh", "if a; then b 'c'; fi", "# why\nif a\nthen\n  b \\\n \"c\"\nfi\n"),
            ("a.rs", "fn f() { return 1 }", "fn f() { return 1; }"),
            ("a.py", "for a in b: pass", "for (\n  a\n) in b:\n  pass\n"),
            (
                "a.cs",
                "#if A\nclass A {}\n#else\nclass B {}\n#endif\n",
                "#if A\r\nclass A {}\r\n#else\r\nclass B { } // why\r\n#endif\r\n",
            ),
            (
                "a.swift",
                "let a = \"\"\"\nb \\\n\\(c)\n\"\"\"\n",
                "let a = \"\"\"\r\nb \\\r\n\\(c)\r\n\"\"\"\r\n",
            ),
            ("a.json", "{\"a\":[1]}", "{\n  \"a\": [ 1 ]\n}\n"),
            (
                "a.yml",
                "a:\n- b\nc: |\n  d\n   e\n",
                "# why\na:\n    - 'b'\n\nc: |\n    d\n     e\n",
            ),
            ("a.toml", "a=['b']\n", "# why\na = [\n  \"b\",\n]\n"),
            ("Makefile", "a:\n\tb\n", "# why\na: # and\n\tb\n\n"),
            ("a.lua", "a = 1\n", "-- why\r\na = 1 -- one\r\n"),
            ("a.zig", "a = 1\n", "/* why\n not */\na = 1 /* one */\n"),
        ],
    );
}

#[test]
fn meaning_changes_the_fingerprint() {
    assert_all(
        false,
        &[
            ("a.js", "(a + b) * c", "a + b * c"),
            ("a.js", "f(a)(b)", "f(a, b)"),
            ("a.js", "f()", "f"),
            ("a.js", "f('a b')", "f('a  b')"),
            ("a.js", "f('a')", "f(a)"),
            ("a.js", "f(`a${b}`)", "f(`${b}a`)"),
            ("a.js", "f(`${a}`)", "f(`${b}`)"),
            ("a.js", "f(/a b/)", "f(/a  b/)"),
            ("a.py", "if a:\n  b()\nc()\n", "if a:\n  b()\n  c()\n"),
            ("a.py", "a = (1,)", "a = (1)"),
            ("a.py", "a = b'x'", "a = 'x'"),
            ("a.py", "a = f'{b:3}'", "a = f'{b:4}'"),
            ("a.rs", "fn f() { g() }", "fn f() { g(); }"),
            ("a.rs", "m!(a, b c);", "m!(a b, c);"),
            ("a.go", "//go:build linux\npackage a\n", "//go:build darwin\npackage a\n"),
            ("a.c", "#define A (1 + 2) * 3\n", "#define A 1 + 2 * 3\n"),
            ("a.c", "void f() { for (a;;); }", "void f() { for (;;a); }"),
            ("a.rb", "f('\\n')", "f(\"\\n\")"),
            ("a.php", "<?php f(\"$a\");", "<?php f('$a');"),
            ("a.swift", "let a = try? f()\n", "let a = try! f()\n"),
            ("a.sh", "rm *", "rm '*'"),
            ("a.sh", "rm $a", "rm \"$a\""),
            ("a.sh", "a b", "a\nb"),
            ("a.sh", "cat <<E\na\nE\n", "cat <<E\nb\nE\n"),
            ("a.yml", "a:\n  b: 1\nc: 2\n", "a:\n  b: 1\n  c: 2\n"),
            ("a.yml", "a: 1\n", "a: '1'\n"),
            ("a.yml", "a: |\n  b # c\n", "a: |\n  b # d\n"),
            ("a.lua", "a = '-- b'\n", "a = '-- c'\n"),
            ("a.unknown", "a # b\n", "a # c\n"),
        ],
    );
}

fn function(source: &str) -> Declaration {
    read("a.py", source).declarations.remove(0)
}

#[test]
fn a_function_has_separate_fingerprints_for_signature_body_and_shape() {
    let old = function("def walk(a):\n  return walk(a - 1)\n");
    let same_parts = |source| {
        let new = function(source);
        (new.signature == old.signature, new.body == old.body, new.shape == old.shape)
    };
    assert_eq!(
        same_parts("\ndef walk(a):  # why\n    return walk(a-1)\nb = 1"),
        (true, true, true)
    );
    assert_eq!(same_parts("def walk(a):\n  return walk(a - 2)\n"), (true, false, false));
    assert_eq!(same_parts("def walk(a, b):\n  return walk(a - 1)\n"), (false, true, false));
    assert_eq!(same_parts("def visit(a):\n  return visit(a - 1)\n"), (true, false, true));
}
