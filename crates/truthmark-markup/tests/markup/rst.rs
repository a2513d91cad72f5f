use super::*;

#[test]
fn sections_lists_and_literals() {
    let text = r"=====
Ovens
=====

.. _heat:

Heat ``max``
------------

Call :py:func:`~oven.bake` or see :ref:`the list <heat>`, Docs_,
`a site <https://a.test>`_ and `Ovens`_. It is **hot**, 2*3*4 a_b_::

    bake(1)

- one
  line

  #. inner

``port``
    The port.

--fast, -f  Skips the rest.

:param int size: How big.

.. _Docs: docs/a.rst
.. a remark
";
    let expected = [
        "h1 #ovens Ovens",
        "h2 #heat-max Heat `max`",
        "Call {func oven.bake} or see {ref heat}, [Docs](docs/a.rst), [a site](https://a.test) and \
         [Ovens](#ovens). It is *hot*, 2*3*4 a_b_:",
        "code : bake(1)",
        "item one line",
        "  item inner",
        "item `port`: The port.",
        "item `--fast, -f`: Skips the rest.",
        "item `size`: How big.",
        "comment a remark",
    ];
    assert_blocks("a.rst", text, &expected);
    assert_eq!(parse("a.rst", text).labels[0].name, "heat");
}

#[test]
fn directives() {
    let text = r".. note:: Mind
   the ``gap``.

.. versionadded:: 2.0 The fan.

.. code-block:: Python
   :caption: app.py

   if a:
       b()

.. autoclass:: oven.Oven
   :members:

.. image:: logo.png
   :alt: Logo

.. toctree::
   :maxdepth: 1

   Start <guide/start>
";
    let expected = [
        "note::",
        "  Mind the `gap`.",
        "versionadded:: 2.0",
        "  The fan.",
        "code python(app.py): if a:\n    b()",
        "autoclass:: oven.Oven",
        "[Logo](logo.png)",
        "toctree::",
        "  item {doc guide/start}",
    ];
    assert_blocks("a.rst", text, &expected);
}

#[test]
fn each_kind_of_table_gives_the_same_rows() {
    let grid = "+-------+-----+\n| Name  | Use |\n+=======+=====+\n| ``a`` | é b |\n|       | c   |\n+-------+-----+\n";
    let simple = "=====  ===\nName   Use\n=====  ===\n``a``  é b\n       c\n=====  ===\n";
    let list = ".. list-table::\n   :header-rows: 1\n\n   * - Name\n     - Use\n   * - ``a``\n     - é b\n       c\n";
    for text in [grid, simple, list] {
        assert_blocks("a.rst", text, &["head Name|Use", "row `a`|é b c"]);
    }
}
