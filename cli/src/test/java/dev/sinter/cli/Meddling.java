package dev.sinter.cli;

import dev.sinter.machine.Access;
import dev.sinter.machine.Assembly;
import dev.sinter.machine.Callee;
import dev.sinter.machine.Counters;
import dev.sinter.machine.MachineBlock;
import dev.sinter.machine.MachineEdge;
import dev.sinter.machine.MachineFunction;
import dev.sinter.machine.MachineInstruction;
import dev.sinter.machine.MachinePass;
import dev.sinter.machine.MachineProgram;
import dev.sinter.machine.Operand;
import dev.sinter.machine.Register;
import dev.sinter.machine.Site;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.lang.foreign.Arena;
import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.Linker;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.SymbolLookup;
import java.lang.foreign.ValueLayout;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.SplittableRandom;

/** Machine passes that do all they can to disturb a program in the JVM, and must fail to. */
final class Meddling {
    static final Path SOURCES = Workspace.RESOURCES.resolve("probes");

    private static final MethodHandle CLOBBER = loadClobber();
    private static final int SCRATCH_REGISTERS = 5;

    private final MachineProgram program;
    private final SplittableRandom random;
    private final Callee clobber;
    private final Counters counters;

    private Meddling(MachineProgram program, long seed) {
        this.program = program;
        this.random = new SplittableRandom(seed);
        this.clobber = program.javaMethod(MethodHandles.dropArguments(CLOBBER, 1, long.class, int.class, float.class));
        this.counters = program.counters("counters", 16);
    }

    @SuppressWarnings("restricted")
    private static MethodHandle loadClobber() {
        try {
            Path library = Files.createTempFile("clobber", ".so");
            new Workspace(library.getParent())
                    .run(HostTools.named("gcc"), "-O1", "-shared", "-fPIC", SOURCES.resolve("clobber.c"), "-o", library)
                    .succeeded();
            MemorySegment function =
                    SymbolLookup.libraryLookup(library, Arena.global()).findOrThrow("clobber");
            Files.delete(library);
            return Linker.nativeLinker().downcallHandle(function, FunctionDescriptor.ofVoid(ValueLayout.JAVA_DOUBLE));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** Calls clobber.c before every instruction. */
    static void everywhere(MachineProgram program) {
        Callee clobber = program.javaMethod(CLOBBER);
        for (MachineFunction function : program.functions()) {
            function.instructions().forEach(instruction -> instruction.before().call(clobber, Operand.of(1.5)));
        }
    }

    /** Makes every kind of insertion, at every kind of site. */
    static MachinePass atRandom(long seed) {
        return program -> new Meddling(program, seed).run();
    }

    private void run() {
        for (MachineFunction function : program.functions()) {
            for (MachineInstruction instruction : function.instructions()) {
                Operand address = instruction.access().map(Access::address).orElse(Operand.of(-1));
                meddle(instruction.before(), instruction.liveBefore(), address);
                if (!instruction.endsBlock()) {
                    Set<Register> readable = instruction.liveAfter();
                    instruction.result().ifPresent(readable::add);
                    meddle(instruction.after(), readable, Operand.of(Long.MIN_VALUE));
                }
            }
            for (MachineBlock block : function.blocks()) {
                for (MachineEdge edge : block.outgoing()) {
                    meddle(edge.along(), edge.target().instructions().getFirst().liveBefore(), Register.R15);
                }
            }
        }
    }

    private void meddle(Site outer, Set<Register> live, Operand address) {
        while (random.nextInt(3) == 0) {
            Site site = random.nextInt(4) == 0 ? outer.sled() : outer;
            Operand integer = pick(live, false).orElseThrow();
            switch (random.nextInt(6)) {
                case 0 ->
                    site.call(
                            clobber,
                            Operand.of(2.5),
                            address,
                            integer,
                            pick(live, true).orElse(Operand.of(1)));
                case 1, 2 -> site.count(counters.get(random.nextInt(counters.length())));
                default -> site.assemble(code -> compute(code, live, integer));
            }
        }
    }

    private void compute(Assembly code, Set<Register> live, Operand integer) {
        if (live.contains(Register.FLAGS)) {
            code.add("setb", code.scratch());
        }
        for (int i = random.nextInt(SCRATCH_REGISTERS); i >= 0; i--) {
            Operand scratch = code.scratch();
            code.add("mov.64", scratch, random.nextBoolean() ? integer : Operand.of(random.nextLong(2)));
            code.add(random.nextBoolean() ? "not.64" : "neg.64", scratch);
        }
        for (int i = random.nextInt(15); i > 0; i--) {
            Operand vector = code.vectorScratch();
            code.add("vmovd.64", vector, integer);
            code.add("vpcmpeqd", vector, vector, vector);
        }
        if (random.nextBoolean()) {
            code.add("add.64", code.element(counters, integer), Operand.of(3));
        }
    }

    private Optional<Operand> pick(Set<Register> live, boolean isVector) {
        List<Register> fit = live.stream()
                .filter(register ->
                        register.isVector() == isVector && register != Register.FLAGS && register != Register.RSP)
                .toList();
        return fit.isEmpty() ? Optional.empty() : Optional.of(fit.get(random.nextInt(fit.size())));
    }
}
