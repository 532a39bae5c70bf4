package dev.sinter.ir.interpret;

import dev.sinter.ir.eval.Vector;
import java.util.List;

/** An exception of the code being run. A host function may throw one, and one that nothing catches ends the call. */
public final class Thrown extends RuntimeException {
    private final transient Tag tag;
    private final transient List<Vector> payload;

    public Thrown(Tag tag, List<Vector> payload) {
        super("uncaught exception", null, false, false);
        this.tag = tag;
        this.payload = payload;
    }

    public Tag tag() {
        return tag;
    }

    public List<Vector> payload() {
        return payload;
    }
}
