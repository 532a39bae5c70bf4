/** LLVM bitcode to SSA. */
module dev.sinter.bitcode {
    requires dev.sinter.ir;
    requires dev.sinter.codec;
    requires static org.jspecify;
    requires it.unimi.dsi.fastutil.core;

    exports dev.sinter.bitcode to
            dev.sinter.link;
    exports dev.sinter.bitcode.abi to
            dev.sinter.link;
}
