package dev.sinter.opt.memory;

import dev.sinter.ir.ssa.Body;
import dev.sinter.ir.ssa.Constants;
import dev.sinter.ir.ssa.Substitution;
import dev.sinter.ir.ssa.Variables;
import dev.sinter.wasm.code.Opcode;
import dev.sinter.wasm.code.Traits;
import dev.sinter.wasm.type.ValueType;
import it.unimi.dsi.fastutil.ints.Int2ObjectMap;
import it.unimi.dsi.fastutil.ints.Int2ObjectOpenHashMap;
import it.unimi.dsi.fastutil.ints.IntArrayList;
import it.unimi.dsi.fastutil.ints.IntArrays;
import it.unimi.dsi.fastutil.ints.IntOpenHashSet;
import it.unimi.dsi.fastutil.ints.IntSet;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.Objects;

/**
 * Replaces the loads and stores of private frames and stack slots by values. One qualifies if it has not leaked and all its accesses
 * have constant offsets, so that they are all there is to its bytes.
 *
 * <p>Accesses that overlap form a <em>cluster</em>. It is cut wherever one of them starts or ends, and each piece becomes a
 * variable whose low bytes are the piece's. What is read before it is written is undefined, and becomes zero.
 */
final class SlotPromoter {
    /** A cluster stays in memory if its accesses would be cut more often than this, for each one that there is. */
    private static final int MAX_CUTS_PER_ACCESS = 1;

    /** Piece {@code i} lies between {@code cuts[i]} and the next cut, and is the variable {@code firstVariable + i}. */
    private record Cluster(int[] cuts, int[] types, int firstVariable) {
        int pieceAt(int offset) {
            return Arrays.binarySearch(cuts, offset);
        }
    }

    private final Body body;
    private final Origins origins;
    private final Variables variables;
    private final Substitution loads;
    private final Bytes bytes = new Bytes(this::insert);
    private final Int2ObjectMap<Cluster> clusters = new Int2ObjectOpenHashMap<>();
    private final Int2ObjectMap<List<Cluster>> clustersByRoot = new Int2ObjectOpenHashMap<>();

    /** How many more variables may be reset where a slot begins. */
    private int forgettable;

    private int position;

    private SlotPromoter(Body body, Origins origins) {
        this.body = body;
        this.origins = origins;
        variables = new Variables(body);
        loads = new Substitution(body);
        forgettable = body.valueCount();
    }

    /** Returns whether it changed the body, whose origins are then out of date. */
    static boolean run(Body body, Origins origins) {
        SlotPromoter promoter = new SlotPromoter(body, origins);
        int[] accesses = promoter.privateAccesses();
        if (accesses.length == 0 || !body.flow().dominators().isReducible()) {
            return false;
        }
        promoter.findClusters(accesses);
        if (promoter.clusters.isEmpty()) {
            return false;
        }
        for (int effect : origins.effects()) {
            Cluster cluster = promoter.clusters.get(effect);
            if (cluster != null) {
                promoter.replace(effect, cluster);
            } else if (body.opcode(effect) == Opcode.STACK_BEGIN) {
                promoter.forget(effect);
            }
        }
        promoter.loads.apply();
        promoter.variables.finish();
        return true;
    }

    /** The accesses to the frames and slots that qualify. */
    private int[] privateAccesses() {
        IntArrayList accesses = new IntArrayList();
        BitSet isIndexed = new BitSet();
        IntArrayList effects = origins.effects();
        for (int i = 0; i < effects.size(); i++) {
            Origins.Target target = origins.target(effects.getInt(i));
            if (target != null && Origins.isLocal(target.origin()) && !origins.hasLeaked(~target.origin())) {
                accesses.add(effects.getInt(i));
                if (target.offset() == Origins.INDEXED) {
                    isIndexed.set(~target.origin());
                }
            }
        }
        accesses.removeIf(access -> isIndexed.get(root(access)));
        return accesses.toIntArray();
    }

    private void findClusters(int[] accesses) {
        IntArrays.stableSort(
                accesses,
                (a, b) -> root(a) != root(b) ? Integer.compare(root(a), root(b)) : Integer.compare(start(a), start(b)));
        for (int first = 0, next; first < accesses.length; first = next) {
            int end = end(accesses[first]);
            for (next = first + 1;
                    next < accesses.length
                            && root(accesses[next]) == root(accesses[first])
                            && start(accesses[next]) < end;
                    next++) {
                end = Math.max(end, end(accesses[next]));
            }
            addCluster(Arrays.copyOfRange(accesses, first, next));
        }
    }

    private void addCluster(int[] accesses) {
        int[] cuts = cutsOf(accesses);
        int[] types = new int[cuts.length - 1];
        int extraPieces = 0;
        for (int access : accesses) {
            int piece = Arrays.binarySearch(cuts, start(access));
            int count = Arrays.binarySearch(cuts, end(access)) - piece;
            int type = Bytes.typeOf(body.opcode(access));
            if (!Bytes.isDirect(body.opcode(access)) || (type == ValueType.V128 && count > 1)) {
                return;
            }
            extraPieces += count - 1;
            if (count == 1 && Bytes.sizeOf(type) == body.opcode(access).width()) {
                types[piece] = type;
            }
        }
        if (extraPieces > MAX_CUTS_PER_ACCESS * accesses.length) {
            return;
        }
        int lastVariable = 0;
        for (int piece = 0; piece < types.length; piece++) {
            types[piece] = types[piece] != 0 ? types[piece] : Bytes.integerOfSize(cuts[piece + 1] - cuts[piece]);
            lastVariable = variables.declare(types[piece]);
        }
        Cluster cluster = new Cluster(cuts, types, lastVariable + 1 - types.length);
        clustersByRoot
                .computeIfAbsent(root(accesses[0]), _ -> new ArrayList<>())
                .add(cluster);
        for (int access : accesses) {
            clusters.put(access, cluster);
        }
    }

    private int[] cutsOf(int[] accesses) {
        IntSet distinct = new IntOpenHashSet();
        for (int access : accesses) {
            distinct.add(start(access));
            distinct.add(end(access));
        }
        int[] cuts = distinct.toIntArray();
        Arrays.sort(cuts);
        return cuts;
    }

    private void replace(int access, Cluster cluster) {
        position = access;
        body.setCurrentLocation(body.location(access));
        Opcode opcode = body.opcode(access);
        int first = cluster.pieceAt(start(access));
        int end = cluster.pieceAt(end(access));
        if (opcode.has(Traits.WRITES)) {
            int value = loads.resolve(body.operand(access, 1));
            for (int piece = first; piece < end; piece++) {
                int skipped = cluster.cuts[piece] - start(access);
                int part = bytes.extract(value, Bytes.typeOf(opcode), skipped, cluster.types[piece]);
                variables.write(body.block(access), cluster.firstVariable + piece, part);
            }
        } else {
            int type = Bytes.typeOf(opcode);
            loads.replace(
                    access,
                    bytes.finish(
                            opcode, end == first + 1 ? read(cluster, first, type) : join(cluster, first, end, type)));
        }
        body.remove(access);
    }

    /** A slot's old values need not live around a loop that begins it anew. */
    private void forget(int begin) {
        for (Cluster cluster : clustersByRoot.getOrDefault(body.operand(begin, 0), List.of())) {
            for (int piece = 0; piece < cluster.types.length && forgettable-- > 0; piece++) {
                int zero = Constants.zero(body, cluster.types[piece]);
                body.insertBefore(begin, zero);
                variables.write(body.block(begin), cluster.firstVariable + piece, zero);
            }
            if (forgettable <= 0) {
                return;
            }
        }
    }

    private int read(Cluster cluster, int piece, int type) {
        return bytes.extract(
                variables.read(body.block(position), cluster.firstVariable + piece), cluster.types[piece], 0, type);
    }

    private int join(Cluster cluster, int first, int end, int type) {
        int[] cuts = cluster.cuts;
        int integer = Bytes.integerOfSize(Bytes.sizeOf(type));
        int value = bytes.keepLow(read(cluster, first, integer), integer, cuts[first + 1] - cuts[first]);
        for (int piece = first + 1; piece < end; piece++) {
            int high = read(cluster, piece, integer);
            value = bytes.join(value, cuts[piece] - cuts[first], high, cuts[piece + 1] - cuts[piece], integer);
        }
        return bytes.extract(value, integer, 0, type);
    }

    private int insert(Opcode opcode, int type, int a, int b, long immediate) {
        int count = a == Body.NONE ? 0 : b == Body.NONE ? 1 : 2;
        int instruction = body.create(opcode, type, count, immediate, 0);
        for (int i = 0; i < count; i++) {
            body.setOperand(instruction, i, i == 0 ? a : b);
        }
        body.insertBefore(position, instruction);
        return instruction;
    }

    private int root(int access) {
        return ~Objects.requireNonNull(origins.target(access)).origin();
    }

    private int start(int access) {
        return Objects.requireNonNull(origins.target(access)).offset();
    }

    private int end(int access) {
        return start(access) + body.opcode(access).width();
    }
}
