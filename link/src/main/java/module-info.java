/** The linker. */
module dev.sinter.link {
    requires dev.sinter.ir;
    requires static org.jspecify;
    requires it.unimi.dsi.fastutil.core;
}
