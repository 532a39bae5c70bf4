// Runs modules for the class WasiHost. Each line of input is JSON for [[MODULE, OUTPUT, ERRORS], OPTIONS], where the
// first three are paths, and is answered by the exit status.
import { closeSync, openSync, readFileSync, writeSync } from "node:fs";
import { createInterface } from "node:readline";
import { inspect } from "node:util";
import { WASI } from "node:wasi";

const { Instance, Module, RuntimeError } = WebAssembly;

const itemsOf = (module) =>
  [
    ...Module.imports(module).map(({ kind, module, name }) => `import ${kind} ${module}.${name}`),
    ...Module.exports(module).map(({ kind, name }) => `export ${kind} ${name}`),
  ].sort();

function run(module, streams, { args = [], listsItems = false, imports: importsSource = "{}", expressions = [] }) {
  const print = (line) => writeSync(streams.stdout, `${line}\n`);
  if (listsItems) print(itemsOf(module).join(", "));

  const wasi = new WASI({ version: "preview1", args, returnOnExit: true, ...streams });
  const imports = { wasi_snapshot_preview1: wasi.wasiImport, ...new Function(`return ${importsSource}`)() };
  const instantiate = () => new Instance(module, imports).exports;
  const exports = instantiate();
  if (expressions.length === 0) return wasi.start({ exports });

  // What expressions may use beside the exports.
  const bytes = () => new Uint8Array((exports.memory ?? imports.env.memory).buffer);
  const text = (at) => String.fromCharCode(...bytes().subarray(Number(at), bytes().indexOf(0, Number(at))));
  const section = (name) => Module.customSections(module, name).map((bytes) => Buffer.from(bytes).toString("latin1"));
  const scope = { ...exports, exports, imports, instantiate, bytes, text, section };

  if (exports._initialize) wasi.initialize({ exports });
  for (const expression of expressions) {
    try {
      print(new Function("scope", `with (scope) return ${expression}`)(scope));
    } catch (fault) {
      if (!(fault instanceof RuntimeError)) throw fault;
      print("trap");
    }
  }
  return 0;
}

for await (const request of createInterface({ input: process.stdin })) {
  const [[path, output, errors], options] = JSON.parse(request);
  const streams = { stdin: openSync("/dev/null"), stdout: openSync(output, "a"), stderr: openSync(errors, "a") };
  let status = 1;
  try {
    status = run(new Module(readFileSync(path)), streams, options);
  } catch (fault) {
    writeSync(streams.stderr, `${inspect(fault)}\n`);
  }
  Object.values(streams).forEach((descriptor) => closeSync(descriptor));
  process.stdout.write(`${status}\n`);
}
