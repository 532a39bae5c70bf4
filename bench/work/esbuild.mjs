// Has esbuild bundle and minify its own JavaScript with some TypeScript and JSX: node esbuild.mjs PACKAGE
import { execFileSync } from "node:child_process";
import { writeFileSync } from "node:fs";
import { join } from "node:path";

const home = process.argv[2];
writeFileSync(
  join(home, "entry.tsx"),
  `import { build, type Message } from "./esm/browser.js";
   import manifest from "./package.json";
   import "./wasm_exec.js";
   enum Severity { Note = 1, Warning = Note << 1, Error = "error".length }
   export class Report<T extends Message> {
     static #count = 0;
     constructor(private readonly messages: T[] = []) { Report.#count ||= 2 ** 10; }
     async *rows() {
       for await (const { text, ...rest } of this.messages) yield <li {...rest}>{text ?? Severity.Warning}</li>;
     }
   }
   build({ banner: { js: \`// \${manifest?.name} é\` } });`,
);
for (const flags of [
  ["--format=esm", "--minify", "--sourcemap=inline"],
  ["--format=iife", "--target=es2016", "--keep-names"],
]) {
  const command = ["bin/esbuild", "entry.tsx", "--bundle", ...flags];
  process.stdout.write(execFileSync(process.execPath, command, { cwd: home, maxBuffer: Infinity }));
}
