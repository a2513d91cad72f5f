// Packs the launcher, and one package for each binary.
//
// Usage: node npm/pack.js BINARIES OUT, where BINARIES holds truthmark-TARGET/truthmark
import { execFileSync } from "node:child_process";
import fs from "node:fs";
import { tmpdir } from "node:os";
import path from "node:path";

const TARGETS = [
  { target: "aarch64-apple-darwin", os: "darwin", cpu: "arm64" },
  { target: "aarch64-unknown-linux-gnu", os: "linux", cpu: "arm64" },
  { target: "x86_64-apple-darwin", os: "darwin", cpu: "x64" },
  { target: "x86_64-pc-windows-msvc", os: "win32", cpu: "x64" },
  { target: "x86_64-unknown-linux-gnu", os: "linux", cpu: "x64" },
];

const project = path.join(import.meta.dirname, "..");
const [binaries, out] = process.argv.slice(2).map((folder) => path.resolve(folder));
if (!binaries || !out) throw new Error("usage: pack.js BINARIES OUT");

/** @type {(manifest: string, key: string) => string | undefined} */
const cargoField = (manifest, key) =>
  fs.readFileSync(path.join(project, manifest), "utf8").match(`\n${key} = "(.+)"`)?.[1];
const version = cargoField("Cargo.toml", "version");

/**
 * @param {object} manifest
 * @param {string} program The one file that is to be run.
 * @param {string[]} documents
 */
function pack(manifest, program, documents) {
  const folder = fs.mkdtempSync(path.join(tmpdir(), "truthmark-"));
  try {
    for (const file of [program, ...documents.map((name) => path.join(project, name))]) {
      fs.copyFileSync(file, path.join(folder, path.basename(file)));
    }
    fs.chmodSync(path.join(folder, path.basename(program)), 0o755);
    const whole = { ...manifest, version, license: "MIT" };
    fs.writeFileSync(path.join(folder, "package.json"), JSON.stringify(whole, null, 2));
    execFileSync("npm", ["pack", "--silent", "--pack-destination", out], { cwd: folder });
  } finally {
    fs.rmSync(folder, { recursive: true });
  }
}

fs.mkdirSync(out, { recursive: true });
/** @type {Record<string, string | undefined>} */
const optionalDependencies = {};
for (const { target, os, cpu } of TARGETS) {
  const file = os === "win32" ? "truthmark.exe" : "truthmark";
  const binary = path.join(binaries, `truthmark-${target}`, file);
  if (!fs.existsSync(binary)) continue;
  const name = `truthmark-${os}-${cpu}`;
  const libc = os === "linux" ? ["glibc"] : undefined;
  const description = `The truthmark binary for ${target}`;
  pack({ name, description, os: [os], cpu: [cpu], libc, preferUnplugged: true }, binary, [
    "LICENSE",
  ]);
  optionalDependencies[name] = version;
}
if (Object.keys(optionalDependencies).length === 0) throw new Error(`no binary in ${binaries}`);

const launcher = {
  name: "truthmark",
  description: cargoField("crates/truthmark/Cargo.toml", "description"),
  type: "module",
  bin: { truthmark: "launcher.js" },
  engines: { node: ">=18" },
  optionalDependencies,
};
pack(launcher, path.join(import.meta.dirname, "launcher.js"), ["LICENSE", "README.md"]);
