package dev.sinter.edit;

import dev.sinter.machine.MachinePass;
import java.lang.invoke.MethodHandle;
import java.util.function.UnaryOperator;

/**
 * One run of one machine pass.
 *
 * @param asCallee gives what inserted code calls for one of the pass's methods
 */
public record MachineInvocation(
        MachinePass pass, boolean runsInJvm, Conversation user, UnaryOperator<MethodHandle> asCallee) {}
