package dev.sinter.opt;

import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.sinter.ir.program.Function;
import dev.sinter.ir.program.PassFailure;
import dev.sinter.ir.program.Program;
import dev.sinter.ir.ssa.Body;
import dev.sinter.ir.ssa.BodyCodec;
import dev.sinter.ir.ssa.Effort;
import dev.sinter.ir.ssa.Rewriter;
import dev.sinter.opt.calls.Plan;
import dev.sinter.opt.calls.Survey;
import dev.sinter.opt.rulebook.RuleBook;
import dev.sinter.wasm.code.Code;
import dev.sinter.wasm.code.Opcode;
import dev.sinter.wasm.code.RelocationType;
import dev.sinter.wasm.code.Relocations;
import dev.sinter.wasm.io.ByteWriter;
import dev.sinter.wasm.module.Export;
import dev.sinter.wasm.type.ExternalType;
import dev.sinter.wasm.type.FunctionType;
import dev.sinter.wasm.type.ValueType;
import java.util.List;
import java.util.Set;
import java.util.function.IntPredicate;
import org.junit.jupiter.api.Test;

/** Plants faults in the second of two functions, and checks that the report names it and the pass. */
class PassFailureTest {
    private static final FunctionType OF_VICTIM = new FunctionType(new int[] {ValueType.I32}, new int[0]);
    private static final List<Throwable> FAULTS =
            List.of(new IllegalStateException("planted"), new AssertionError("planted"), new StackOverflowError());

    /** Takes every function for an empty one, and fails at one of its jobs on the victim. */
    private record FaultyCodec(String job, Throwable fault) implements BodyCodec {
        static final FaultyCodec SOUND = new FaultyCodec("none", new AssertionError());

        private void work(String name, FunctionType signature) {
            if (name.equals(job) && signature.equals(OF_VICTIM)) {
                raise(fault);
            }
        }

        @Override
        public void validate(FunctionType signature, Code code) {
            work("validate", signature);
        }

        @Override
        public Body lift(FunctionType signature, Code code) {
            work("lift", signature);
            Body body = new Body(signature, 0);
            body.append(Body.ENTRY, body.create(Opcode.RETURN, ValueType.VOID, 0, 0, 0));
            return body;
        }

        @Override
        public Body lift(FunctionType signature, Code code, Rewriter.Factory rewriters) {
            return lift(signature, code);
        }

        @Override
        public Code lower(Body body, Effort effort, IntPredicate mayThrow) {
            work("lower", body.signature());
            return code(Opcode.NOP);
        }

        @Override
        public void verify(FunctionType signature, Code code) {}

        @Override
        public int size(Code code) {
            return code.bytes().length();
        }
    }

    @Test
    void aFaultOfTheCodecNamesItsPhase() {
        for (Throwable fault : FAULTS) {
            assertBlames("validate", fault, () -> optimise(Level.O2, new FaultyCodec("validate", fault)));
            assertBlames("survey", fault, () -> optimise(Level.O2, new FaultyCodec("lift", fault)));
            assertBlames("lift", fault, () -> optimise(Level.O1, new FaultyCodec("lift", fault)));
            assertBlames("lower", fault, () -> optimise(Level.O2, new FaultyCodec("lower", fault)));
        }
    }

    @Test
    void aFaultOnTheWayToAProcessorNamesItsPhase() {
        for (Throwable fault : FAULTS) {
            Finisher finisher =
                    new Finisher(program(code(Opcode.NOP)), new FaultyCodec("lift", fault), options(Level.O2));
            assertBlames("lift", fault, () -> finisher.finish(1));
        }
    }

    @Test
    void aFaultOfAStepNamesIt() {
        Program program = program(code(Opcode.NOP));
        Options options = options(Level.O2);
        Goal goal = Goal.of(program, Level.O2, Target.WASM);
        Compilation compilation = new Compilation(program, goal, 1, () -> FaultyCodec.SOUND, options.progress());
        Survey survey = new Survey(program);
        Context context = new Context(program, goal, options.rules(), survey.effects(), survey.heap(), Set.of());
        for (Throwable fault : FAULTS) {
            Pipeline.Step sound = Pipeline.STEPS.getFirst();
            List<Pipeline.Step> steps =
                    List.of(sound, new Pipeline.Step("faulty", sound.scope(), (_, _) -> raise(fault)), sound);
            FunctionOptimizer worker =
                    new FunctionOptimizer(compilation, context, new Plan(survey, goal), steps, options);
            assertBlames("faulty", fault, () -> worker.optimize(1));
        }
    }

    @Test
    void aPassThatDecodesAllFunctionsNamesTheOneAtFault() {
        for (String pass : List.of("merge-similar", "outline")) {
            assertBlamesOnlyPass(pass, program(code(Opcode.LOCAL_GET, 9)));
        }
    }

    @Test
    void aPassThatFollowsRelocationsNamesTheFunctionAtFault() {
        Relocations relocations = new Relocations(1);
        relocations.add(2, RelocationType.SECTION_OFFSET_I32, 0, 0);
        for (String pass : List.of("prune", "fold-duplicates")) {
            assertBlamesOnlyPass(pass, program(code(Opcode.I32_CONST, 0).withRelocations(relocations)));
        }
    }

    @Test
    void aFaultOutsideAllFunctionsNamesThePass() {
        Program program = program(code(Opcode.NOP));
        program.exports().add(new Export("missing", ExternalType.Kind.GLOBAL, 9));
        assertThatThrownBy(() -> runOnly("prune", program))
                .isInstanceOf(PassFailure.class)
                .hasMessageStartingWith("in pass prune on the whole program: ");
    }

    private static void assertBlames(String pass, Throwable fault, Runnable work) {
        assertThatThrownBy(work::run)
                .isInstanceOf(PassFailure.class)
                .hasMessage("in pass " + pass + " on function victim: " + fault)
                .cause()
                .isSameAs(fault);
    }

    private static void assertBlamesOnlyPass(String pass, Program program) {
        assertThatThrownBy(() -> runOnly(pass, program))
                .isInstanceOf(PassFailure.class)
                .hasMessageStartingWith("in pass " + pass + " on function victim: java.lang.");
    }

    private static void optimise(Level level, BodyCodec codec) {
        Optimizer.run(program(code(Opcode.NOP)), () -> codec, options(level));
    }

    private static void runOnly(String pass, Program program) {
        Optimizer.runOnly(List.of(pass), program, () -> FaultyCodec.SOUND, options(Level.OZ));
    }

    private static Options options(Level level) {
        return new Options(level, 2, RuleBook.standard(), Set.of(), Set.of(), false, _ -> {});
    }

    private static Program program(Code ofVictim) {
        Program program = new Program();
        export(program, "bystander", FunctionType.NOTHING, code(Opcode.NOP));
        export(program, "victim", OF_VICTIM, ofVictim);
        program.markFullyRelocated();
        return program;
    }

    private static void export(Program program, String name, FunctionType signature, Code code) {
        Function function = new Function(name, program.typeIndexFor(signature), null);
        function.setCode(code);
        program.exports()
                .add(new Export(
                        name, ExternalType.Kind.FUNCTION, program.functions().size()));
        program.functions().add(function);
    }

    /** A body of one instruction. */
    private static Code code(Opcode opcode, int... immediates) {
        ByteWriter out = new ByteWriter();
        out.u32(0);
        opcode.write(out);
        for (int immediate : immediates) {
            out.u32(immediate);
        }
        Opcode.END.write(out);
        return Code.of(out.toSlice());
    }

    private static void raise(Throwable fault) {
        if (fault instanceof Error error) {
            throw error;
        }
        throw (RuntimeException) fault;
    }
}
