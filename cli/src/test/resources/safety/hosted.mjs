// The host of hosted.c: node hosted.mjs APP.wasm
import { readFileSync } from "node:fs";
import { WASI } from "node:wasi";

const wasi = new WASI({ version: "preview1", returnOnExit: true });
const grow = (pages) => wasm.memory.grow(pages) * 65536;
const host = {
  grow,
  grow_and_call: (slot) => wasm.__indirect_function_table.get(slot)(grow(9000) + 8999 * 65536),
  keep() {},
  fail() {
    throw "unwound";
  },
  try_calls() {
    wasm.malloc(20);
    for (let turn = 0; turn < 5000; turn++) {
      const top = wasm.__stack_pointer.value;
      try {
        wasm.descend(20);
      } catch (thrown) {
        if (thrown !== "unwound") throw thrown;
        wasm.__stack_pointer.value = top;
      }
      wasm.use_stack();
    }
  },
};
const { instance } = await WebAssembly.instantiate(readFileSync(process.argv[2]), {
  host,
  wasi_snapshot_preview1: wasi.wasiImport,
});
const wasm = instance.exports;
process.exitCode = wasi.start(instance);
