"""For each pass: the bytes that it saves in all, its mean saving, and its share of the time."""

import re
import statistics
import subprocess
from collections import defaultdict

from .programs import Program
from .running import ROOT, STATE, run, table, time_ratio


def sizes_in_one_jvm(programs: list[Program], variants: list[tuple[str, ...]]) -> list[list[int]]:
    """The programs' sizes with each set of flags. A cold JVM for each would take far longer."""
    commands = [
        program.sinter(*flags, output=f"{number}-{program.name}.wasm")
        for number, flags in enumerate(variants)
        for program in programs
    ]
    java = 'source "$0" && exec "$jdk/bin/java" -XX:+UseParallelGC -cp "$lib/sinter.jar" "$1"'
    lines = "".join("\t".join(map(str, command[1:])) + "\n" for command in commands)
    run(["bash", "-c", java, STATE, ROOT / "bench/ManyLinks.java"], lines.encode())
    return [
        [(program.scratch / f"{number}-{program.name}.wasm").stat().st_size for program in programs]
        for number in range(len(variants))
    ]


def time_shares(programs: list[Program], level: str) -> dict[str, float]:
    """The share of the links' time that --time-passes gives to each pass, as the launcher runs them."""
    times: dict[str, float] = defaultdict(float)
    for program in programs:
        timings = run(program.sinter(level, "--threads=1", "--time-passes")).stderr.decode()
        for milliseconds, name in re.findall(r"^ *(\d+\.\d) +(\S+)$", timings, re.MULTILINE):
            times[name] += float(milliseconds)
    return {name: milliseconds / times["total"] for name, milliseconds in times.items()}


def pass_names(program: Program) -> list[str]:
    refusal = subprocess.run(program.sinter("--skip-pass=?"), capture_output=True, text=True, check=False).stderr
    return refusal.partition("give one of ")[2].strip().split(", ")


def pass_cells(whole: list[int], without: list[int], share: float | None) -> list[str]:
    ratio = statistics.geometric_mean(ours / other for ours, other in zip(whole, without, strict=True))
    return [
        f"{sum(without) - sum(whole):,}",
        f"{1 - ratio:z.2%}",
        "" if share is None else f"{share:.1%}",
    ]


def speed_gain(programs: list[Program], name: str) -> str:
    ratios = [
        time_ratio([program.workload("with")], [program.workload("without", f"--skip-pass={name}")], 3)
        for program in filter(Program.is_workload, programs)
    ]
    return f"{1 - statistics.geometric_mean(ratios):.1%}"


def passes(programs: list[Program], with_run_time: bool) -> str:
    """each pass's gain and cost, found by skipping it"""
    levels = ["-Oz", "-O2"]
    shares = {level: time_shares(programs, level) for level in levels}
    shares["-O3"] = time_shares(programs[:1], "-O3")
    # A pass that has no time of its own is part of another, and may run at any level.
    levels_of = {
        name: [level for level in shares if name in shares[level]] or [*shares] for name in pass_names(programs[0])
    }
    skips = [(level, f"--skip-pass={name}") for level in levels for name in levels_of if level in levels_of[name]]
    variants: list[tuple[str, ...]] = [*skips, *((level,) for level in levels)]
    links = dict(zip(variants, sizes_in_one_jvm(programs, variants), strict=True))

    columns = ("bytes", "gain", "time")
    headings = [f"`{level}` {column}" for level in levels for column in columns]
    headings += ["`-O3` run time"] if with_run_time else []
    rows = []
    for name, runs_at in levels_of.items():
        row = [f"`{name}`"]
        for level in levels:
            without = links.get((level, f"--skip-pass={name}"))
            row += pass_cells(links[(level,)], without, shares[level].get(name)) if without else [""] * len(columns)
        if with_run_time:
            row.append(speed_gain(programs, name) if "-O3" in runs_at else "")
        rows.append(row)
    return table(["Pass", *headings], rows)
