// Runs modules for the class Engine. Each line of input is "HOST PATH", and is answered by one line: all that can be
// seen of the run, with tabs for line ends.
import { readFileSync } from "node:fs";
import { createInterface } from "node:readline";
import { crc32 } from "node:zlib";
import { runScript } from "./spec-script.mjs";

const { Exception, Global, Instance, Memory, Module, RuntimeError, Table, Tag } = WebAssembly;
Error.stackTraceLimit = 0;

// V8 has more messages than there are causes. A call through a pruned slot finds null in place of the wrong type.
const SAME_CAUSE = [
  [/null function|signature mismatch/, "bad indirect call"],
  [/(divide|remainder) by zero/, "division by zero"],
  [/data segment/, "data segment out of bounds"],
  // A cast that only null can fail may become a null check.
  [/null pointer|illegal cast/, "bad reference"],
];

// The tags that the host knows in this run, with their names, and the module's objects in the order of their arrival.
const tags = new Map();
const objects = new Map();

function describeException(exception) {
  const [tag, name] = [...tags].find(([known]) => exception.is(known)) ?? [];
  if (!tag) return "exception";
  const payload = [];
  try {
    for (;;) payload.push(exception.getArg(tag, payload.length));
  } catch (end) {
    // Nothing else tells how many values a tag has.
    if (!(end instanceof RangeError)) throw end;
  }
  return `exception ${name}(${text(payload)})`;
}

function describe(fault) {
  if (fault instanceof Exception) return describeException(fault);
  if (!(fault instanceof RuntimeError)) return String(fault);
  return `trap: ${SAME_CAUSE.find(([pattern]) => pattern.test(fault.message))?.[1] ?? fault.message}`;
}

/** Runs a WASI command that only prints. */
function runCommand(module) {
  let output = "";
  const view = () => new DataView(exports.memory.buffer);
  const answer = (...places) => {
    for (const [place, value] of places) view().setUint32(place, value, true);
    return 0;
  };
  const wasi = {
    args_sizes_get: (count, size) => answer([count, 1], [size, 1]),
    args_get: (pointers, text) => (view().setUint8(text, 0), answer([pointers, text])),
    environ_sizes_get: (count, size) => answer([count, 0], [size, 0]),
    fd_write(_descriptor, vectors, count, written) {
      const before = output.length;
      for (let at = vectors; at < vectors + 8 * count; at += 8) {
        const [start, length] = [view().getUint32(at, true), view().getUint32(at + 4, true)];
        output += Buffer.from(exports.memory.buffer, start, length).toString("latin1");
      }
      return answer([written, output.length - before]);
    },
    proc_exit(status) {
      throw `exit status ${status}`;
    },
  };
  const NOT_SUPPORTED = 58;
  const imports = new Proxy(wasi, { get: (known, name) => known[name] ?? (() => NOT_SUPPORTED) });
  const { exports } = new Instance(module, { wasi_snapshot_preview1: imports });
  try {
    exports._start();
  } catch (fault) {
    output += describe(fault);
  }
  return output;
}

// Strings, since they convert to every type of number, 64-bit integers included.
const ARGUMENTS = ["0", "1", "2", "3", "-1", "4", "7", "8", "5", "-2", "16", "31", "32", "127", "128", "255", "256"]
  .concat(["65535", "2147483647", "-2147483648", "4294967296", "-9223372036854775808", "1234567891", "-77"]);
const ROUNDS = 4;
const MOST_REENTRIES = 3;
const BUSY_BYTES = 320;
const POINTED_BYTES = 16;

/** A number that is no small integer or NaN shows its bits as a double, which NativeExports can spell alike. */
function text(value) {
  if (Array.isArray(value)) return value.map(text).join();
  if (typeof value === "function") return "function";
  if (typeof value === "object" && value !== null) {
    if (!objects.has(value)) objects.set(value, objects.size);
    return `object ${objects.get(value)}`;
  }
  if (Object.is(value, -0)) return "-0";
  if (typeof value !== "number" || Number.isSafeInteger(value) || Number.isNaN(value)) return String(value);
  return `0x${new BigUint64Array(Float64Array.of(value).buffer)[0].toString(16)}`;
}

/**
 * Calls each export several times. The imports are those that the generator's class Plan describes. The class
 * NativeExports does the same to native code, choice for choice.
 */
function runExports(module, isLinked = false) {
  const lines = ["valid"];
  const [tag, otherTag] = [new Tag({ parameters: ["i32"] }), new Tag({ parameters: ["i32"] })];
  tags.set(tag, "tag").set(otherTag, "otherTag");
  // Choices depend on the calls so far and on nothing else, so that both runs of a module make the same.
  let chance = 1;
  const below = (bound) => ((chance = (Math.imul(chance, 1103515245) + 12345) | 0) >>> 8) % bound;

  // What the host can see. It keeps the state that it supplies, even if the module no longer imports it.
  const visible = { memories: [], tables: [], globals: [], functions: [] };
  const supplied = {
    memory0() {
      const memory = new Memory({ initial: 1, maximum: 3 });
      new Uint8Array(memory.buffer).fill(0xa5, 0, BUSY_BYTES);
      return memory;
    },
    table0: () => new Table({ element: "anyfunc", initial: 8, maximum: 16 }),
    global0: () => new Global({ value: "i32" }, 2),
    global1: () => new Global({ value: "i32", mutable: true }, 9),
  };
  const see = (thing) => {
    if (thing instanceof Memory && !isLinked) visible.memories.push(thing);
    if (thing instanceof Table) visible.tables.push(thing);
    if (thing instanceof Global) visible.globals.push(thing);
    return thing;
  };
  const state = (length) =>
    visible.memories.map(({ buffer }) => crc32(new Uint8Array(buffer, 0, length)).toString(16)).join() +
    ` [${text(visible.globals.map((global) => global.value))}]`;

  function call(name, callee, isNested = false) {
    const values = Array.from({ length: callee.length }, () => ARGUMENTS[below(below(2) ? 6 : ARGUMENTS.length)]);
    let result;
    try {
      result = text(callee(...values));
    } catch (fault) {
      // A linked program cannot go on with the frames that a trap left open. Exceptions pass through the host.
      if (isNested && (isLinked || fault instanceof Exception)) throw fault;
      result = describe(fault);
    }
    lines.push(`${name}(${values}) => ${result}; ${state(BUSY_BYTES)}`);
  }

  let reentries = 0;
  const log = (name, value) => lines.push(`${name} ${value}; ${state(BUSY_BYTES)}`);
  const kept = [null, "the host's own", 7];
  const host = {
    tag,
    sameTag: tag,
    otherTag,
    throwTagged(value) {
      log("throwTagged", value);
      if (value & 1) throw new Exception(value & 2 ? otherTag : tag, [value]);
    },
    exchange(reference) {
      log("exchange", text(reference));
      kept.push(reference);
      return below(2) ? reference : kept[below(kept.length)];
    },
    log32: (value) => void log("log32", value),
    log64: (value) => void log("log64", value),
    raise(value) {
      log("raise", value);
      if (value & 1) throw "the host's exception";
    },
    meddle(value) {
      const pointed = isLinked && Buffer.from(exports.memory.buffer, value, POINTED_BYTES);
      log("meddle", isLinked ? pointed.toString("hex") : value);
      if (isLinked) pointed.fill(below(256), below(8), below(POINTED_BYTES + 1));
      for (const { buffer } of visible.memories) new Uint8Array(buffer, below(24), 8).fill(below(256));
      for (const table of visible.tables) table.set(below(8), table.get(below(8)));
      for (const global of visible.globals) {
        try {
          global.value = ARGUMENTS[below(ARGUMENTS.length)];
        } catch {
          // It is immutable, which nothing else tells.
        }
      }
      if (reentries++ < MOST_REENTRIES && visible.functions.length > 0) {
        call(...visible.functions[below(visible.functions.length)], true);
      }
      return below(4);
    },
  };
  const wanted = Module.customSections(module, "host").flatMap((names) => Buffer.from(names).toString().split(" "));
  for (const name of wanted.filter(Boolean)) host[name] = see(supplied[name]());

  let exports = {};
  try {
    ({ exports } = new Instance(module, { host }));
  } catch (fault) {
    lines.push(`not instantiated: ${describe(fault).replace(/WebAssembly.Instance\(\): /, "")}`);
  }
  for (const name of Object.keys(exports).sort()) {
    if (exports[name] instanceof Tag) tags.set(exports[name], name);
    if (typeof see(exports[name]) === "function" && name !== "reset") visible.functions.push([name, exports[name]]);
  }
  const callAfresh = (name, callee) => {
    exports.reset?.();
    reentries = 0;
    call(name, callee);
  };
  for (let round = 0; round < ROUNDS; round++) {
    for (const [name, callee] of visible.functions) callAfresh(name, callee);
  }
  for (const table of visible.tables) {
    for (let slot = 0; slot < table.length; slot++) {
      if (table.get(slot)) callAfresh(`slot ${slot}`, table.get(slot));
    }
  }
  lines.push(`at the end: ${state(undefined)}`);
  return lines.join("\n");
}

const HOSTS = { COMMAND: runCommand, EXPORTS: runExports, LINKED: (module) => runExports(module, true) };
for await (const request of createInterface({ input: process.stdin })) {
  const [, host, path] = request.match(/(\S+) (.*)/);
  let run;
  tags.clear();
  objects.clear();
  try {
    run = host === "SCRIPT" ? runScript(path) : HOSTS[host](new Module(readFileSync(path)));
  } catch (fault) {
    run = describe(fault);
  }
  process.stdout.write(`${run.replace(/[\n\r]/g, "\t")}\n`);
}
