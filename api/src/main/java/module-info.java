/** The link as a library. */
module dev.sinter.api {
    requires dev.sinter.codec;
    requires dev.sinter.elf;
    requires dev.sinter.ir;
    requires dev.sinter.link;
    requires dev.sinter.opt;
    requires dev.sinter.x64;
    requires static org.jspecify;

    exports dev.sinter.api;
    exports dev.sinter.driver to
            dev.sinter.cli;
}
