"""How time and memory grow with generated inputs.

Modules are written as bytes, since the tools that read the text format recurse on nesting.
"""

import re
import sys
from collections.abc import Callable
from pathlib import Path

from .running import SINTER, Command, Cost, cost, run, table

Shape = Callable[[int, Path], Command]  # Writes an input of a size into a folder, and returns Sinter's arguments.

BLOCK, LOOP, IF, ELSE, END, BR_IF = b"\x02\x40", b"\x03\x40", b"\x04\x40", b"\x05", b"\x0b", b"\x0d"
CALL, LOCAL_GET, LOCAL_SET, I32_CONST = b"\x10", b"\x20", b"\x21", b"\x41"
LOAD, STORE, LESS, ADD, MULTIPLY, XOR = b"\x28\x02", b"\x36\x02", b"\x49", b"\x6a", b"\x6c", b"\x73"
TYPES, FUNCTIONS, MEMORIES, EXPORTS, CODE = 1, 3, 5, 7, 10
VARIABLES = 8  # The parameter, and seven locals.

# The letters make way for numbers of the same length, so one compilation serves for all the files of a link.
OBJECT_SOURCE = """
int f_BBBBBB(int), f_CCCCCC(int);
int t_AAAAAA[8] = {1, 2, 3};
const char *n_AAAAAA = "file AAAAAA";
int f_AAAAAA(int x) {
  for (const char *c = n_AAAAAA; *c; c++) t_AAAAAA[x++ & 7] += *c;
  switch (x & 3) {
  case 0: return f_BBBBBB(x / 3) + t_AAAAAA[2];
  case 1: return f_CCCCCC(x - 5) ^ f_BBBBBB(x >> 4);
  default: return t_AAAAAA[x & 7];
  }
}
"""


def leb(number: int) -> bytes:
    """A number that is not negative, in a form that reads the same with a sign and without."""
    return bytes([number]) if number < 64 else bytes([number & 127 | 128]) + leb(number >> 7)


def vector(items: list[bytes]) -> bytes:
    return leb(len(items)) + b"".join(items)


def sized(content: bytes) -> bytes:
    return leb(len(content)) + content


def get(variable: int) -> bytes:
    return LOCAL_GET + leb(variable % VARIABLES)


def condition(number: int) -> bytes:
    return get(number) + LOAD + leb(number % 1000 * 4) + get(number + 3) + LESS


def update(number: int) -> bytes:
    product = get(number + 1) + I32_CONST + leb(2 * number + 3) + MULTIPLY
    return product + get(number + 2) + ADD + LOCAL_SET + leb(number % VARIABLES)


def store(number: int) -> bytes:
    return get(number + 5) + get(number) + STORE + leb(number % 1000 * 4)


def diamond(number: int) -> bytes:
    return condition(number) + IF + update(number) + ELSE + store(number) + END


def optimising(bodies: list[bytes], folder: Path) -> Command:
    """Writes a module of functions from i32 to i32, which exports the first."""
    declarations = vector([leb(VARIABLES - 1) + b"\x7f"])
    # Locals that started as zero would decide most conditions.
    start = b"".join(get(0) + LOAD + leb(4 * variable) + LOCAL_SET + leb(variable) for variable in range(1, VARIABLES))
    result = get(0) + b"".join(get(variable) + XOR for variable in range(1, VARIABLES)) + END
    sections = {
        TYPES: [b"\x60\x01\x7f\x01\x7f"],
        FUNCTIONS: [leb(0)] * len(bodies),
        MEMORIES: [b"\x00\x01"],
        EXPORTS: [sized(b"run") + b"\x00\x00", sized(b"memory") + b"\x02\x00"],
        CODE: [sized(declarations + start + body + result) for body in bodies],
    }
    module = folder / "input.wasm"
    module.write_bytes(b"\0asm\1\0\0\0" + b"".join(leb(id) + sized(vector(items)) for id, items in sections.items()))
    return ["opt", module]


def functions(count: int, folder: Path) -> Command:
    """Each calls the next and one far off, so calls go as deep as there are functions."""

    def call(callee: int, variable: int) -> bytes:
        return get(0) + CALL + leb(callee % count) + LOCAL_SET + leb(variable)

    return optimising([call(i + 1, 1) + diamond(i) + call(7 * i + 3, 2) + diamond(i + 1) for i in range(count)], folder)


def blocks(count: int, folder: Path) -> Command:
    return optimising([b"".join(diamond(number) for number in range(count // 3))], folder)


def nesting(depth: int, folder: Path) -> Command:
    """Blocks, loops and ifs take turns."""

    def opening(level: int) -> bytes:
        return (BLOCK + condition(level) + BR_IF + leb(0), LOOP, condition(level) + IF)[level % 3] + update(level)

    def closing(level: int) -> bytes:
        return store(level) + (condition(level) + BR_IF + leb(0) if level % 3 == 1 else b"") + END

    return optimising([b"".join([*map(opening, range(depth)), *map(closing, reversed(range(depth)))])], folder)


def files(count: int, folder: Path) -> Command:
    compiler: Command = ["clang-19", "--target=wasm32", "-O2", "-c", "-xc", "-", "-o", "-"]
    template = run(compiler, OBJECT_SOURCE.encode()).stdout
    for number in range(count):
        content = template
        for letters, file in ((b"AAAAAA", number), (b"BBBBBB", number + 1), (b"CCCCCC", 7 * number + 3)):
            content = content.replace(letters, b"%06d" % (file % count))
        (folder / f"{number}.o").write_bytes(content)
    (folder / "objects.rsp").write_text("".join(f'"{folder}/{number}.o"\n' for number in range(count)))
    return ["link", "--entry=f_000000", f"@{folder}/objects.rsp"]


def cost_of(shape: Shape, count: int, scratch: Path) -> Cost:
    report = scratch / "statistics.txt"
    taken = cost([SINTER, *shape(count, scratch), "-O2", "--stats", "-o", scratch / "sinter.wasm"], report)
    if not re.search(r"^ *0 +functions too large", report.read_text(), re.MULTILINE):
        print(f"warning: with {count:,} for {shape.__name__}, a function was too large to optimise", file=sys.stderr)
    return taken


# With many more blocks or levels, the larger function would exceed the optimiser's budget.
COUNTS: dict[Shape, int] = {functions: 10_000, blocks: 30_000, nesting: 10_000, files: 5_000}


def scaling(shapes: list[Shape], scratch: Path) -> str:
    """-O2 time and peak memory on generated inputs, and what ten times the input multiplies them by"""
    rows = []
    for shape in shapes:
        least, small, large = (cost_of(shape, count, scratch) for count in (3, COUNTS[shape], 10 * COUNTS[shape]))
        beyond_start = (large.seconds - least.seconds) / (small.seconds - least.seconds)
        times = [small.seconds, large.seconds, large.seconds / small.seconds, beyond_start]
        memory = [f"{small.megabytes:.0f}", f"{large.megabytes:.0f}", f"{large.megabytes / small.megabytes:.1f}"]
        rows.append([shape.__name__, f"{COUNTS[shape]:,}", *(f"{figure:.1f}" for figure in times), *memory])
    return table(["Input", "n", "Seconds", "At 10n", "Ratio", "Less start-up", "Megabytes", "At 10n", "Ratio"], rows)
