use super::*;

#[test]
fn blocks_and_inlines() {
    let text = r#"= Ovens
:toc:

[[heat]]
== Heat

Set `+max_heat+` *now*, see <<heat,above>>,
xref:b.adoc#x[B] or https://a.test/a_b_[a site].

NOTE: Hot.

.run.sh
[source,sh]
----
bake --fast
----

* one
** inner
+
----
ls
----
* [x] two

`port`:: The port.

[WARNING]
====
Mind.
====

[cols="1,2",options="header"]
|===
|Name |Use
|`a`
|b
c
|===

include::part.adoc[]
// a remark
"#;
    let expected = [
        "h1 #ovens Ovens",
        "h2 #heat Heat",
        "Set `max_heat` *now*, see [above](#heat), [B](b.adoc#x) or [a site](https://a.test/a_b_).",
        "note::",
        "  Hot.",
        "code sh(run.sh): bake --fast",
        "item one",
        "  item inner",
        "    code : ls",
        "task two",
        "  item `port`: The port.",
        "warning::",
        "  Mind.",
        "head Name|Use",
        "row `a`|b c",
        "include:: part.adoc",
        "comment a remark",
    ];
    assert_blocks("a.adoc", text, &expected);
}
