package dev.sinter.x64.instrument;

import dev.sinter.ir.program.Function;
import dev.sinter.ir.program.Program;
import dev.sinter.x64.abi.InstrumentRecord;
import dev.sinter.x64.image.Instruments;
import dev.sinter.x64.machine.AllocatedFunction;
import dev.sinter.x64.machine.Argument;
import dev.sinter.x64.machine.MachineFunction;
import it.unimi.dsi.fastutil.ints.IntArrayList;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** What is being added to one program. Nothing depends on the threads, since only serial steps give out numbers. */
public final class Instrumentation {
    /** Far more than a program has blocks, and few enough that their offsets fit an instruction. */
    private static final int MOST_COUNTERS = 1 << 26;

    private final Program program;
    private List<Workpiece> functions = List.of();
    private final List<Instruments.Callee> callees = new ArrayList<>();
    private final Map<String, Integer> cFunctions = new HashMap<>();
    private final List<Instruments.Counters> counters = new ArrayList<>();
    private final Map<String, Integer> counterArrays = new HashMap<>();
    private final IntArrayList firstCounters = IntArrayList.of(0);
    private final List<Instruments.Probed> probed = new ArrayList<>();

    /** For each function of the program, its index in {@link #probed}, or -1. */
    private final int[] subjects;

    private final BitSet raisesEvents = new BitSet();

    public Instrumentation(Program program, @Nullable ProbeChoice probes) {
        this.program = program;
        subjects = new int[program.functions().size()];
        Arrays.fill(subjects, -1);
        for (int function = 0; probes != null && function < subjects.length; function++) {
            if (probes.hasChosen(program.functions().get(function))) {
                raisesEvents.set(function);
                subjectOf(function);
            }
        }
    }

    /** The functions that passes see: those that the program defines, in its order. */
    public List<Workpiece> functions() {
        return functions;
    }

    /** Shows these functions to each pass in turn. */
    public void run(List<Instrumenter> passes, List<Workpiece> defined) {
        functions = List.copyOf(defined);
        for (Instrumenter pass : passes) {
            pass.run(this);
        }
    }

    /** Takes the code of any symbol. */
    public Workpiece open(int symbol, AllocatedFunction function) {
        return new Workpiece(this, program, symbol, function);
    }

    /** Adds a function's probes, outside all that passes have inserted. Any thread may call this. */
    public AllocatedFunction close(Workpiece function) {
        int symbol = function.symbol();
        if (raisesEvents.get(symbol)) {
            Probes.insert(program, function, subjects[symbol]);
        }
        return function.weave();
    }

    int subjectOf(int index) {
        if (subjects[index] < 0) {
            Function function = program.functions().get(index);
            subjects[index] = probed.size();
            probed.add(new Instruments.Probed(
                    ProbeChoice.nameOf(function), function.importName() != null, raisesEvents.get(index)));
        }
        return subjects[index];
    }

    /** Returns its {@link InsertedCall#TARGET}. */
    public int declare(Instruments.Callee callee) {
        Integer known = callee.method() == null ? cFunctions.putIfAbsent(callee.name(), callees.size()) : null;
        if (known == null) {
            callees.add(callee);
            return callees.size() - 1;
        }
        if (!Arrays.equals(callees.get(known).parameters(), callee.parameters())) {
            throw new IllegalArgumentException("the C function " + callee.name() + " already has other parameters");
        }
        return known;
    }

    /** Returns the first of the counters of that name, which are made if they are new. */
    public Argument.Counter counters(String name, int length) {
        Integer known = counterArrays.get(name);
        if (known == null) {
            if (length < 1 || length > MOST_COUNTERS - firstCounters.topInt()) {
                throw new IllegalArgumentException("cannot add " + length + " counters named " + name
                        + ": an array has one at least, and a program " + MOST_COUNTERS + " at most");
            }
            known = counters.size();
            counterArrays.put(name, known);
            counters.add(new Instruments.Counters(name, length));
            firstCounters.add(firstCounters.topInt() + length);
        } else if (counters.get(known).length() != length) {
            throw new IllegalArgumentException("the counters named " + name + " already have another length");
        }
        int offset = InstrumentRecord.COUNTERS + Long.BYTES * firstCounters.getInt(known);
        return new Argument.Counter(MachineFunction.RECORD, offset);
    }

    public Instruments finish(List<Instruments.Sled> sleds) {
        return new Instruments(callees, counters, probed, sleds);
    }
}
