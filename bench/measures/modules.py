"""Measures of the corpus's finished modules, which other toolchains made."""

import shutil
import sys
import tempfile
from dataclasses import dataclass
from pathlib import Path

from .running import (
    CORPUS,
    FEATURES,
    LEVELS,
    PEERS,
    ROOT,
    SINTER,
    Command,
    Cost,
    Figures,
    cost,
    is_current,
    run,
    table,
    time_ratio,
    wasmer_compile,
)


@dataclass(frozen=True)
class Result:
    """What it took to write a module, and its size."""

    cost: Cost
    size: int


@dataclass(frozen=True)
class Module:
    path: Path
    scratch: Path

    @property
    def name(self) -> str:
        return self.path.stem

    @property
    def peer_record(self) -> Path:
        return self.path.with_suffix(".wasm-opt.txt")

    @property
    def output(self) -> Path:
        return self.scratch / "sinter.wasm"

    def sinter(self, level: str = "-O2") -> Result:
        taken = cost([SINTER, "opt", level, "--strip-all", self.path, "-o", self.output])
        run([PEERS / "wasm-validate", self.output])
        return Result(taken, self.output.stat().st_size)

    def wasm_opt(self) -> Result:
        output = self.scratch / "peer.wasm"
        taken = cost([PEERS / "wasm-opt", "-O2", *FEATURES, self.path, "-o", output])
        size = output.stat().st_size
        self.peer_record.write_text(f"{taken.seconds} {taken.megabytes} {size}\n")
        return Result(taken, size)

    def recorded_wasm_opt(self) -> Result:
        """wasm-opt takes minutes. Its size and memory repeat, so an earlier run serves for those."""
        if not is_current(self.peer_record, self.path):
            return self.wasm_opt()
        seconds, megabytes, size = self.peer_record.read_text().split()
        return Result(Cost(float(seconds), float(megabytes)), int(size))

    def work(self, build: Path) -> bytes:
        """What the module's script in bench/work prints, given a copy of its npm package that holds this build."""

        def copy(source: str, target: str) -> None:
            if source.endswith(".wasm"):
                Path(target).symlink_to(build)
            else:
                shutil.copy(source, target)

        with tempfile.TemporaryDirectory(dir=self.scratch) as package:
            shutil.copytree(CORPUS / "packages" / self.name, package, copy_function=copy, dirs_exist_ok=True)
            return run([PEERS / "node", ROOT / f"bench/work/{self.name}.mjs", package]).stdout


def compile_time(modules: list[Module]) -> Figures:
    """-O1 time to x86-64 against Wasmer's Cranelift, on finished modules"""
    figures = {}
    for module in modules:
        ours: Command = [SINTER, "compile", "-O1", "--emit=obj", module.path, "-o", module.scratch / "module.o"]
        figures[module.name] = time_ratio([ours], [wasmer_compile(module.path, module.scratch / "peer.wasmu")], 3)
    return figures


def module_time(modules: list[Module]) -> Figures:
    """-O2 time on finished modules against wasm-opt -O2"""
    return {m.name: m.sinter().cost.seconds / m.wasm_opt().cost.seconds for m in modules}


def module_size(modules: list[Module]) -> Figures:
    """-O2 size of finished modules against wasm-opt -O2"""
    return {m.name: m.sinter().size / m.recorded_wasm_opt().size for m in modules}


def module_memory(modules: list[Module]) -> Figures:
    """-O2 peak memory on finished modules against wasm-opt -O2"""
    return {m.name: m.sinter().cost.megabytes / m.recorded_wasm_opt().cost.megabytes for m in modules}


def module_levels(modules: list[Module]) -> str:
    """each level's time on finished modules against -O2's"""
    rows = []
    for module in modules:
        times = {level: module.sinter(level).cost.seconds for level in LEVELS}
        rows.append([module.name, f"{times['-O2']:.1f}", *(f"{times[level] / times['-O2']:.2f}" for level in LEVELS)])
    return table(["Module", "`-O2` seconds", *(f"`{level}`" for level in LEVELS)], rows)


def module_work(modules: list[Module]) -> str:
    """sizes of finished modules at -O2 and -Oz, once they do the same work through their own packages' loaders"""
    levels, rows = ("-O2", "-Oz"), []
    for module in modules:
        expected = module.work(module.path)
        sizes = [module.path.stat().st_size]
        for level in levels:
            sizes.append(module.sinter(level).size)
            if module.work(module.output) != expected:
                sys.exit(f"wrong output from {module.name} with {level}")
        rows.append([module.name, *(f"{size:,}" for size in [len(expected), *sizes])])
    return table(["Module", "Bytes compared", "Input", *(f"`{level}`" for level in levels)], rows)


MEASURES = (compile_time, module_time, module_size, module_memory, module_levels, module_work)
