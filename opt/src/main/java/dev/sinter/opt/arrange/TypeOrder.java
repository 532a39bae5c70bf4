package dev.sinter.opt.arrange;

import dev.sinter.ir.program.CodeWalk;
import dev.sinter.ir.program.Function;
import dev.sinter.ir.program.IndexSpace;
import dev.sinter.ir.program.Program;
import dev.sinter.ir.program.Renumbering;
import dev.sinter.wasm.code.Code;
import dev.sinter.wasm.code.RelocationType;
import dev.sinter.wasm.module.ElementSegment;
import dev.sinter.wasm.type.DefinedType;
import dev.sinter.wasm.type.GlobalType;
import dev.sinter.wasm.type.TableType;
import dev.sinter.wasm.type.ValueType;
import it.unimi.dsi.fastutil.ints.IntArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.IntUnaryOperator;
import java.util.function.UnaryOperator;

/**
 * Prunes and orders the types of a program with typed references. Other passes leave those in their places, since they
 * name each other and appear in code without relocations.
 *
 * <p>A recursion group decides the identity of its types, so it moves or goes as a whole. The busiest groups come first,
 * each after those that it refers to.
 */
public final class TypeOrder {
    private static final int UNPLACED = -1;

    private final Program program;
    private final List<DefinedType> types;

    /** By the first index of each group. */
    private final int[] uses;

    private final int[] places;
    private final IntArrayList order = new IntArrayList();

    private TypeOrder(Program program) {
        this.program = program;
        types = List.copyOf(program.types());
        uses = new int[types.size()];
        places = new int[types.size()];
        Arrays.fill(places, UNPLACED);
    }

    public static void run(Program program) {
        if (Renumbering.canMoveTypes(program)) {
            return;
        }
        TypeOrder pass = new TypeOrder(program);
        pass.countUses();
        pass.placeGroups();
        Renumbering renumbering = new Renumbering(program);
        renumbering.arrange(IndexSpace.TYPE, pass.order.toIntArray());
        renumbering.apply();
        program.types().replaceAll(type -> type.renumbered(index -> pass.places[index]));
        pass.mapHeapTypes(index -> pass.places[index]);
    }

    private int count(int type) {
        uses[types.get(type).groupStart()]++;
        return type;
    }

    private void countUses() {
        for (Function function : program.functions()) {
            count(function.typeIndex());
        }
        for (int tag = 0; tag < program.tags().size(); tag++) {
            count(program.tagTypeIndex(tag));
        }
        mapHeapTypes(this::count);
        mapCode(this::countRelocations, this::countRelocations);
    }

    private Code countRelocations(Code code) {
        for (int i = 0; i < code.relocations().count(); i++) {
            if (code.relocations().type(i) == RelocationType.TYPE_INDEX_LEB) {
                count(code.relocations().target(i));
            }
        }
        return code;
    }

    private void placeGroups() {
        IntArrayList pending = new IntArrayList(Renumbering.identity(types.size()));
        pending.removeIf((int type) -> uses[type] == 0);
        pending.sort((int one, int other) ->
                density(one) != density(other) ? Double.compare(density(one), density(other)) : other - one);
        // A group's index asks for those that it needs; its complement says that they have their places.
        while (!pending.isEmpty()) {
            int entry = pending.popInt();
            int start = entry < 0 ? ~entry : entry;
            if (places[start] != UNPLACED) {
                continue;
            }
            if (entry >= 0) {
                pending.add(~start);
            }
            for (int type = start; type < start + types.get(start).groupSize(); type++) {
                if (entry < 0) {
                    places[type] = order.size();
                    order.add(type);
                } else {
                    addNeeds(type, pending);
                }
            }
        }
    }

    private double density(int group) {
        return (double) uses[group] / types.get(group).groupSize();
    }

    private void addNeeds(int type, IntArrayList groups) {
        types.get(type).renumbered(other -> {
            if (other < types.get(type).groupStart()) {
                groups.add(types.get(other).groupStart());
            }
            return other;
        });
    }

    /** Covers the indices in all value types outside the type section. */
    private void mapHeapTypes(IntUnaryOperator mapping) {
        program.globals()
                .replaceAll(global -> global.withType(new GlobalType(
                        ValueType.renumbered(global.type().type(), mapping),
                        global.type().mutable())));
        program.tables()
                .replaceAll(table -> table.withType(new TableType(
                        ValueType.renumbered(table.type().element(), mapping),
                        table.type().limits())));
        program.elementSegments()
                .replaceAll(segment -> new ElementSegment(
                        segment.mode(), ValueType.renumbered(segment.type(), mapping), segment.items()));
        mapCode(body -> body.withHeapTypes(mapping, true), expression -> expression.withHeapTypes(mapping, false));
    }

    private void mapCode(UnaryOperator<Code> bodies, UnaryOperator<Code> expressions) {
        CodeWalk.replaceEach(program, bodies);
        program.globals().replaceAll(global -> global.mapCode(expressions));
        program.tables().replaceAll(table -> table.mapCode(expressions));
        program.elementSegments().replaceAll(segment -> segment.mapCode(expressions));
    }
}
