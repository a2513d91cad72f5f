import assert from "node:assert/strict";
import { after, test } from "node:test";
import axe from "axe-core";
import { launch, PHONE, relay, Repo, search, texts, visit } from "./site.js";

const site = relay().portal("--all");
const browser = await launch();
after(() => browser.close());

const tiles = (page) => page.locator(".treemap .spoken").allTextContents();

for (const [colorScheme, viewport] of [
  ["light", { width: 1360, height: 900 }],
  ["dark", PHONE],
]) {
  test(`each kind of page passes axe and fits the screen, ${colorScheme} at ${viewport.width}`, () =>
    visit(browser, { colorScheme, viewport }, async (page) => {
      const kinds = [
        "index.html",
        "docs.html",
        "map.html",
        "drift.html",
        "claims.html",
        "area-delivery",
        "lane-product",
        "engineering-delivery",
      ];
      for (const kind of kinds) {
        await page.goto(site.page(kind));
        if (kind === "docs.html") await search(page, "delivery");
        await page.evaluate(axe.source);
        const { violations } = await page.evaluate(() => window.axe.run({ preload: false }));
        assert.deepEqual(
          violations.map(({ id, nodes }) => `${kind}: ${id}: ${nodes[0].html}`),
          [],
        );
        assert.ok(
          await page.evaluate(() => document.documentElement.scrollWidth <= innerWidth),
          kind,
        );
      }
    }));
}

test("search leads to a section by keyboard alone", () =>
  visit(browser, {}, async (page) => {
    await page.goto(site.page("product-webhooks"));
    await search(page, "RESTART queue");
    assert.equal((await texts(page, "[role=option] b"))[0], "Delivery › Maintenance Notes");
    assert.deepEqual(await texts(page, "[aria-selected=true] span mark"), ["queue", "restart"]);
    await page.keyboard.press("Enter");
    await page.waitForURL(/engineering-delivery.*#maintenance-notes$/);
    await search(page, "(*[nowhere");
    assert.deepEqual(await texts(page, "[role=status]"), ["Nothing has all of these words."]);
    await page.keyboard.press("Escape");
    assert.equal(await page.locator("dialog").isVisible(), false);
  }));

test("the map leads from a drifting file to its false line by keyboard, and Back returns", () =>
  visit(browser, {}, async (page) => {
    await page.goto(site.page("map.html"));
    await page.locator(".treemap a").first().focus();
    assert.deepEqual(await tiles(page), [
      "src/, 5 files: 5 owned, 1 drifting",
      "scripts/, 1 file: 1 unowned",
    ]);
    for (const place of ["src", "src/delivery", "src/delivery/retry.js"]) {
      await page.keyboard.press("Enter");
      await page.getByRole("heading", { name: place, exact: true }).waitFor();
    }
    assert.deepEqual(await texts(page, ".selection a"), [
      "Delivery, line 27",
      "Delivery",
      "Webhooks",
      "Delivery",
    ]);
    await page.keyboard.press("Tab");
    await page.keyboard.press("Enter");
    assert.equal(await page.locator("mark:target").innerText(), "5");
    assert.match(
      await page.locator("p:has(mark) + .finding").innerText(),
      /is now 8[^]*Keep trying through a longer outage/,
    );
    await page.goBack();
    await page.getByRole("heading", { name: "src/delivery/retry.js" }).waitFor();
  }));

test(
  "without JavaScript, a phone still gets from an area to both lanes",
  { skip: process.env.FIREFOX && "the driver cannot turn scripts off in Firefox" },
  () =>
    visit(browser, { javaScriptEnabled: false, viewport: PHONE }, async (page) => {
      await page.goto(site.page("index.html"));
      assert.equal(await page.locator(".find").isVisible(), false);
      await page.getByRole("button", { name: "Menu" }).click();
      await page.locator(".side a", { hasText: "Delivery" }).click();
      await page.locator(".rows a", { hasText: "Delivery" }).click();
      await page.locator(".ties a", { hasText: "Webhooks" }).click();
      assert.equal(await page.locator("h1").innerText(), "Webhooks");
    }),
);

test("the chosen theme lasts from page to page", () =>
  visit(browser, { colorScheme: "light" }, async (page) => {
    const paper = () => page.evaluate(() => getComputedStyle(document.body).backgroundColor);
    await page.goto(site.page("index.html"));
    assert.equal(await paper(), "rgb(255, 255, 255)");
    await page.locator(".theme").click();
    await page.goto(site.page("area-delivery"));
    assert.equal(await paper(), "rgb(20, 22, 26)");
  }));

test("scripts in docs, titles and file names never run, even with the policy off", () => {
  const markup = `<img src=x onerror=alert(1)>`;
  const odd = new Repo({
    "README.md": `# \\${markup} Café\n\n<script>alert(2)</script>\n\n[a](javascript:alert(3)) ![b](a.svg) ![c](https://example.invalid/c.png)\n\n## Shadow {#truthmarkSearch}\n`,
    "a.svg": `<svg xmlns="http://www.w3.org/2000/svg" width="9" height="9"><script>alert(4)</script></svg>`,
    [`${markup}/100% #1 a+b.js`]: "",
    "__proto__/constructor.js": "",
  }).portal();
  return visit(browser, { bypassCSP: true }, async (page) => {
    await page.goto(odd.page("readme"));
    assert.deepEqual(await texts(page, "article :is(a[href], script)"), []);
    await page.waitForFunction(() => document.querySelector("article img").naturalWidth === 9);
    await search(page, "cafe");
    assert.deepEqual(await texts(page, "[role=option] b"), [`${markup} Café`]);
    await page.goto(odd.page("map.html"));
    await page.locator(".treemap a").first().click();
    await page.getByRole("link", { name: "100% #1 a+b.js, unowned" }).click();
    await page.getByRole("heading", { name: `${markup}/100% #1 a+b.js` }).waitFor();
  });
});

test("a folder of thousands of files gets few tiles, and its table lists them", () => {
  const files = Array.from({ length: 1500 }, (_, index) => [`src/part${index}.js`, ""]);
  const large = new Repo(Object.fromEntries(files)).portal();
  return visit(browser, {}, async (page) => {
    await page.goto(large.page("map.html"));
    await page.getByRole("link", { name: /^\d+ more, \d+ files/ }).waitFor();
    assert.ok((await tiles(page)).length <= 121);
    assert.equal(await page.locator(".listing a").count(), 1500);
  });
});
