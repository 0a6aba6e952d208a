// Puts the scripts, the styles, the library and the API list in one file. `web/build` runs it.

import { createHash } from "node:crypto";
import { mkdirSync, readdirSync, readFileSync, statSync, writeFileSync } from "node:fs";
import { gzipSync } from "node:zlib";
import { buildSync } from "esbuild";
import { initSync, Session } from "./generated/udonasm_web";

const LARGEST = 8_000_000;
const OUTPUT = "dist/udonasm.html";
const ICON =
  "<svg xmlns='http://www.w3.org/2000/svg' viewBox='0 0 16 16'><rect width='16' height='16' rx='3' " +
  "fill='%230a5cc2'/><path d='M5 4v5a3 3 0 0 0 6 0V4' fill='none' stroke='white' stroke-width='2'/></svg>";

const text = (path: string) => readFileSync(path, "utf8");

function bundle(entry: string, constants: Record<string, unknown> = {}): string[] {
  const define = Object.entries(constants).map(([name, value]) => [name, JSON.stringify(value)]);
  const { outputFiles } = buildSync({
    entryPoints: [entry],
    bundle: true,
    minify: true,
    write: false,
    outdir: "dist",
    target: "es2023",
    define: Object.fromEntries(define),
  });
  return outputFiles.map((file) => file.text);
}

/** The files of `sample`, and the lamp of the examples before and after its fix. */
function sample(): Record<string, string> {
  const files: Record<string, string> = {
    "output_log.txt": text("../examples/lamp/output_log.txt"),
  };
  const paths = readdirSync("sample", { recursive: true, encoding: "utf8" }).sort();
  for (const [top, lamp] of [
    ["Sample", "before"],
    ["Sample, fixed", "after"],
  ]) {
    for (const path of paths.filter((it) => statSync(`sample/${it}`).isFile())) {
      files[`${top}/${path.replaceAll("\\", "/")}`] = text(`sample/${path}`);
    }
    files[`${top}/Assets/Lamp.asset`] = text(`../examples/lamp/${lamp}.asset`);
  }
  return files;
}

const starters = {
  empty: ".include std\n\n.data_start\n\n.data_end\n\n.code_start\n\n.code_end\n",
  ...Object.fromEntries(
    ["hello", "fizzbuzz", "score", "toggle", "door"].map((it) => [
      it,
      text(`../examples/${it}.uasm`),
    ]),
  ),
};
const [script = "", style = ""] = bundle("src/main.tsx", {
  VERSION: /^version = "(.*)"/m.exec(text("../Cargo.toml"))?.[1],
  WORKER: bundle("src/worker/main.ts")[0],
  SAMPLE: sample(),
  STARTERS: starters,
});
const policy = [
  "default-src 'none'",
  "connect-src 'none'",
  `script-src 'sha256-${createHash("sha256").update(script).digest("base64")}' 'wasm-unsafe-eval'`,
  "style-src 'unsafe-inline'",
  "img-src data:",
  "worker-src blob:",
  "frame-src blob:",
  "base-uri 'none'",
  "form-action 'none'",
];
const library = readFileSync("generated/udonasm_web_bg.wasm");
const data = (id: string, bytes: Uint8Array) =>
  `<script id="${id}" type="application/octet-stream">${Buffer.from(bytes).toString("base64")}</script>`;

/** In the form that `udonasm api install` keeps, which is far quicker to read. */
function packed(path: string): Uint8Array {
  initSync({ module: library });
  try {
    return Session.packApi(readFileSync(path));
  } catch (error) {
    console.error(`${path}: ${error}`);
    process.exit(2);
  }
}

const api = process.env.UDONASM_API;
const page = `<!DOCTYPE html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="${policy.join("; ")}">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>udonasm</title>
<link rel="icon" href="data:image/svg+xml,${ICON}">
<style>${style}</style>
</head>
<body>
<noscript>This page needs JavaScript. It runs on your machine, and sends nothing anywhere.</noscript>
${data("library", gzipSync(library, { level: 9 }))}
${api ? data("api", gzipSync(packed(api), { level: 9 })) : ""}
<script>${script}</script>
</body>
</html>
`;
const size = Buffer.byteLength(page);
if (size > LARGEST) throw new Error(`the page has ${size} bytes, and may have ${LARGEST}`);
mkdirSync("dist", { recursive: true });
writeFileSync(OUTPUT, page);
console.log(
  `web/${OUTPUT}: ${(size / 1e6).toFixed(1)} MB, ${api ? "with" : "without"} an API list`,
);
