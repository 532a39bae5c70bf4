// Runs a build of the workload through TeaVM's runtime, which lies beside this file: node run.mjs MODULE [SCALE]
import { readFileSync } from "node:fs";
import "./classes.wasm-runtime.js";

const [module, ...scale] = process.argv.slice(2);
const { exports } = await TeaVM.wasmGC.load(readFileSync(module));
exports.main(scale);
