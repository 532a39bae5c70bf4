/** Compiled code as ELF objects and executables. */
module dev.sinter.elf {
    requires dev.sinter.ir;
    requires dev.sinter.x64;
    requires static org.jspecify;

    exports dev.sinter.elf to
            dev.sinter.api,
            dev.sinter.cli;
    exports dev.sinter.elf.header to
            dev.sinter.api,
            dev.sinter.cli;
}
