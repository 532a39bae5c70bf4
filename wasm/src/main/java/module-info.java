/** The WebAssembly binary format. */
module dev.sinter.wasm {
    requires static org.jspecify;
    requires it.unimi.dsi.fastutil.core;

    exports dev.sinter.wasm.code to
            dev.sinter.prover,
            dev.sinter.ir,
            dev.sinter.rules,
            dev.sinter.opt,
            dev.sinter.codec,
            dev.sinter.bitcode,
            dev.sinter.link,
            dev.sinter.x64,
            dev.sinter.elf,
            dev.sinter.api,
            dev.sinter.runtime,
            dev.sinter.cli;
    exports dev.sinter.wasm.custom to
            dev.sinter.ir,
            dev.sinter.rules,
            dev.sinter.opt,
            dev.sinter.codec,
            dev.sinter.bitcode,
            dev.sinter.link,
            dev.sinter.x64,
            dev.sinter.elf,
            dev.sinter.runtime,
            dev.sinter.cli;
    exports dev.sinter.wasm.debug to
            dev.sinter.ir,
            dev.sinter.opt,
            dev.sinter.bitcode,
            dev.sinter.link,
            dev.sinter.x64,
            dev.sinter.elf,
            dev.sinter.api,
            dev.sinter.runtime,
            dev.sinter.cli;
    exports dev.sinter.wasm.dwarf to
            dev.sinter.ir,
            dev.sinter.link,
            dev.sinter.cli;
    exports dev.sinter.wasm.io to
            dev.sinter.trace,
            dev.sinter.prover,
            dev.sinter.ir,
            dev.sinter.rules,
            dev.sinter.opt,
            dev.sinter.codec,
            dev.sinter.bitcode,
            dev.sinter.link,
            dev.sinter.x64,
            dev.sinter.elf,
            dev.sinter.api,
            dev.sinter.runtime,
            dev.sinter.cli;
    exports dev.sinter.wasm.module to
            dev.sinter.ir,
            dev.sinter.rules,
            dev.sinter.opt,
            dev.sinter.codec,
            dev.sinter.bitcode,
            dev.sinter.link,
            dev.sinter.x64,
            dev.sinter.elf,
            dev.sinter.api,
            dev.sinter.runtime,
            dev.sinter.cli;
    exports dev.sinter.wasm.sourcemap to
            dev.sinter.ir,
            dev.sinter.link,
            dev.sinter.api;
    exports dev.sinter.wasm.type to
            dev.sinter.prover,
            dev.sinter.ir,
            dev.sinter.rules,
            dev.sinter.opt,
            dev.sinter.codec,
            dev.sinter.bitcode,
            dev.sinter.link,
            dev.sinter.x64,
            dev.sinter.elf,
            dev.sinter.api,
            dev.sinter.runtime,
            dev.sinter.cli;
    exports dev.sinter.wasm.validate to
            dev.sinter.ir,
            dev.sinter.rules,
            dev.sinter.opt,
            dev.sinter.codec,
            dev.sinter.bitcode,
            dev.sinter.link,
            dev.sinter.x64,
            dev.sinter.elf,
            dev.sinter.api,
            dev.sinter.runtime,
            dev.sinter.cli;
}
