// node traps.mjs MODULE [MAP]
//
// Calls run(0), run(1) and so on until one returns, and prints a line for each trap: the offsets of its frames in the
// file, innermost first, or with a source map what that says of each.
import { readFileSync } from "node:fs";
import { SourceMap } from "node:module";

const [module, mapFile] = process.argv.slice(2);
const { instance } = await WebAssembly.instantiate(readFileSync(module));
const map = mapFile && new SourceMap(JSON.parse(readFileSync(mapFile, "utf8")));

function describe(offset) {
  const { originalSource, originalLine, originalColumn } = map.findEntry(0, offset);
  return originalSource ? `${originalSource}:${originalLine + 1}:${originalColumn + 1}` : "??:0:0";
}

for (let way = 0; ; way++) {
  try {
    instance.exports.run(way);
    break;
  } catch (trap) {
    const offsets = [...trap.stack.matchAll(/wasm-function\[\d+\]:(0x\w+)/g)].map((match) => Number(match[1]));
    console.log((map ? offsets.map(describe) : offsets).join(" "));
  }
}
