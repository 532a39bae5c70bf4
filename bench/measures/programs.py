"""Measures of the corpus's programs: their links, and their code under Wasmer and as x86-64."""

import re
import statistics
import sys
from collections.abc import Callable
from dataclasses import dataclass, replace
from pathlib import Path

from .running import (
    FEATURES,
    LEVELS,
    PEERS,
    ROOT,
    SCALE,
    SINTER,
    STATE,
    Command,
    Figures,
    after_newest_wasm_opt,
    cost,
    run,
    seconds,
    time_ratio,
    wasmer_compile,
)

LARGE = 100_000  # Below this many bytes a link's time is start-up, which `startup` measures.


def under_wasmer(module: Path, compiled: Path, compiler: str = "cranelift") -> Command:
    """Compiles the module, and returns the command that runs it."""
    run(wasmer_compile(module, compiled, compiler))
    return [PEERS / "wasmer", "run", f"--{compiler}", compiled, "--", SCALE]


@dataclass(frozen=True)
class Program:
    home: Path
    scratch: Path
    inputs: str = "objects"

    @property
    def name(self) -> str:
        return self.home.name

    def is_large(self) -> bool:
        return (self.home / "linked.wasm").stat().st_size >= LARGE

    def is_workload(self) -> bool:
        return self.name != "hello"

    def link_arguments(self, output: str) -> Command:
        return [f"@{self.home}/{self.inputs}.rsp", "--strip-all", "-o", self.scratch / output]

    def sinter(self, *flags: str, output: str = "sinter.wasm") -> Command:
        # wasm-ld 19 puts data first; the same layout on both sides keeps sizes comparable.
        return [SINTER, "link", "--no-stack-first", *self.link_arguments(output), *flags]

    def wasm_ld(self, *flags: str) -> Command:
        return ["wasm-ld-19", *self.link_arguments("wasm-ld.wasm"), *flags]

    def wasm_opt(self) -> Command:
        return [PEERS / "wasm-opt", "-O2", *FEATURES, self.scratch / "wasm-ld.wasm", "-o", self.scratch / "peer.wasm"]

    def after_newest_wasm_opt(self, level: str) -> Path:
        return after_newest_wasm_opt(self.home / "linked.wasm", [level])

    def workload(self, label: str, *flags: str) -> Command:
        self.checked_link("-O3", *flags)
        return under_wasmer(self.scratch / "sinter.wasm", self.scratch / f"{label}.wasmu")

    def executable(self, *flags: str, name: str = "plain", module: Path | None = None) -> Command:
        """Compiles a module, by default wasm-ld's, checks what it prints, and returns the command that runs it."""
        app, source = self.scratch / name, module or self.home / "linked.wasm"
        run([SINTER, "compile", "-O3", *flags, source, "-o", app])
        if run([app]).stdout != (self.home / "expected.txt").read_bytes():
            sys.exit(f"wrong output from {self.name} as x86-64 with {' '.join(flags)}")
        return [app, SCALE]

    def wasmer(self, compiler: str) -> Command:
        return under_wasmer(self.home / "linked.wasm", self.scratch / "peer.wasmu", compiler)

    def checked_link(self, *flags: str) -> bytes:
        """Links with Sinter, and returns the module once it has printed under V8 what the host's build prints."""
        run(self.sinter(*flags))
        module = self.scratch / "sinter.wasm"
        if (
            run([PEERS / "node", ROOT / "scripts/wasi-run.mjs", module]).stdout
            != (self.home / "expected.txt").read_bytes()
        ):
            sys.exit(f"wrong output from {self.name} with {' '.join(flags)}")
        return module.read_bytes()


def correct(programs: list[Program]) -> Figures:
    """-O2 size against wasm-ld --compress-relocations, once every level runs right and repeats exactly"""
    figures = {}
    for program in programs:
        modules = {level: program.checked_link(level) for level in LEVELS}
        if program.checked_link("-O2", "--threads=1") != modules["-O2"]:
            sys.exit(f"{program.name} depends on the thread count")
        run(program.wasm_ld("--compress-relocations"))
        figures[program.name] = len(modules["-O2"]) / (program.scratch / "wasm-ld.wasm").stat().st_size
    return figures


def size(programs: list[Program]) -> Figures:
    """-Oz size against wasm-ld followed by wasm-opt 132 -Oz"""
    return {p.name: len(p.checked_link("-Oz")) / p.after_newest_wasm_opt("-Oz").stat().st_size for p in programs}


def run_time(programs: list[Program]) -> Figures:
    """run time of the -O3 module against wasm-opt 132 -O3's, both under Cranelift"""
    figures = {}
    for program in filter(Program.is_workload, programs):
        theirs = under_wasmer(program.after_newest_wasm_opt("-O3"), program.scratch / "peer.wasmu")
        figures[program.name] = time_ratio([program.workload("sinter")], [theirs], 11)
    return figures


def link_time(programs: list[Program]) -> Figures:
    """-O2 link time against wasm-ld followed by wasm-opt -O2"""
    return {p.name: time_ratio([p.sinter("-O2")], [p.wasm_ld(), p.wasm_opt()], 3) for p in programs if p.is_large()}


def streaming(programs: list[Program]) -> Figures:
    """-O1 link time of SQLite against -O2's"""
    return {p.name: time_ratio([p.sinter("-O1")], [p.sinter("-O2")], 7) for p in programs if p.name == "sqlite"}


def startup(programs: list[Program]) -> Figures:
    """-O0 link time against wasm-ld"""
    return {p.name: time_ratio([p.sinter("-O0")], [p.wasm_ld()], 11) for p in programs}


def memory(programs: list[Program]) -> Figures:
    """peak resident megabytes of the -O2 link of SQLite, the most of three runs"""
    links = {p.name: p.sinter("-O2") for p in programs if p.name == "sqlite"}
    return {name: max(cost(link).megabytes for _ in range(3)) for name, link in links.items()}


def kept(programs: list[Program]) -> Figures:
    """share of all functions whose input body was kept at -O2, because Sinter's came out larger"""
    report = "".join(run(program.sinter("-O2", "--stats")).stderr.decode() for program in programs)

    def total(row: str) -> int:
        return sum(map(int, re.findall(rf"^ *(\d+) +functions {row}", report, re.MULTILINE)))

    return {"all": total("kept") / total("")}


def as_bitcode(programs: list[Program]) -> list[Program]:
    return [replace(p, inputs="bitcode") for p in programs if (p.home / "bitcode.rsp").exists()]


def lto_size(programs: list[Program]) -> Figures:
    """-O2 size from bitcode against wasm-ld's LTO, once every level runs right"""
    figures = {}
    for program in as_bitcode(programs):
        modules = {level: program.checked_link(level) for level in LEVELS}
        run(program.wasm_ld())
        figures[program.name] = len(modules["-O2"]) / (program.scratch / "wasm-ld.wasm").stat().st_size
    return figures


def lto_time(programs: list[Program]) -> Figures:
    """-O2 link time from bitcode against wasm-ld's LTO"""
    return {p.name: time_ratio([p.sinter("-O2")], [p.wasm_ld()], 3) for p in as_bitcode(programs) if p.is_large()}


def lto_run_time(programs: list[Program]) -> Figures:
    """run time of the -O3 module from bitcode against wasm-ld's LTO, both under Cranelift"""
    figures = {}
    for program in filter(Program.is_workload, as_bitcode(programs)):
        run(program.wasm_ld())
        theirs = under_wasmer(program.scratch / "wasm-ld.wasm", program.scratch / "peer.wasmu")
        figures[program.name] = time_ratio([program.workload("sinter")], [theirs], 11)
    return figures


def executables_against(programs: list[Program], peer: Callable[[Program], Command]) -> Figures:
    return {p.name: time_ratio([p.executable()], [peer(p)], 11) for p in programs if p.is_workload()}


def native(programs: list[Program]) -> Figures:
    """run time of x86-64 code against Wasmer's Cranelift"""
    return executables_against(programs, lambda program: program.wasmer("cranelift"))


def native_llvm(programs: list[Program]) -> Figures:
    """run time of x86-64 code against Wasmer's LLVM"""
    return executables_against(programs, lambda program: program.wasmer("llvm"))


def native_host(programs: list[Program]) -> Figures:
    """run time of x86-64 code against the same sources built for the host"""
    return executables_against(programs, lambda program: [program.home / "native", SCALE])


def flag_cost(programs: list[Program], flag: str) -> Figures:
    workloads = filter(Program.is_workload, programs)
    return {p.name: time_ratio([p.executable(flag, name="flagged")], [p.executable()], 11) for p in workloads}


def bounds(programs: list[Program]) -> Figures:
    """run time of x86-64 code with explicit checks against guard pages"""
    return flag_cost(programs, "--bounds=explicit")


def probes(programs: list[Program]) -> Figures:
    """run time of x86-64 code with idle probes against none"""
    return flag_cost(programs, "--probes")


def tracing(programs: list[Program]) -> Figures:
    """what tracing adds to a call against XRay's basic mode, as it comes and when it keeps short calls too"""
    scratch, source, calls = programs[0].scratch, ROOT / "bench/src/calls_main.c", 5_000_000
    module, ours, theirs = scratch / "calls.wasm", scratch / "calls", scratch / "xray"
    run(["clang-19", "--target=wasm32-wasi", "-O2", source, "-o", module])
    run([SINTER, "compile", "--probe-threshold=0", module, "-o", ours])
    run(["clang-19", "-O2", "-fxray-instrument", "-fxray-instruction-threshold=1", source, "-o", theirs])
    xray = f"XRAY_OPTIONS=patch_premain=true xray_mode=xray-basic xray_logfile_base={scratch}/log."

    def nanoseconds(app: Path, *variables: str) -> float:
        added = []
        for _ in range(7):
            # Both runs are traced, so that starting the tracer does not count.
            added.append(seconds([["env", *variables, app, str(calls)]]) - seconds([["env", *variables, app, "0"]]))
            for log in scratch.glob("log.*"):
                log.unlink()
        return (statistics.median(added) - seconds([[app, str(calls)]])) * 1e9 / calls

    traced = nanoseconds(ours, f"SINTER_TRACE={scratch}/log.%d")
    peers = {
        "default": nanoseconds(theirs, xray),
        "every call": nanoseconds(theirs, xray, "XRAY_BASIC_OPTIONS=func_duration_threshold_us=0"),
    }
    print(f"nanoseconds: Sinter {traced:.0f}; XRay", ", ".join(f"{name} {cost:.0f}" for name, cost in peers.items()))
    return {name: traced / cost for name, cost in peers.items()}


def clobbered(programs: list[Program]) -> Figures:
    """run time with a call at every block that destroys all it may against none, once the output is unchanged"""
    scratch, home = programs[0].scratch, ROOT / "cli/src/test/resources/probes"
    build = """source "$0" && cd "$1" && cp "$2/clobber.c" . &&
        "$jdk/bin/javac" -cp "$lib/sinter.jar" -d . "$2/Clobber.java" &&
        "$jdk/bin/jar" --create --file clobber.jar --manifest "$2/clobber.manifest" Clobber.class clobber.c"""
    run(["bash", "-c", build, STATE, scratch, home])
    flags = f"--plugin-path={scratch}/clobber.jar", "--plugin=clobber", "--plugin-option=clobber:blocks=1"
    return {
        p.name: time_ratio([p.executable(*flags, name="clobbered")[:1]], [p.executable()[:1]], 1)
        for p in filter(Program.is_workload, programs)
    }


def plugin_size(programs: list[Program]) -> Figures:
    """-Oz size with the plugins that load by themselves against none"""
    return {p.name: len(p.checked_link("-Oz")) / len(p.checked_link("-Oz", "--no-auto-plugins")) for p in programs}


def with_sources(programs: list[Program]) -> list[Program]:
    return [p for p in programs if p.is_workload() and (p.home / "sources.rsp").exists()]


def safety(programs: list[Program]) -> Figures:
    """run time of -O2 links as x86-64, with the memory-safety plugin against without"""

    def executable(program: Program, name: str, *flags: str) -> Command:
        program.checked_link("-O2", *flags)
        return program.executable(name=name, module=program.scratch / "sinter.wasm")

    return {
        p.name: time_ratio([executable(p, "safe", "--plugin=memory-safety")], [executable(p, "plain")], 7)
        for p in with_sources(programs)
    }


def asan(programs: list[Program]) -> Figures:
    """run time of the host's build with clang's AddressSanitizer against without"""
    figures = {}
    for program in with_sources(programs):
        checked, partial = program.home / "asan", program.home / "asan.partial"
        if not checked.exists():
            run(["clang-19", "-fsanitize=address", f"@{program.home}/sources.rsp", "-lstdc++", "-lm", "-o", partial])
            partial.rename(checked)
        ours: Command = ["env", "ASAN_OPTIONS=detect_leaks=0", checked, SCALE]
        figures[program.name] = time_ratio([ours], [[program.home / "native", SCALE]], 5)
    return figures


MEASURES = (
    (correct, size, run_time, link_time, streaming, startup, memory, kept)
    + (lto_size, lto_time, lto_run_time)
    + (native, native_llvm, native_host, bounds)
    + (probes, tracing, clobbered)
    + (plugin_size, safety, asan)
)
