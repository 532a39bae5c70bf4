// A dynamic loader after DynamicLinking.md: node load.mjs EXECUTABLE
//
// Prints each module's imports and exports on a line, and then what the executable's run() returns.
import { readFileSync } from "node:fs";
import { dirname, join } from "node:path";

let memory = new WebAssembly.Memory({ initial: 4 });
let table = new WebAssembly.Table({ initial: 3, element: "anyfunc" });
const word = (value, mutable) => new WebAssembly.Global({ value: "i32", mutable }, value);
let stackPointer = word(65536, true);
const definitions = new Map();
const addresses = new Map();
const optional = new Set();
const instances = [];
let free = 65536 + 1;

function needs(module) {
  const bytes = [...new Uint8Array(WebAssembly.Module.customSections(module, "dylink.0")[0])];
  const number = (byte = bytes.shift()) => (byte < 128 ? byte : byte - 128 + 128 * number());
  const name = () => String.fromCharCode(...bytes.splice(0, number()));
  const list = (entry) => Array.from({ length: number() }, entry);
  const found = { libraries: [], optional: [], path: [] };
  while (bytes.length > 0) {
    const [id] = [number(), number()];
    if (id === 1) [found.size, found.alignment, found.slots] = [number(), 2 ** number(), number(), number()];
    else if (id === 2) found.libraries = list(name);
    else if (id === 4) found.optional = list(() => [name(), name(), number()][1]);
    else if (id === 5) found.path = list(name);
    else throw new Error(`unexpected subsection ${id}`);
  }
  return found;
}

const lookUp = (get) => new Proxy({}, { get: (_, name) => get(name) });
const offsets = lookUp((name) => addresses.get(name) ?? addresses.set(name, word(0, true)).get(name));

// The executable comes first, so its definitions win.
function load(path) {
  const module = new WebAssembly.Module(readFileSync(path));
  const need = needs(module);
  const items = [
    ...WebAssembly.Module.imports(module).map(({ module, name }) => `${module}.${name}`),
    ...WebAssembly.Module.exports(module).map(({ name }) => name),
  ];
  console.log(...items.sort(), "needs", need.libraries, "optional", need.optional.sort(), "path", need.path);
  need.optional.forEach((name) => optional.add(name));
  const isFixed = !items.includes("env.__memory_base");
  const base = isFixed ? 0 : Math.ceil(free / need.alignment) * need.alignment;
  free = base + need.size + 1;
  const own = {
    memory,
    __indirect_function_table: table,
    __stack_pointer: stackPointer,
    __memory_base: word(base, false),
    __table_base: word(table.grow(need.slots), false),
  };
  const env = lookUp((name) => own[name] ?? ((...values) => definitions.get(name)(...values)));
  const { exports } = new WebAssembly.Instance(module, { env, "GOT.mem": offsets, "GOT.func": offsets });
  if (isFixed) {
    ({ memory, __indirect_function_table: table, __stack_pointer: stackPointer } = exports);
    free = memory.grow(1) * 65536;
  }
  for (const [name, value] of Object.entries(exports)) {
    if (!definitions.has(name)) definitions.set(name, typeof value === "function" ? value : base + value.value);
  }
  instances.unshift(exports);
  need.libraries.forEach((library) => load(join(dirname(path), library)));
}

function slotOf(callee) {
  for (let slot = 0; slot < table.length; slot++) if (table.get(slot) === callee) return slot;
  return table.grow(1, callee);
}

load(process.argv[2]);
for (const [name, address] of addresses) {
  const value = definitions.get(name);
  if (value === undefined && !optional.has(name)) throw new Error(`${name} is undefined`);
  address.value = typeof value === "function" ? slotOf(value) : (value ?? 0);
}
instances.forEach((exports) => exports.__wasm_apply_data_relocs?.());
instances.forEach((exports) => exports.__wasm_call_ctors?.());
console.log(definitions.get("run")());
