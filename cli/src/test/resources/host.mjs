// Runs a linked module for LinkerTest: node host.mjs MODULE IMPORTS [EXPRESSION...]
//
// Prints the module's imports and exports on one line. Then, given expressions, prints the value of each, or "trap";
// given none, runs the module as a WASI command. IMPORTS is JavaScript for what to import beside WASI.
import { readFileSync, writeSync } from "node:fs";

process.removeAllListeners("warning");
const { WASI } = await import("node:wasi");

const print = (line) => writeSync(1, `${line}\n`);
const [path, importsSource, ...expressions] = process.argv.slice(2);
const module = new WebAssembly.Module(readFileSync(path));
print(
  [
    ...WebAssembly.Module.imports(module).map(({ kind, module, name }) => `import ${kind} ${module}.${name}`),
    ...WebAssembly.Module.exports(module).map(({ kind, name }) => `export ${kind} ${name}`),
  ]
    .sort()
    .join(", "),
);

const wasi = new WASI({ version: "preview1", returnOnExit: true });
const imports = { wasi_snapshot_preview1: wasi.wasiImport, ...new Function(`return ${importsSource}`)() };
const instantiate = () => new WebAssembly.Instance(module, imports).exports;
const exports = instantiate();

// What expressions may use beside the exports.
const bytes = () => new Uint8Array((exports.memory ?? imports.env.memory).buffer);
const text = (at) => String.fromCharCode(...bytes().subarray(Number(at), bytes().indexOf(0, Number(at))));
const section = (name) =>
  WebAssembly.Module.customSections(module, name).map((content) => Buffer.from(content).toString("latin1"));
const scope = { ...exports, exports, imports, instantiate, bytes, text, section };

if (expressions.length === 0) {
  process.exitCode = wasi.start({ exports });
} else if (exports._initialize) {
  wasi.initialize({ exports });
}
for (const expression of expressions) {
  try {
    print(new Function("scope", `with (scope) return ${expression}`)(scope));
  } catch (fault) {
    if (!(fault instanceof WebAssembly.RuntimeError)) throw fault;
    print("trap");
  }
}
