"""The measure of the garbage-collected module that TeaVM makes of bench/src/gc."""

import sys
from pathlib import Path

from .running import CORPUS, FEATURES, PEERS, SCALE, SINTER, Command, after_newest_wasm_opt, run, table, time_ratio

HOME = CORPUS / "gc"
MODULE = HOME / "workload.wasm"
EXPECTED = HOME / "jvm.txt"
GC_FEATURES = [*FEATURES, "--enable-gc", "--enable-exception-handling"]


def workload(module: Path, flags: list[str]) -> Command:
    """Checks that the module prints what the JVM does, and returns the command that times it."""
    command: Command = [PEERS / "node", HOME / "run.mjs", module]
    if run(command).stdout != EXPECTED.read_bytes():
        sys.exit(f"wrong output from {module.name} with {' '.join(flags)}")
    return [*command, SCALE]


def row(level: str, world: list[str], scratch: Path) -> list[str]:
    """wasm-opt never gets --closed-world: it then assumes that the host calls no function reference, and traps here."""
    flags = [level, *world]
    ours, theirs = scratch / "sinter.wasm", after_newest_wasm_opt(MODULE, [level], GC_FEATURES)
    run([SINTER, "opt", *flags, "--strip-all", MODULE, "-o", ours])
    our_size, their_size = ours.stat().st_size, theirs.stat().st_size
    run_time = time_ratio([workload(ours, flags)], [workload(theirs, [level])], 3)
    return [
        f"`{' '.join(flags)}`",
        f"{our_size:,}",
        f"{their_size:,}",
        f"{our_size / their_size:.3f}",
        f"{run_time:.3f}",
    ]


def gc(scratch: Path) -> str:
    """size and run time under V8 of a module from TeaVM against wasm-opt 132's, once both run right"""
    rows = [row(level, world, scratch) for world in ([], ["--closed-world"]) for level in ("-O2", "-O3", "-Oz")]
    return table(["Flags", "Sinter's bytes", "wasm-opt's bytes", "Size", "Run time"], rows)
