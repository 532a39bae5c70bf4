// Has Lightning CSS minify a style sheet, for new browsers and for old: node lightningcss.mjs PACKAGE
import { join } from "node:path";

const { transform } = await import(join(process.argv[2], "wasm-node.mjs"));

const card = (n) => `
  @media (${300 + n}px <= width < ${40 + n}em) and (prefers-color-scheme: dark) {
    .card-${n}:is(.wide, [data-rank="${n}" i]) > a:not(:hover, :nth-child(2n + ${n % 5}))::before {
      color: color-mix(in oklab, hsl(${n * 7} 60% 40%), lch(70% 45 ${n}) ${n % 100}%);
      background: linear-gradient(${n}deg, #ff0000 0%, rgb(0 ${n} 255 / 0.5) 100%), url("é${n}.png");
      margin: ${n}px 0px ${n}px 0px;
      inset-inline-start: calc(2 * (${n}px + 1in) - 10% / 4);
      transform: translate(${n}px, 0) rotate(${n / 8}turn) scale(1, 1);
      transition: opacity ${n * 50}ms cubic-bezier(0.25, 0.1, 0.25, 1);
      font: italic bold 12.0px/1.50 "Helvetica Neue", system-ui;
      grid-template: "a b" ${n}fr "c c" minmax(1em, auto) / repeat(2, 1fr);
      user-select: none;
    }
  }
  .list-${n} { animation: fade-${n} 1s; & > li { border: 1px solid; border-color: hwb(${n} 10% 20%) } }
  @keyframes fade-${n} { from { opacity: 0.0 } 100% { opacity: ${n / 200} } }`;

const code = Buffer.from(Array.from({ length: 200 }, (_, n) => card(n)).join(""));
for (const options of [
  { minify: true, sourceMap: true },
  { minify: true, targets: { safari: 11 << 16, firefox: 60 << 16 } },
  { cssModules: true },
]) {
  const result = transform({ filename: "cards.css", code, ...options });
  console.log(`${Buffer.from(result.code)}\n${Buffer.from(result.map ?? "")}`);
}
try {
  transform({ filename: "bad.css", code: Buffer.from("a { color: red } ..b {}") });
} catch (refusal) {
  console.log(refusal.message, refusal.loc);
}
