package dev.sinter.machine;

import dev.sinter.x64.machine.Argument;
import java.util.Objects;

/** An array of 64-bit counters, which all instances and threads of a module share and which its host can read. */
public final class Counters {
    private final MachineProgram program;
    private final Argument.Counter first;
    private final int length;

    Counters(MachineProgram program, Argument.Counter first, int length) {
        this.program = program;
        this.first = first;
        this.length = length;
    }

    /** How many there are. */
    public int length() {
        return length;
    }

    /**
     * One of them, as an operand in memory.
     *
     * @throws IndexOutOfBoundsException if there is no such counter
     */
    public Operand get(int index) {
        int displacement = first.displacement() + Long.BYTES * Objects.checkIndex(index, length);
        return new Given("a counter", site -> new Argument.Counter(first(site).base(), displacement), null);
    }

    Argument.Counter first(Site site) {
        if (!site.program.equals(program)) {
            throw site.place.refusal("the counters are those of another pass");
        }
        return first;
    }
}
