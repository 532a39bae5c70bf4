package dev.sinter.bitcode.emit;

import dev.sinter.bitcode.abi.Target;
import dev.sinter.bitcode.llvm.Type;
import it.unimi.dsi.fastutil.ints.IntArrayList;
import java.util.Arrays;

/** One of LLVM's values as SSA values, in the way that {@link Target#parts} says. Nothing writes to the array. */
public record Term(Type type, int... parts) {
    public static final Term NOTHING = new Term(Type.VOID);

    /** The only part. */
    public int value() {
        return parts[0];
    }

    /** The width of a scalar, or of each lane. */
    public int bits() {
        return type.scalar().bits();
    }

    public Term as(Type other) {
        return new Term(other, parts);
    }

    /** The vector or aggregate whose parts are all of these members'. */
    public static Term join(Type type, Term... members) {
        IntArrayList parts = new IntArrayList();
        for (Term member : members) {
            parts.addElements(parts.size(), member.parts);
        }
        return new Term(type, parts.toIntArray());
    }

    /** The members of an aggregate, or the lanes of a vector that is not packed. */
    public Term[] members(Target target) {
        Term[] members = new Term[(int) type.count()];
        for (int i = 0, start = 0; i < members.length; i++) {
            int end = start + target.parts(type.member(i)).length;
            members[i] = new Term(type.member(i), Arrays.copyOfRange(parts, start, end));
            start = end;
        }
        return members;
    }
}
