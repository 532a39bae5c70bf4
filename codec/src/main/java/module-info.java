/** WebAssembly bodies to SSA and back. */
module dev.sinter.codec {
    requires dev.sinter.ir;
    requires static org.jspecify;
    requires it.unimi.dsi.fastutil.core;

    exports dev.sinter.codec to
            dev.sinter.bitcode,
            dev.sinter.x64,
            dev.sinter.api,
            dev.sinter.cli;
}
