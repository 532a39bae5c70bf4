package dev.sinter.opt.calls;

import dev.sinter.ir.program.Program;

/** Numbers the places where values cross between functions: each parameter, and each function's results as one. */
final class Ports {
    private final int[] starts;

    Ports(Program program) {
        starts = new int[program.functions().size() + 1];
        for (int function = 0; function < starts.length - 1; function++) {
            starts[function + 1] =
                    starts[function] + program.functionType(function).parameters().length + 1;
        }
    }

    int count() {
        return starts[starts.length - 1];
    }

    int parameter(int function, int index) {
        return starts[function] + index;
    }

    int result(int function) {
        return starts[function + 1] - 1;
    }
}
