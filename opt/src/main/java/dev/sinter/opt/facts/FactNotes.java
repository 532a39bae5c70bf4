package dev.sinter.opt.facts;

import dev.sinter.ir.ssa.Body;
import dev.sinter.ir.ssa.Constants;
import dev.sinter.wasm.type.ValueType;
import java.util.List;
import java.util.StringJoiner;

/** Spells what the analyses know of each value of a body, for a printer to put beside it. Top is left out. */
public final class FactNotes {
    private final Body body;
    private final Facts facts;
    private final DemandedBits demanded;

    public FactNotes(Body body) {
        this.body = body;
        facts = Facts.of(body);
        demanded = DemandedBits.of(body);
    }

    /** The note for a value, which may be empty. */
    public String note(int value) {
        int type = body.type(value);
        if (!FactTable.describes(type) || Constants.isInteger(body, value)) {
            return "";
        }
        long all = type == ValueType.I32 ? 0xffff_ffffL : -1;
        int row = facts.row(value);
        StringJoiner note = new StringJoiner(" ");
        addRanges(note, row, all);
        for (String bits : List.of("zeros", "ones")) {
            if (get(row, bits) != 0) {
                note.add(bits + "=0x" + Long.toHexString(get(row, bits) & all));
            }
        }
        if (demanded.need(value) != -1) {
            note.add("demanded=0x" + Long.toHexString(demanded.need(value) & all));
        }
        return note.toString();
    }

    private void addRanges(StringJoiner note, int row, long all) {
        long umin = get(row, "umin");
        long umax = get(row, "umax");
        long smin = get(row, "smin");
        long smax = get(row, "smax");
        if (umin != 0 || umax != -1) {
            note.add("unsigned=" + Long.toUnsignedString(umin & all) + ".." + Long.toUnsignedString(umax & all));
        }
        boolean isTop = smin == ~(all >>> 1) && smax == all >>> 1;
        if (!isTop && (smin < 0 || smin != umin || smax != umax)) {
            note.add("signed=" + smin + ".." + smax);
        }
    }

    private long get(int row, String component) {
        return facts.table().get(row, FactTable.COMPONENTS.indexOf(component));
    }
}
