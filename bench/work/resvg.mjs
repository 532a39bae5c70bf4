// Has resvg render a picture with curves, gradients, masks, filters and an image, as PNG: node resvg.mjs PACKAGE
import { readFileSync } from "node:fs";
import { join } from "node:path";

const home = process.argv[2];
const { initWasm, Resvg } = await import(join(home, "index.mjs"));
await initWasm(readFileSync(join(home, "index_bg.wasm")));

const petal = (n) => `
  <path d="M0 0 C40 -${20 + n} 90 -30 ${100 + n} 0 Q60 ${n} 30 20 A25 15 ${n} 0 1 0 0z" class="petal"
        transform="translate(200 200) rotate(${n * 9}) skewX(${n % 20})" fill="url(#${n % 2 ? "line" : "ring"})"/>`;

const picture = (extra) => `<svg xmlns="http://www.w3.org/2000/svg" width="400" height="400">
  <style>.petal { stroke: hsl(200, 60%, 30%); stroke-dasharray: 7 2; stroke-linejoin: round; opacity: .7 }</style>
  <linearGradient id="line"><stop stop-color="gold"/><stop offset="1" stop-color="#c0f"/></linearGradient>
  <radialGradient id="ring" r=".3" spreadMethod="reflect"><stop/><stop offset="1" stop-color="aqua"/></radialGradient>
  <pattern id="dots" width="9" height="9" patternUnits="userSpaceOnUse"><circle cx="4" cy="4" r="3"/></pattern>
  <clipPath id="clip"><ellipse cx="200" cy="200" rx="150" ry="120"/></clipPath>
  <mask id="mask"><rect width="400" height="400" rx="60" fill="url(#line)"/></mask>
  <filter id="rough">
    <feTurbulence baseFrequency=".04" numOctaves="2"/><feDisplacementMap in="SourceGraphic" scale="12"/>
    <feGaussianBlur stdDeviation="1.5"/><feColorMatrix type="hueRotate" values="40"/><feDropShadow dx="4"/>
  </filter>
  <rect width="400" height="400" fill="url(#dots)" mask="url(#mask)"/>
  <g clip-path="url(#clip)" filter="url(#rough)">${Array.from({ length: 40 }, (_, n) => petal(n)).join("")}</g>
  ${extra}</svg>`;

const render = (svg, width) => Buffer.from(new Resvg(svg, { fitTo: { mode: "width", value: width } }).render().asPng());

const small = `data:image/png;base64,${render(picture(""), 100).toString("base64")}`;
process.stdout.write(render(picture(`<image href="${small}" width="130" height="130" transform="rotate(8)"/>`), 600));
