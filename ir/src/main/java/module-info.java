/** Programs, and their functions in SSA form. */
module dev.sinter.ir {
    requires transitive dev.sinter.wasm;
    requires static org.jspecify;
    requires it.unimi.dsi.fastutil.core;

    exports dev.sinter.ir.eval to
            dev.sinter.prover,
            dev.sinter.rules,
            dev.sinter.opt,
            dev.sinter.x64,
            dev.sinter.elf,
            dev.sinter.runtime,
            dev.sinter.cli;
    exports dev.sinter.ir.program to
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
    exports dev.sinter.ir.interpret to
            dev.sinter.api,
            dev.sinter.cli;
    exports dev.sinter.ir.text to
            dev.sinter.api,
            dev.sinter.opt,
            dev.sinter.x64,
            dev.sinter.cli;
    exports dev.sinter.ir.verify to
            dev.sinter.api,
            dev.sinter.opt,
            dev.sinter.codec,
            dev.sinter.x64,
            dev.sinter.cli;
    exports dev.sinter.ir.ssa to
            dev.sinter.rules,
            dev.sinter.opt,
            dev.sinter.codec,
            dev.sinter.bitcode,
            dev.sinter.link,
            dev.sinter.x64,
            dev.sinter.api,
            dev.sinter.cli;
}
