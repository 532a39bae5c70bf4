/** Reads traces, and makes reports and pictures of them. */
module dev.sinter.trace {
    requires dev.sinter.wasm;
    requires dev.sinter.x64;
    requires it.unimi.dsi.fastutil.core;
    requires static org.jspecify;

    exports dev.sinter.trace to
            dev.sinter.cli;
}
