#!/usr/bin/env node
// Runs the truthmark binary that npm installed for this system.
import { spawn } from "node:child_process";
import { createRequire } from "node:module";

/**
 * @param {string} reason
 * @returns {never}
 */
function didNotRun(reason) {
  console.error(`truthmark: ${reason}`);
  process.exit(2);
}

function findBinary() {
  const name = `truthmark-${process.platform}-${process.arch}`;
  const file = process.platform === "win32" ? "truthmark.exe" : "truthmark";
  try {
    return createRequire(import.meta.url).resolve(`${name}/${file}`);
  } catch {
    return didNotRun(
      `the package ${name} is not installed. Install again without \`--omit=optional\`. ` +
        "On a system with no such package, such as Alpine, build truthmark with cargo.",
    );
  }
}

const child = spawn(findBinary(), process.argv.slice(2), { stdio: "inherit" });
// The binary cleans up on these, so the launcher outlives them and waits for it.
for (const signal of /** @type {const} */ (["SIGHUP", "SIGINT", "SIGTERM"])) {
  // On Windows the console has already told the binary, and `kill` would end it outright.
  process.on(signal, () => process.platform === "win32" || child.kill(signal));
}
child.on("error", (error) => didNotRun(error.message));
child.on("exit", (status) => process.exit(status ?? 2));
