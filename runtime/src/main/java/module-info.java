/** Runs WebAssembly in the JVM as x86-64 code. */
module dev.sinter.runtime {
    requires transitive dev.sinter.api;
    requires dev.sinter.ir;
    requires dev.sinter.link;
    requires dev.sinter.opt;
    requires dev.sinter.x64;
    requires static org.jspecify;
    requires it.unimi.dsi.fastutil.core;

    exports dev.sinter.runtime;
    exports dev.sinter.runtime.compile to
            dev.sinter.cli;
    exports dev.sinter.runtime.trace to
            dev.sinter.cli;
}
