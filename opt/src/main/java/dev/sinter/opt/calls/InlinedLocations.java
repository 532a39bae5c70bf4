package dev.sinter.opt.calls;

import dev.sinter.ir.program.Program;
import dev.sinter.ir.ssa.Body;
import dev.sinter.wasm.code.Provenance;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Says where the locations of a callee's values lie in the body into which one call of it is inlined. */
final class InlinedLocations {
    /** The location that the callee's frame stands on. On a processor, a tail call takes its caller's frame away. */
    private final long below;

    /** The inlined call that the callee's own code becomes. Those that it has absorbed follow. */
    private final int own;

    /** Adds the call, and those that the callee has absorbed, to the host's. */
    private InlinedLocations(Body host, int call, Body callee, String name, boolean isNative) {
        List<Provenance.Call> calls = host.inlinedCalls();
        long site = host.location(call);
        if (!isNative || !host.opcode(call).isTailCall()) {
            below = site;
        } else if (Provenance.call(site) == Provenance.OWN_CODE) {
            below = Provenance.location(Provenance.NO_FRAME, Provenance.NO_POSITION);
        } else {
            below = calls.get(Provenance.call(site)).caller();
        }
        own = calls.size();
        calls.add(new Provenance.Call(name, below));
        for (Provenance.Call absorbed : callee.inlinedCalls()) {
            calls.add(new Provenance.Call(absorbed.callee(), of(absorbed.caller())));
        }
    }

    /** Null if nothing will ask where the code came from. */
    static @Nullable InlinedLocations ifWanted(Plan plan, Body host, int call, Body callee) {
        Program program = plan.survey.program();
        if (!plan.goal.isNative() && program.sources().placeCount() == 0) {
            return null;
        }
        String name = program.functions().get((int) host.immediate(call)).name();
        return new InlinedLocations(host, call, callee, Objects.requireNonNullElse(name, ""), plan.goal.isNative());
    }

    long below() {
        return below;
    }

    /** Takes a location in the callee. */
    long of(long location) {
        int call = Provenance.call(location);
        return call == Provenance.NO_FRAME ? below : Provenance.location(own + 1 + call, Provenance.position(location));
    }
}
