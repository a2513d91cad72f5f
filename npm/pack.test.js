// Packs a binary, installs it outside the checkout, and runs it through the launcher.
// The binary is $TRUTHMARK, or else the debug build.
import assert from "node:assert/strict";
import { execSync, spawnSync } from "node:child_process";
import fs from "node:fs";
import { tmpdir } from "node:os";
import path from "node:path";
import { after, test } from "node:test";

const here = import.meta.dirname;
const folder = fs.mkdtempSync(path.join(tmpdir(), "truthmark-"));
after(() => fs.rmSync(folder, { recursive: true }));

const env = { PATH: process.env.PATH, HOME: folder, GIT_CONFIG_NOSYSTEM: "1" };
const sh = (/** @type {string} */ line) => execSync(line, { cwd: folder, env, stdio: "pipe" });
const drift = () =>
  spawnSync("node_modules/.bin/truthmark", ["-C", "repo", "drift"], {
    cwd: folder,
    env,
    encoding: "utf8",
  });

test("the launcher gives the binary's output and status, and 2 without the binary", () => {
  const cpu = process.arch === "arm64" ? "aarch64" : "x86_64";
  const system = process.platform === "darwin" ? "apple-darwin" : "unknown-linux-gnu";
  const binary = process.env.TRUTHMARK ?? path.join(here, "../target/debug/truthmark");
  fs.cpSync(binary, path.join(folder, `truthmark-${cpu}-${system}/truthmark`));
  sh(`node '${here}/pack.js' . packed && npm install --offline --prefix . ./packed/*.tgz`);
  sh(`git init -b main repo && cd repo && echo 'MAX_USERS = 30' > a.py &&
    echo '\`MAX_USERS\` defaults to 30.' > README.md && git add . &&
    git -c user.name=Test -c user.email=test@example.invalid commit -m first`);
  assert.equal(drift().status, 0);

  sh("echo 'MAX_USERS = 45' > repo/a.py");
  const failed = drift();
  assert.equal(failed.status, 1);
  assert.match(failed.stdout, /--> README\.md:1:/);

  sh("rm -r node_modules/truthmark-*");
  const missing = drift();
  assert.equal(missing.status, 2);
  assert.match(missing.stderr, /is not installed/);
});
