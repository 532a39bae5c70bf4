/** The link as a library, and the interface for plugins. */
module dev.sinter.api {
    requires dev.sinter.codec;
    requires dev.sinter.elf;
    requires dev.sinter.ir;
    requires dev.sinter.link;
    requires dev.sinter.opt;
    requires dev.sinter.x64;
    requires it.unimi.dsi.fastutil.core;
    requires static org.jspecify;

    exports dev.sinter.api;
    exports dev.sinter.machine;
    exports dev.sinter.plugin;
    exports dev.sinter.driver to
            dev.sinter.runtime,
            dev.sinter.cli;
}
