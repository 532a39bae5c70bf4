/** The linker. */
module dev.sinter.link {
    requires dev.sinter.bitcode;
    requires dev.sinter.ir;
    requires static org.jspecify;
    requires it.unimi.dsi.fastutil.core;

    exports dev.sinter.link to
            dev.sinter.api,
            dev.sinter.runtime,
            dev.sinter.cli;
    exports dev.sinter.link.demangle to
            dev.sinter.api;
    exports dev.sinter.link.reproduce to
            dev.sinter.cli;
    exports dev.sinter.link.resolve to
            dev.sinter.api;
    exports dev.sinter.link.input to
            dev.sinter.api;
    exports dev.sinter.link.options to
            dev.sinter.api,
            dev.sinter.cli;
    exports dev.sinter.link.output to
            dev.sinter.api,
            dev.sinter.runtime,
            dev.sinter.cli;
    exports dev.sinter.link.saved to
            dev.sinter.api,
            dev.sinter.cli;
}
