/** Proofs of rules and analyses. The only module that loads Z3. */
module dev.sinter.prover {
    requires dev.sinter.ir;
    requires dev.sinter.rules;
    requires static org.jspecify;
    requires tools.aqua.turnkey.z3;

    exports dev.sinter.prover to
            dev.sinter.cli;
}
