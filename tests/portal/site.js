// Builds sites with the real binary, and opens them from disk in headless Chromium.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import fs from "node:fs";
import os from "node:os";
import path from "node:path";
import { fileURLToPath, pathToFileURL } from "node:url";
import { chromium, firefox } from "playwright-core";

export const workspace = fileURLToPath(new URL("../..", import.meta.url));

const scratch = fs.mkdtempSync(path.join(os.tmpdir(), "truthmark-portal-"));
process.on("exit", () => fs.rmSync(scratch, { recursive: true, force: true }));

const truthmark = process.env.TRUTHMARK ?? build();

function build() {
  execFileSync("cargo", ["build", "-p", "truthmark"], {
    cwd: workspace,
    stdio: ["ignore", "ignore", "inherit"],
  });
  return path.resolve(workspace, process.env.CARGO_TARGET_DIR ?? "target", "debug/truthmark");
}

const env = {
  PATH: process.env.PATH,
  HOME: scratch,
  GIT_CONFIG_NOSYSTEM: "1",
  ...Object.fromEntries(
    ["AUTHOR", "COMMITTER"].flatMap((who) => [
      [`GIT_${who}_NAME`, "Test"],
      [`GIT_${who}_EMAIL`, "test@example.invalid"],
      [`GIT_${who}_DATE`, "2026-03-02T12:00:00Z"],
    ]),
  ),
};

export class Repo {
  root = fs.mkdtempSync(path.join(scratch, "repo-"));

  constructor(files = {}) {
    this.run("git", "init", "-b", "main");
    for (const [name, text] of Object.entries(files)) this.write(name, text);
  }

  run(program, ...args) {
    execFileSync(program, args, { cwd: this.root, env, stdio: "pipe" });
    return this;
  }

  write(name, text) {
    fs.mkdirSync(path.dirname(path.join(this.root, name)), { recursive: true });
    fs.writeFileSync(path.join(this.root, name), text);
    return this;
  }

  edit(name, old, text) {
    return this.write(
      name,
      fs.readFileSync(path.join(this.root, name), "utf8").replaceAll(old, text),
    );
  }

  commit(message) {
    return this.run("git", "add", "-A").run("git", "commit", "-m", message);
  }

  truthmark(...args) {
    return this.run(truthmark, ...args);
  }

  /** Returns the address of each page of the site. */
  portal(...args) {
    const site = `${this.root}-site`;
    this.truthmark("portal", "--output", site, ...args);
    const pages = fs
      .readdirSync(site, { recursive: true })
      .filter((name) => name.endsWith(".html"));
    const urls = pages.map((name) => pathToFileURL(path.join(site, name)).href);
    return Object.assign(urls, {
      page: (part) => urls.find((url) => path.basename(url).includes(part)),
    });
  }
}

/** A bundled fixture, after a change that made one line false and another that left code unowned. */
export function relay() {
  const repo = new Repo();
  fs.cpSync(path.join(workspace, "workflow-eval-framwork/fixtures/relay"), repo.root, {
    recursive: true,
  });
  return repo
    .commit("Deliver webhooks")
    .edit("src/delivery/retry.js", "MAX_ATTEMPTS = 5", "MAX_ATTEMPTS = 8")
    .commit("Keep trying through a longer outage")
    .write("scripts/backfill.js", "export const since = process.argv[2];\n")
    .commit("Add a backfill script");
}

export function launch() {
  // Playwright drives a stock Firefox through WebDriver BiDi.
  if (process.env.FIREFOX)
    return firefox.launch({
      channel: "moz-firefox",
      executablePath: process.env.FIREFOX,
      // The driver never hears of a page that comes back from the cache.
      firefoxUserPrefs: { "browser.sessionhistory.max_total_viewers": 0 },
    });
  const folders = (process.env.PATH ?? "").split(path.delimiter);
  const names = ["chromium", "chromium-browser", "google-chrome"];
  const installed = names.flatMap((name) => folders.map((folder) => path.join(folder, name)));
  const executablePath = process.env.CHROMIUM ?? installed.find(fs.existsSync);
  assert.ok(executablePath, "put Chromium on the PATH, or name it in CHROMIUM");
  return chromium.launch({ executablePath, args: ["--disable-gpu", "--disable-quic"] });
}

/** Runs `use` on a page, and fails on any error, dialog, breach of the policy or remote request. */
export async function visit(browser, options, use) {
  const page = await browser.newPage({
    viewport: { width: 1360, height: 900 },
    offline: true,
    ...options,
  });
  const problems = [];
  page.on("pageerror", (error) => problems.push(error.message));
  page.on("console", (message) => message.type() === "error" && problems.push(message.text()));
  page.on(
    "request",
    (request) => /^(file|data):/.test(request.url()) || problems.push(request.url()),
  );
  page.on("dialog", (dialog) => problems.push(`dialog: ${dialog.message()}`) && dialog.dismiss());
  try {
    await use(page);
  } finally {
    await page.close();
  }
  assert.deepEqual(problems, []);
}

export const PHONE = { width: 360, height: 740 };

export const texts = (page, selector) => page.locator(selector).allInnerTexts();

export async function search(page, words) {
  await page.keyboard.press("/");
  await page.keyboard.type(words);
  await page.locator("[role=status]", { hasText: /Found|Nothing/ }).waitFor();
}
