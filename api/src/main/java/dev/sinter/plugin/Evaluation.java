package dev.sinter.plugin;

import dev.sinter.ir.interpret.LinkTimeRun;
import dev.sinter.ir.interpret.Unknowable;
import dev.sinter.ir.program.DataObject;
import dev.sinter.ir.program.Renumbering;
import java.util.BitSet;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Interprets a link's functions, from the first values of its data, and can make what they leave the new first values.
 * Addresses stay symbolic. A call that depends on the layout, the host or a global other than the stack pointer has no
 * outcome; nor has one that traps. All calls together have five million steps.
 *
 * <p>{@code memcpy}, {@code memmove}, {@code memset} and {@code strlen} are taken to be the C library's.
 */
public final class Evaluation {
    /** What a call would do. */
    public final class Outcome {
        private final Map<Integer, DataObject> changes;
        private final BitSet called;
        private final int commitsBefore = commits;

        private Outcome(Map<Integer, DataObject> changes, BitSet called) {
            this.changes = changes;
            this.called = called;
        }

        /** The functions that it ran. */
        public List<Function> functions() {
            int[] indices = Renumbering.members(called);
            return Snapshot.of(indices.length, i -> members.functions().get(indices[i]));
        }

        /** About how many bytes its data adds to the output, where runs of zeros take none. */
        public long addedBytes() {
            long added = 0;
            for (Map.Entry<Integer, DataObject> change : changes.entrySet()) {
                added += weight(change.getValue())
                        - weight(members.data().get(change.getKey()).object());
            }
            return added;
        }

        /**
         * Changes the data as the call would. The caller must then see to it that the program does not make the call.
         *
         * @throws IllegalStateException if an outcome has been committed since this one was found
         */
        public void commit() {
            members.check();
            if (commits != commitsBefore) {
                throw new IllegalStateException("the data has changed since this outcome was found");
            }
            commits++;
            changes.forEach(members.bench.edit().dataObjects()::set);
            members.forgetReferences();
        }
    }

    private static final long FUEL = 5_000_000;

    /** A shorter run of zeros costs less than the header of another segment. */
    private static final int FREE_ZEROS = 8;

    private final Members members;
    private final Map<Integer, LinkTimeRun.Routine> routines = new HashMap<>();
    private final Map<Integer, Optional<dev.sinter.ir.ssa.Body>> bodies = new HashMap<>();
    private final BitSet forbidden = new BitSet();
    private int heap = -1;
    private int heapLimit;
    private long fuel = FUEL;
    private int commits;

    Evaluation(Members members) {
        this.members = members;
        Type address = members.memories().getFirst().addressType();
        for (Function function : members.functions()) {
            LinkTimeRun.Routine routine = switch (function.name()) {
                case "memcpy", "memmove" -> LinkTimeRun.Routine.COPY;
                case "memset" -> LinkTimeRun.Routine.FILL;
                case "strlen" -> LinkTimeRun.Routine.STRING_LENGTH;
                default -> null;
            };
            if (routine != null && hasSignatureOf(routine, function.signature(), address)) {
                routines.put(function.index(), routine);
            }
        }
    }

    private static boolean hasSignatureOf(LinkTimeRun.Routine routine, Signature signature, Type address) {
        List<Type> parameters = routine == LinkTimeRun.Routine.STRING_LENGTH
                ? List.of(address)
                : List.of(address, routine == LinkTimeRun.Routine.FILL ? Type.I32 : address, address);
        return signature.parameters().equals(parameters) && signature.results().equals(List.of(address));
    }

    /** Gives no outcome to later calls that touch this variable, as its first value is not the one that they would see. */
    public void forbid(Data data) {
        forbidden.set(data.indexIn(members));
    }

    /**
     * Serves calls of allocators by lengthening a variable. The program must then not hand those blocks to its own heap.
     *
     * @param limit a call that would leave the variable with more bytes has no outcome
     * @param allocators functions that take a size and give a block
     * @param releasers functions that take a block first and give nothing
     */
    public void allocateFrom(
            Data variable, int limit, Collection<Function> allocators, Collection<Function> releasers) {
        Type address = members.memories().getFirst().addressType();
        heap = variable.indexIn(members);
        heapLimit = limit;
        for (Function function : allocators) {
            serve(function, LinkTimeRun.Routine.ALLOCATE, address, List.of(address));
        }
        for (Function function : releasers) {
            serve(function, LinkTimeRun.Routine.RELEASE, address, List.of());
        }
    }

    private void serve(Function function, LinkTimeRun.Routine routine, Type first, List<Type> results) {
        Signature signature = function.signature();
        if (signature.parameters().indexOf(first) != 0 || !signature.results().equals(results)) {
            throw new IllegalArgumentException(function + " has the wrong signature for its part in allocation");
        }
        routines.put(function.indexIn(members), routine);
    }

    /** Tries a function that has no parameters. Nothing changes until the outcome is committed. */
    public Optional<Outcome> call(Function function) {
        if (!function.signature().parameters().isEmpty()) {
            throw new IllegalArgumentException(function + " has parameters");
        }
        LinkTimeRun run = new LinkTimeRun(
                members.bench.program(),
                new LinkTimeRun.Setting(this::body, object -> !forbidden.get(object), routines, heap),
                fuel);
        try {
            Map<Integer, DataObject> changes = run.run(function.indexIn(members), members.symbols()::startOf);
            DataObject blocks = changes.get(heap);
            return blocks != null && blocks.bytes().length() > heapLimit
                    ? Optional.empty()
                    : Optional.of(new Outcome(changes, run.called()));
        } catch (Unknowable dependence) {
            return Optional.empty();
        } finally {
            fuel = run.fuel();
            bodies.clear();
        }
    }

    private dev.sinter.ir.ssa.@Nullable Body body(int function) {
        return bodies.computeIfAbsent(function, _ -> Optional.ofNullable(members.bench.lift(function)))
                .orElse(null);
    }

    private static long weight(DataObject object) {
        byte[] bytes = object.bytes().toArray();
        for (int i = 0; i < object.relocations().count(); i++) {
            bytes[object.relocations().offset(i)] = 1;
        }
        long weight = 0;
        int zeros = FREE_ZEROS;
        for (byte content : bytes) {
            weight += content == 0 ? 0 : 1 + Math.min(zeros, FREE_ZEROS);
            zeros = content == 0 ? zeros + 1 : 0;
        }
        return weight;
    }
}
