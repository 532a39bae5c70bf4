// Runs a WASI preview 1 command under Node.js (V8): node wasi-run.mjs APP.wasm [ARGUMENT...]
import { readFileSync } from "node:fs";

// Importing WASI warns that it is experimental, so the import waits until nothing listens.
process.removeAllListeners("warning");
const { WASI } = await import("node:wasi");

const args = process.argv.slice(2);
const wasi = new WASI({ version: "preview1", args, returnOnExit: true });
const { instance } = await WebAssembly.instantiate(readFileSync(args[0]), { wasi_snapshot_preview1: wasi.wasiImport });
process.exitCode = wasi.start(instance);
