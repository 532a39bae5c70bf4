package dev.sinter.machine;

import dev.sinter.x64.instrument.Snippet;
import dev.sinter.x64.machine.Argument;
import dev.sinter.x64.machine.RegisterClass;
import java.util.stream.Stream;

/**
 * A pass's own instructions for one site. They run straight through, and may write only scratch registers, counters and
 * the flags. The back end finds the registers, and saves whatever of the program's is in the way.
 */
public final class Assembly {
    private final Site site;
    private final Snippet snippet;
    private boolean isFinished;

    Assembly(Site site) {
        this.site = site;
        this.snippet = new Snippet(site.place);
    }

    /** A general register of its own. Nine can always be had, less those of the program that it reads. */
    public Operand scratch() {
        return own("a scratch register", open().scratch(RegisterClass.INTEGER));
    }

    /** A vector register of its own. Fifteen can be had, less those of the program that it reads. */
    public Operand vectorScratch() {
        return own("a scratch register", open().scratch(RegisterClass.VECTOR));
    }

    /**
     * The counter that a register's low bits choose, as they are now. There must be a power of two of them. It takes
     * two scratch registers, and changes the flags.
     */
    public Operand element(Counters counters, Operand index) {
        return own("an element", open().element(counters.first(site), counters.length(), site.resolve(index, this)));
    }

    private Operand own(String what, Argument argument) {
        return new Given(what, _ -> argument, this);
    }

    /**
     * Adds an instruction, with its operands in Intel's order.
     *
     * @param mnemonic as {@link MachineInstruction#mnemonic} has it. One that has several widths takes its bits after a
     *     full stop: {@code add.64}, {@code cmovb.32}, {@code sete}, {@code vaddsd}.
     */
    public void add(String mnemonic, Operand... operands) {
        open().add(
                        mnemonic,
                        Stream.of(operands)
                                .map(operand -> site.resolve(operand, this))
                                .toList());
    }

    private Snippet open() {
        if (isFinished) {
            throw new IllegalStateException("these instructions have been inserted already");
        }
        return snippet;
    }

    Snippet finish() {
        isFinished = true;
        return snippet;
    }
}
