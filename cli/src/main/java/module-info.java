/** The command line. */
module dev.sinter.cli {
    requires dev.sinter.api;
    requires dev.sinter.codec;
    requires dev.sinter.elf;
    requires dev.sinter.ir;
    requires dev.sinter.link;
    requires dev.sinter.opt;
    requires dev.sinter.prover;
    requires dev.sinter.rules;
    requires dev.sinter.runtime;
    requires dev.sinter.trace;
    requires dev.sinter.x64;
    requires info.picocli;
    requires static org.jspecify;

    opens dev.sinter.cli to
            info.picocli;
}
