/** The optimiser. */
module dev.sinter.opt {
    requires dev.sinter.ir;
    requires dev.sinter.rules;
    requires static org.jspecify;
    requires it.unimi.dsi.fastutil.core;

    exports dev.sinter.opt.rulebook to
            dev.sinter.x64,
            dev.sinter.api,
            dev.sinter.runtime,
            dev.sinter.cli;
    exports dev.sinter.opt.flow to
            dev.sinter.api;
    exports dev.sinter.opt.prune to
            dev.sinter.api;
    exports dev.sinter.opt.facts to
            dev.sinter.api,
            dev.sinter.x64,
            dev.sinter.cli;
    exports dev.sinter.opt to
            dev.sinter.x64,
            dev.sinter.api,
            dev.sinter.runtime,
            dev.sinter.cli;
    exports dev.sinter.opt.egraph to
            dev.sinter.x64,
            dev.sinter.cli;
    exports dev.sinter.opt.objects to
            dev.sinter.cli;
    exports dev.sinter.opt.memory to
            dev.sinter.x64,
            dev.sinter.cli;
}
