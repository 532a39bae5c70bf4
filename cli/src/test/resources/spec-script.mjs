// Runs a script of the specification's, in the form of wabt's wast2json. JavaScript cannot pass vectors or exceptions,
// so commands with those are skipped, and it loses the bits of a NaN, so any NaN matches any other.
import { readFileSync } from "node:fs";
import { dirname, join } from "node:path";

const { Exception, Global, Instance, LinkError, Memory, Module, RuntimeError, Table } = WebAssembly;
const IMPASSABLE = ["v128", "exnref", "noexnref"];

function spectest() {
  const prints = ["", "_i32", "_i64", "_f32", "_f64", "_i32_f32", "_f64_f64"].map((type) => [`print${type}`, () => {}]);
  return {
    ...Object.fromEntries(prints),
    global_i32: new Global({ value: "i32" }, 666),
    global_i64: new Global({ value: "i64" }, 666n),
    global_f32: new Global({ value: "f32" }, 666.6),
    global_f64: new Global({ value: "f64" }, 666.6),
    table: new Table({ element: "anyfunc", initial: 10, maximum: 20 }),
    table64: new Table({ element: "anyfunc", address: "i64", initial: 10n, maximum: 20n }),
    memory: new Memory({ initial: 1, maximum: 2 }),
    shared_memory: new Memory({ initial: 1, maximum: 2, shared: true }),
  };
}

/** A value of the script's as JavaScript has it. The host's references are strings, which are equal by their numbers. */
function convert({ type, value }) {
  if (value.startsWith("nan:")) return NaN;
  if (type === "i32") return Number(value) | 0;
  if (type === "i64") return BigInt.asIntN(64, BigInt(value));
  if (type === "f32") return new Float32Array(Uint32Array.of(Number(value)).buffer)[0];
  if (type === "f64") return new Float64Array(BigUint64Array.of(BigInt(value)).buffer)[0];
  return value === "null" ? null : `host ${value}`;
}

function matches(expected, actual) {
  if (expected.type === "funcref" && expected.value !== "null") return typeof actual === "function";
  if (expected.value !== "non-null") return Object.is(convert(expected), actual);
  const kind = { i31ref: "number", structref: "object", arrayref: "object" }[expected.type];
  return actual !== null && (kind === undefined || typeof actual === kind);
}

function throws(action, kind) {
  try {
    action();
  } catch (fault) {
    if (fault instanceof kind) return true;
    throw fault;
  }
  return false;
}

/** Gives a line for each command: "passed", "failed" or "skipped", its type, and its place. Validity has its own line. */
export function runScript(path) {
  const registered = { spectest: spectest() };
  const imports = new Proxy(registered, { get: (known, name) => known[name] ?? {} });
  // By name, and the latest under undefined.
  const definitions = new Map();
  const instances = new Map();
  const bytes = (command) => readFileSync(join(dirname(path), command.filename));
  const compile = (command) => new Module(bytes(command));
  const link = (module) => new Instance(module, imports).exports;

  function instantiate(name, make) {
    // If this fails, the commands that follow must not reach an earlier module.
    instances.delete(undefined);
    const exports = link(make());
    return instances.set(name, exports).set(undefined, exports);
  }

  function perform({ type, module, field, args }) {
    const exported = instances.get(module)[field];
    return type === "get" ? exported.value : exported(...args.map(convert));
  }

  function returns({ action, expected, either }) {
    const result = perform(action);
    if (either) return either.some((choice) => matches(choice, result));
    return expected.every((value, index) => matches(value, expected.length === 1 ? result : result[index]));
  }

  const holds = {
    validate: (command) => WebAssembly.validate(bytes(command)),
    module: (command) => instantiate(command.name, () => compile(command)),
    module_definition: (command) => definitions.set(command.name, compile(command)),
    module_instance: (command) => instantiate(command.instance, () => definitions.get(command.module)),
    register: (command) => (registered[command.as] = instances.get(command.name)),
    action: (command) => (perform(command.action), true),
    assert_return: returns,
    assert_trap: (command) => throws(() => perform(command.action), RuntimeError),
    assert_exhaustion: (command) => throws(() => perform(command.action), RangeError),
    assert_exception: (command) => throws(() => perform(command.action), Exception),
    assert_unlinkable: (command) => throws(() => link(compile(command)), LinkError),
    assert_uninstantiable: (command) => throws(() => link(compile(command)), RuntimeError),
  };

  function judge(command, index) {
    const place = `${command.type} at line ${command.line}, command ${index}`;
    const values = [command.action?.args, command.expected, command.either].flatMap((list) => list ?? []);
    if (values.some(({ type }) => IMPASSABLE.includes(type))) return `skipped ${place}`;
    try {
      return `${holds[command.type](command) ? "passed" : "failed"} ${place}`;
    } catch (fault) {
      return `failed ${place}: ${fault instanceof Error ? fault : "an exception"}`;
    }
  }

  return JSON.parse(readFileSync(path, "utf8"))
    .commands.filter(({ type }) => type !== "assert_invalid" && type !== "assert_malformed")
    .flatMap((command) => (command.filename ? [{ ...command, type: "validate" }, command] : [command]))
    .map(judge)
    .join("\n");
}
