// Has Ruby run ruby.rb: node ruby.mjs PACKAGE
import { readFileSync } from "node:fs";
import { createRequire } from "node:module";
import { join } from "node:path";

const home = process.argv[2];
// The package's loader for Node only forwards to another package; this one is complete.
const { DefaultRubyVM } = createRequire(import.meta.url)(join(home, "dist/browser.umd.js"));
const { vm } = await DefaultRubyVM(new WebAssembly.Module(readFileSync(join(home, "dist/ruby.wasm"))));
console.log(vm.eval(readFileSync(new URL("ruby.rb", import.meta.url), "utf8")).toString());
