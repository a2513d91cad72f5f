import assert from "node:assert/strict";
import { after, test } from "node:test";
import axe from "axe-core";
import { bakery } from "./bakery.js";
import { launch, PHONE, search, texts, visit } from "./site.js";

const site = bakery().portal("--base", "HEAD");
const browser = await launch();
after(() => browser.close());

/** A test that starts on the page whose name holds `name`. */
const on = (name, title, use, options = {}) =>
  test(title, () =>
    visit(browser, options, async (page) => {
      await page.goto(site.page(name));
      await use(page);
    }),
  );

const style = (locator, name) =>
  locator.evaluate((element, name) => getComputedStyle(element)[name], name);
const isDrawn = (page, selector) =>
  page.waitForFunction((selector) => document.querySelector(selector).naturalWidth > 0, selector);

on("readme", "a README's HTML is shown, less its styles, classes and handlers", async (page) => {
  await isDrawn(page, "article img");
  const [logo, article] = [
    await page.locator("article img").boundingBox(),
    await page.locator("article").boundingBox(),
  ];
  assert.equal(logo.width, 40);
  assert.ok(Math.abs(logo.x + 20 - (article.x + article.width / 2)) < 2);
  assert.deepEqual(await texts(page, "article :is(kbd, td)"), ["Enter", "Pumpernickel & rye"]);
  assert.equal(await page.locator("article :is([style], [onclick], .finding)").count(), 0);
  assert.equal(await page.locator("article strong").isVisible(), false);
  await page.locator("article summary").click();
  assert.equal(await page.locator("article strong").isVisible(), true);
});

on("guide", "code has colours, and diagrams and call-outs are drawn", async (page) => {
  assert.deepEqual(await texts(page, ".call-out p"), [
    "Before you start",
    "Warm the oven.",
    "Warning",
    "It is hot.",
  ]);
  const code = page.locator("pre").first();
  assert.equal((await code.innerText()).trim(), 'def bake(): return "<b>bread</b>"');
  const parts = [code, code.getByText("def"), code.getByText("bread")];
  assert.equal(new Set(await Promise.all(parts.map((part) => style(part, "color")))).size, 3);
  await isDrawn(page, ".diagram img");
  assert.deepEqual(await texts(page, ".code-title"), ["This diagram could not be drawn."]);
});

on(
  "readme",
  "links reach their section in a generator's spelling, and a bare URL is a link",
  async (page) => {
    assert.equal(await page.locator("a.web").getAttribute("href"), "https://example.invalid/a_b_c");
    for (const [from, link, heading] of [
      ["readme", "rye", "Oven: heat"],
      ["guide", "By its address", "oven.limits"],
      ["guide", "by its label", "Others"],
    ]) {
      await page.goto(site.page(from));
      await page.getByRole("link", { name: link }).click();
      assert.equal(await page.locator(":target").innerText(), heading);
    }
  },
);

on(
  "manual-index",
  "reStructuredText is shown with its roles, and an unread format is named",
  async (page) => {
    assert.deepEqual(await texts(page, "article :is(h1, .call-out p, td)"), [
      "Proofing",
      "Note",
      "Wait for Dough, then see Round shapes.",
      "Spelt",
      "2",
    ]);
    await page.getByRole("link", { name: "Dough" }).click();
    await page.waitForURL(/manual-api.*#oven.Dough$/);
    await page.goto(site.page("docs.html"));
    assert.deepEqual(await texts(page, "#unread ~ ul code"), ["docs/old.org"]);
  },
);

on(
  "map.html",
  "the map gives a file's few best docs, and the folders that have none",
  async (page) => {
    const under = (heading) => texts(page, `.selection h3:text-is("${heading}") + ul a`);
    assert.equal((await under("Folders with no owner"))[0], "src/van/");
    await page.goto(`${site.page("map.html")}#/src/oven/heat.py`);
    await page.getByRole("heading", { name: "src/oven/heat.py" }).waitFor();
    assert.equal((await under("Best docs")).length, 5);
    await page.locator(".selection summary").last().click();
    await page.locator(".selection details[open] a").first().click();
    await page.waitForURL(/pages\/doc-/);
  },
);

on(
  "drift.html",
  "false lines are grouped by doc, can be filtered, and quote the code",
  async (page) => {
    assert.deepEqual(await texts(page, ".marked > summary small"), [
      "docs/limits.md",
      "docs/settings.md",
    ]);
    await page.getByLabel("Filter the findings").fill("settings number_3");
    assert.deepEqual(await texts(page, ".filter output"), ["1 finding"]);
    assert.match(
      await page.locator(".finding:visible .excerpt").innerText(),
      /LIMIT_NUMBER_3 = 503/,
    );
    await page.locator(".finding:visible a", { hasText: "Settings" }).click();
    const row = page.locator("tr:has(mark:target)");
    const [marked, note] = [
      await row.boundingBox(),
      await page.locator("tr:has(mark:target) + tr .finding").boundingBox(),
    ];
    assert.ok(Math.abs(note.y - marked.y - marked.height) < 10);
  },
);

on("index.html", "lines count lines, and the totals agree", async (page) => {
  const numbers = async (selector) => (await texts(page, selector)).map((text) => parseInt(text));
  const [owned, unowned] = await numbers(".legend b");
  assert.deepEqual(await numbers(".figures a[href='map.html']"), [owned + unowned]);
  // Three rows, one line with two findings, and one line of another doc.
  assert.deepEqual(await numbers(".figures a[href='drift.html']"), [5]);
  await page.goto(site.page("drift.html"));
  assert.deepEqual(await numbers(".marked .badge.error"), [1, 4]);
  assert.equal(await page.locator(".finding.error").count(), 6);
});

on(
  "index.html",
  "search finds paths and text in HTML, puts records last, and marks the page",
  async (page) => {
    const found = async (words) => {
      await page.goto(site.page("index.html"));
      await search(page, words);
      return texts(page, "[role=option] small");
    };
    assert.deepEqual(await found("src/van/route7.py"), ["src/van/route7.py"]);
    assert.deepEqual(await found("pumpernickel"), ["README.md"]);
    assert.deepEqual(await found("crust"), ["docs/guide.md", "docs/settings.md", "CHANGELOG.md"]);
    await found("sourdough");
    await page.keyboard.press("Enter");
    await page.locator(".found mark:visible", { hasText: "sourdough" }).waitFor();
  },
);

on(
  "settings",
  "on a phone, tables scroll and tiles have names",
  async (page) => {
    assert.ok(
      await page.locator(".table").evaluate((table) => table.scrollWidth > table.clientWidth),
    );
    assert.ok((await page.locator("td", { hasText: "Bounds" }).first().boundingBox()).width >= 110);
    assert.ok((await page.locator(".notes .finding").first().boundingBox()).width <= PHONE.width);
    for (const address of [site.page("index.html"), site.page("map.html")]) {
      await page.goto(address);
      await page.locator(".treemap a").first().waitFor();
      for (const tile of await page.locator(".treemap a > div").all()) {
        const name = await tile.locator("span").first().boundingBox();
        assert.ok(name.width > 20 && name.height > 10);
      }
    }
  },
  { viewport: PHONE },
);

on(
  "guide",
  "titles come from the project and the frontmatter, never from mid-page",
  async (page) => {
    assert.equal(await page.title(), "Baking guide · bakery");
    await page.goto(site.page("readme"));
    assert.equal(await page.title(), "README · bakery");
  },
);

on(
  "prices",
  "each judged claim shows its state, and its evidence on demand, without scripts",
  async (page) => {
    assert.deepEqual(await texts(page, ":is(p, li, td) > .claim"), ["verified", "stale", "false"]);
    assert.match(await page.locator(".source").innerText(), /1 of 4 claims verified/);
    assert.equal(await page.locator(".evidence:visible").count(), 0);
    await page.getByRole("button", { name: "stale" }).click();
    assert.match(
      await page.locator(".evidence:visible").innerText(),
      /<b>code<\/b>[^]*return 1 \* COIN/,
    );
    await page.goto(site.page("claims.html"));
    const row = await page
      .locator(".shares tr", { hasText: "Prices" })
      .locator("td")
      .allInnerTexts();
    assert.deepEqual(
      row.map((cell) => cell.trim()),
      ["Prices", "25%", "4", "1", "1", "1", "1"],
    );
  },
  { javaScriptEnabled: false },
);

for (const colorScheme of ["light", "dark"]) {
  on(
    "index.html",
    `these pages pass axe and fit a phone, ${colorScheme}`,
    async (page) => {
      for (const name of [
        "guide",
        "settings",
        "prices",
        "manual-index",
        "drift.html",
        "claims.html",
      ]) {
        await page.goto(site.page(name));
        await page.evaluate(axe.source);
        const { violations } = await page.evaluate(() => window.axe.run({ preload: false }));
        assert.deepEqual(
          violations.map(({ id, nodes }) => `${name}: ${id}: ${nodes[0].html}`),
          [],
        );
        assert.ok(
          await page.evaluate(() => document.documentElement.scrollWidth <= innerWidth),
          name,
        );
      }
    },
    { colorScheme, viewport: PHONE },
  );
}
