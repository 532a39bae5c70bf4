package dev.sinter.opt.calls;

import dev.sinter.ir.ssa.Body;
import dev.sinter.wasm.code.Inlining;
import dev.sinter.wasm.code.Opcode;
import java.util.List;

/** Says where the locations of a callee's values lie in the body into which one call of it is inlined. */
final class InlinedLocations {
    /** The location that the callee's frame stands on. A tail call takes its caller's frame away. */
    private final int below;

    /** The location of the callee's own code. Those of the calls that it has absorbed follow. */
    private final int own;

    /** Adds the call, and those that the callee has absorbed, to the host's. */
    InlinedLocations(Body host, int call, Body callee, String name) {
        List<Inlining.Call> calls = host.inlinedCalls();
        int site = host.location(call);
        if (host.opcode(call) == Opcode.CALL) {
            below = site;
        } else {
            below = site == Inlining.OWN_CODE
                    ? Inlining.NO_FRAME
                    : calls.get(site).caller();
        }
        own = calls.size();
        calls.add(new Inlining.Call(name, below));
        for (Inlining.Call absorbed : callee.inlinedCalls()) {
            calls.add(new Inlining.Call(absorbed.callee(), of(absorbed.caller())));
        }
    }

    /** Takes a location in the callee, or {@link Inlining#NO_FRAME}. */
    int of(int location) {
        return location == Inlining.NO_FRAME ? below : location == Inlining.OWN_CODE ? own : own + 1 + location;
    }
}
