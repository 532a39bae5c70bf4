/** SSA to x86-64. */
module dev.sinter.x64 {
    requires dev.sinter.codec;
    requires dev.sinter.ir;
    requires dev.sinter.opt;
    requires dev.sinter.rules;
    requires static org.jspecify;
    requires it.unimi.dsi.fastutil.core;

    exports dev.sinter.x64 to
            dev.sinter.elf,
            dev.sinter.api,
            dev.sinter.runtime,
            dev.sinter.cli;
    exports dev.sinter.x64.abi to
            dev.sinter.trace,
            dev.sinter.elf,
            dev.sinter.api,
            dev.sinter.runtime,
            dev.sinter.cli;
    exports dev.sinter.x64.instrument to
            dev.sinter.api,
            dev.sinter.runtime,
            dev.sinter.cli;
    exports dev.sinter.x64.machine to
            dev.sinter.api;
    exports dev.sinter.x64.select to
            dev.sinter.cli;
    exports dev.sinter.x64.image to
            dev.sinter.elf,
            dev.sinter.api,
            dev.sinter.runtime,
            dev.sinter.cli;
}
