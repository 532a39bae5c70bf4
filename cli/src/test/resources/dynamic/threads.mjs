// Instantiates a library once for each of some threads, which take turns: node threads.mjs LIBRARY THREADS
//
// Prints what bump() returns in two rounds. With one thread the memory is not shared.
import { readFileSync } from "node:fs";

const module = new WebAssembly.Module(readFileSync(process.argv[2]));
const count = Number(process.argv[3]);
const memory = new WebAssembly.Memory({ initial: 1, maximum: 2, shared: count > 1 });
const word = (value, mutable) => new WebAssembly.Global({ value: "i32", mutable }, value);
const base = 4096;

// In the list of exports with flags: the length of a name, the name, and 0x100.
const needs = Buffer.from(WebAssembly.Module.customSections(module, "dylink.0")[0]);
if (count > 1 && !needs.includes("\x07visible\x80\x02", "latin1")) throw new Error("visible is not marked");

const threads = Array.from({ length: count }, (_, thread) => {
  const offsets = { shared: word(0, true), visible: word(0, true) };
  const env = {
    memory,
    __indirect_function_table: new WebAssembly.Table({ initial: 0, element: "anyfunc" }),
    __stack_pointer: word(base, true),
    __memory_base: word(base, false),
    __table_base: word(0, false),
  };
  const { exports } = new WebAssembly.Instance(module, { env, "GOT.mem": offsets });
  const threadBase = count > 1 ? 8192 * (thread + 1) : base;
  offsets.shared.value = base + exports.shared.value;
  offsets.visible.value = threadBase + exports.visible.value;
  if (thread === 0) exports.__wasm_apply_data_relocs?.();
  exports.__wasm_init_tls?.(threadBase);
  console.log(exports.bump());
  return exports;
});
threads.forEach((exports) => console.log(exports.bump()));
