package dev.sinter.codec.lower;

import dev.sinter.ir.ssa.Body;
import dev.sinter.wasm.code.Provenance;
import dev.sinter.wasm.code.Traits;

/** Notes where the code that is being written passes from one location to another. */
final class ProvenanceWriter {
    private final Body body;
    private final Provenance.Builder stretches = new Provenance.Builder();

    ProvenanceWriter(Body body) {
        this.body = body;
    }

    /** A constant serves users anywhere, so it stays in the stretch before it. */
    void note(int instruction, int offset) {
        if (!body.opcode(instruction).has(Traits.CONSTANT)) {
            stretches.add(offset, body.location(instruction));
        }
    }

    Provenance finish() {
        return stretches.build(body.inlinedCalls());
    }
}
