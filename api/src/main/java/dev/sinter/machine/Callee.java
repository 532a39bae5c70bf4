package dev.sinter.machine;

import java.util.List;

/** A function that inserted code can {@linkplain Site#call call}. It must not call into the store that called it. */
public final class Callee {
    final MachineProgram program;
    final List<Class<?>> parameters;
    final int target;
    private final String name;

    Callee(MachineProgram program, String name, List<Class<?>> parameters, int target) {
        this.program = program;
        this.name = name;
        this.parameters = parameters;
        this.target = target;
    }

    @Override
    public String toString() {
        return name;
    }
}
