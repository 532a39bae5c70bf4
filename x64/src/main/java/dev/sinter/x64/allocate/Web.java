package dev.sinter.x64.allocate;

import dev.sinter.x64.machine.MachineFunction;
import dev.sinter.x64.machine.RegisterClass;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Virtual registers that are never live together and share their places: a variable. */
final class Web {
    final RegisterClass registerClass;

    /** The instruction that recomputes the value, or {@link MachineFunction#NONE}. */
    final int recipe;

    /** All of the web's life. */
    final Interval whole;

    /** What {@link #whole} was split into, with the intervals that were split in their turn. */
    @Nullable
    List<Interval> parts;

    /** The register that was last given to one of its intervals. */
    int lastRegister = MachineFunction.NONE;

    /** The offset from rsp of its stack slot, if it has one. */
    int slot = MachineFunction.NONE;

    /** Whether every new value goes to the slot at once, rather than when it leaves its register. */
    boolean storesEagerly;

    Web(RegisterClass registerClass, int recipe, Ranges ranges) {
        this.registerClass = registerClass;
        this.recipe = recipe;
        this.whole = new Interval(this, ranges, 0);
    }

    boolean isRecomputed() {
        return recipe != MachineFunction.NONE;
    }

    void addPart(Interval part) {
        if (parts == null) {
            parts = new ArrayList<>();
        }
        parts.add(part);
    }
}
