"""Where the tools are, and how commands are run, timed and weighed."""

import os
import statistics
import subprocess
import sys
import time
from dataclasses import dataclass
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
SINTER = ROOT / "bin/sinter"
TOOLS = Path(os.environ.get("SINTER_TOOLS", Path.home() / ".cache/sinter"))
CORPUS = TOOLS / "corpus"
PEERS = TOOLS / "peers/bin"
STATE = Path(os.environ.get("SINTER_BUILD_DIR", ROOT / "build")) / "state"  # Names the launcher's JDK and jars.

# wasm-opt learns the features from a section that --strip-all removes.
FEATURES = [
    f"--enable-{name}"
    for name in (
        "bulk-memory",
        "simd",
        "sign-ext",
        "nontrapping-float-to-int",
        "mutable-globals",
        "multivalue",
        "reference-types",
    )
]
LEVELS = ("-O0", "-O1", "-O2", "-O3", "-Os", "-Oz")
SCALE = "10"  # How much work a program does when it is timed.

Command = list[str | Path]
Figures = dict[str, float]


def run(command: Command, given: bytes | None = None) -> subprocess.CompletedProcess[bytes]:
    done = subprocess.run(command, input=given, capture_output=True, check=False)
    if done.returncode:
        sys.exit(f"{done.stderr[-2000:].decode(errors='replace')}\nfailed: {' '.join(map(str, command))}")
    return done


def seconds(commands: list[Command]) -> float:
    start = time.perf_counter()
    for command in commands:
        run(command)
    return time.perf_counter() - start


def time_ratio(ours: list[Command], theirs: list[Command], rounds: int) -> float:
    """The median ratio of back-to-back runs, which meet the same noise; the sides take turns to go first."""
    ratios = []
    for turn in range(rounds):
        first, second = (theirs, ours) if turn % 2 else (ours, theirs)
        ratio = seconds(first) / seconds(second)
        ratios.append(1 / ratio if turn % 2 else ratio)
    return statistics.median(ratios)


@dataclass(frozen=True)
class Cost:
    seconds: float
    megabytes: float  # The most that was resident.


def cost(command: Command, errors: Path | None = None) -> Cost:
    """The command's standard error goes to the file, if one is given."""
    redirections = [(os.POSIX_SPAWN_OPEN, 2, errors, os.O_WRONLY | os.O_CREAT | os.O_TRUNC, 0o666)] if errors else []
    start = time.perf_counter()
    _, status, usage = os.wait4(os.posix_spawn(command[0], tuple(command), os.environ, file_actions=redirections), 0)
    if status:
        sys.exit(f"{errors.read_text() if errors else ''}failed: {' '.join(map(str, command))}")
    return Cost(time.perf_counter() - start, usage.ru_maxrss * 1024 / 1e6)


def is_current(product: Path, source: Path) -> bool:
    return product.exists() and product.stat().st_mtime >= source.stat().st_mtime


def after_newest_wasm_opt(module: Path, flags: list[str], features: list[str] = FEATURES) -> Path:
    """wasm-opt 132 is itself a WebAssembly module and slow, so its results are kept beside their input."""
    result = module.with_name(f"wasm-opt-132{''.join(flags)}.wasm")
    if not is_current(result, module):
        partial = result.with_suffix(".partial")
        run([PEERS / "node", PEERS / "wasm-opt-132", *features, *flags, module, "-o", partial])
        partial.rename(result)
    return result


def wasmer_compile(module: Path, compiled: Path, compiler: str = "cranelift") -> Command:
    return [PEERS / "wasmer", "compile", f"--{compiler}", module, "-o", compiled]


def table(headings: list[str], rows: list[list[str]]) -> str:
    """In Markdown, with figures in all columns but the first."""
    rule = ["---", *["---:"] * (len(headings) - 1)]
    return "\n".join(f"| {' | '.join(row)} |" for row in [headings, rule, *rows])
