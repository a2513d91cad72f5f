// A project whose docs are written as real ones are: with HTML, a site generator and Sphinx.
import { Repo } from "./site.js";

const FENCE = "```";
const times = (count, line) => Array.from({ length: count }, (_, index) => line(index));

const README = `<p align="center"><img src="art/logo.svg" width="40" alt="Logo" style="position:fixed"></p>

Press <kbd>Enter</kbd> to bake, or see https://example.invalid/a_b_c.

<details>
<summary>More</summary>

A **hidden** sourdough.

</details>

<table>
<tr><th>Loaf</th></tr>
<tr><td class="finding" onclick="alert(1)">Pumpernickel &amp; <a href="docs/guide.md#Oven-heat">rye</a></td></tr>
</table>

${"Bread takes flour, water, salt and time. ".repeat(6)}

# Thanks
`;

const GUIDE = `---
title: Baking guide
---

::: tip Before you start
Warm the \`oven\`.
:::

!!! warning

    It is hot.

${FENCE}python
def bake(): return "<b>bread</b>"
${FENCE}

${FENCE}mermaid
flowchart LR
  Dough --> Oven
  click Dough "https://example.invalid"
${FENCE}

${FENCE}mermaid
no diagram
${FENCE}

[By its address](/settings.html#oven-limits), [by its label](./settings#own).

${times(60, () => "Knead.\n").join("\n")}
## Oven: heat

The crust is made in \`src/oven/heat.py\`.
`;

const SETTINGS = `# Settings

## oven.limits

| Name | Default | What it does, at some length | When to change it | Since |
| --- | --- | --- | --- | --- |
${times(40, (n) => `| \`LIMIT_NUMBER_${n}\` | \`${n + 100}\` | Bounds one of the oven's many parts | Seldom | Always |`).join("\n")}

## Others {#own}

The crust is fine. \`LIMIT_NUMBER_1\` defaults to 101. \`LIMIT_NUMBER_2\` defaults to 102.
`;

const MANUAL = `Proofing
========

.. note:: Wait for :class:\`~oven.Dough\`, then see :ref:\`shapes\`.

====== =====
Flour  Hours
====== =====
Spelt  2
====== =====
`;

const limits = (changed) =>
  times(40, (n) => `LIMIT_NUMBER_${n} = ${n + (changed.includes(n) ? 500 : 100)}\n`).join("");

const verdict = (line, verdict, quote) =>
  JSON.stringify({
    file: "docs/prices.md",
    line,
    verdict,
    why: "The <b>code</b> says so",
    evidence: [{ path: "src/till/prices.py", quote }],
  });

/** After a change that made some lines false and one verified claim stale. */
export function bakery() {
  const repo = new Repo({
    "package.json": '{ "name": "bakery" }',
    "README.md": README,
    "CHANGELOG.md": "# Changelog\n\n## Crust\n\nA crust, a crust and a better crust.\n",
    "art/logo.svg":
      '<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 9 9"><circle cx="4" cy="4" r="4"/></svg>',
    "docs/.vitepress/config.js": "",
    "docs/guide.md": GUIDE,
    "docs/settings.md": SETTINGS,
    "docs/limits.md": "# Limits\n\n`LIMIT_NUMBER_3` defaults to 103.\n",
    "docs/prices.md":
      "# Prices\n\nA loaf is dear.\n\n- Buns are cheap.\n\n| Cake |\n| --- |\n| Is free |\n\nNot judged.\n",
    "docs/old.org": "* Old\n",
    "manual/conf.py": "",
    "manual/index.rst": MANUAL,
    "manual/api.rst":
      "API\n===\n\n.. autoclass:: oven.Dough\n\n.. _shapes:\n\nRound shapes\n------------\n",
    "src/oven/heat.py": limits([]),
    "src/till/prices.py":
      "def loaf():\n    return 9 * COIN\n\ndef bun():\n    return 1 * COIN\n\ndef cake():\n    return 5 * COIN\n",
    ...Object.fromEntries(
      times(12, (n) => [
        `docs/notes/${"abcdefghijkl"[n]}.md`,
        `# Note ${n}\n\nSee \`src/oven/heat.py\` and \`src/oven\`.\n`,
      ]),
    ),
    ...Object.fromEntries(times(200, (n) => [`src/van/route${n}.py`, ""])),
    ...Object.fromEntries(times(9, (n) => [`tool${n}/run.py`, ""])),
  });
  const verdicts = [
    verdict(3, "holds", "return 9 * COIN"),
    verdict(5, "holds", "return 1 * COIN"),
    verdict(9, "false", "return 5 * COIN"),
  ];
  return repo
    .write(".git/verdicts", verdicts.join("\n"))
    .truthmark("claims", "record", "--by", "a model", ".git/verdicts")
    .commit("Open the bakery")
    .write("src/oven/heat.py", limits([1, 2, 3]))
    .edit("src/till/prices.py", "1 * COIN", "7 * COIN");
}
