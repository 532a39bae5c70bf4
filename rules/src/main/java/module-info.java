/** The rule language and its compiler. */
module dev.sinter.rules {
    requires dev.sinter.ir;
    requires static org.jspecify;
    requires it.unimi.dsi.fastutil.core;

    exports dev.sinter.rules to
            dev.sinter.opt,
            dev.sinter.prover,
            dev.sinter.x64,
            dev.sinter.cli;
    exports dev.sinter.rules.compile to
            dev.sinter.opt,
            dev.sinter.prover,
            dev.sinter.x64,
            dev.sinter.cli;
    exports dev.sinter.rules.typed to
            dev.sinter.opt,
            dev.sinter.prover,
            dev.sinter.x64,
            dev.sinter.cli;
}
