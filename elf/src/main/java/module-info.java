/** Compiled code as ELF objects and executables. */
module dev.sinter.elf {
    requires dev.sinter.ir;
    requires dev.sinter.x64;
    requires static org.jspecify;
}
