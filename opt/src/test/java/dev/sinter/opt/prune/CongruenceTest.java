package dev.sinter.opt.prune;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sinter.ir.program.Function;
import dev.sinter.ir.program.Program;
import dev.sinter.wasm.code.Code;
import dev.sinter.wasm.code.Opcode;
import dev.sinter.wasm.code.RelocationType;
import dev.sinter.wasm.code.Relocations;
import dev.sinter.wasm.io.ByteWriter;
import dev.sinter.wasm.type.FunctionType;
import java.util.Arrays;
import java.util.Random;
import org.junit.jupiter.api.Test;

class CongruenceTest {
    private final Program program = new Program();

    /** Adds a function that pushes a mark, drops it, and makes these calls. */
    private void add(int mark, int... callees) {
        ByteWriter out = new ByteWriter();
        Relocations relocations = new Relocations(callees.length);
        out.u32(0);
        Opcode.I32_CONST.write(out);
        out.signed(mark);
        Opcode.DROP.write(out);
        for (int callee : callees) {
            Opcode.CALL.write(out);
            relocations.add(out.size(), RelocationType.FUNCTION_INDEX_LEB, callee, 0);
            out.u32(callee);
        }
        Opcode.END.write(out);
        Function function = new Function(null, program.typeIndexFor(FunctionType.NOTHING), null);
        function.setCode(new Code(out.toSlice(), relocations));
        program.functions().add(function);
    }

    @Test
    void classesAreThoseOfTheDefinition() {
        for (int seed = 0; seed < 300; seed++) {
            Random random = new Random(seed);
            int count = 2 + random.nextInt(24);
            int[] marks = new int[count];
            int[][] callees = new int[count][];
            program.functions().clear();
            for (int function = 0; function < count; function++) {
                marks[function] = random.nextInt(8) / 7;
                callees[function] =
                        random.ints(1 + random.nextInt(8) / 7, 0, count).toArray();
                add(marks[function], callees[function]);
            }
            int[] classes = Congruence.classes(program);
            boolean[][] differ = differences(marks, callees);
            for (int one = 0; one < count; one++) {
                for (int other = 0; other < count; other++) {
                    assertThat(classes[one] != classes[other])
                            .as("seed %d", seed)
                            .isEqualTo(differ[one][other]);
                }
            }
        }
    }

    /** Two functions differ if their own code does, or if their callees at some call do. */
    private static boolean[][] differences(int[] marks, int[][] callees) {
        boolean[][] differ = new boolean[marks.length][marks.length];
        for (int depth = 0; depth <= marks.length; depth++) {
            for (int one = 0; one < marks.length; one++) {
                for (int other = 0; other < marks.length; other++) {
                    differ[one][other] |= marks[one] != marks[other] || callees[one].length != callees[other].length;
                    for (int call = 0; !differ[one][other] && call < callees[one].length; call++) {
                        differ[one][other] = differ[callees[one][call]][callees[other][call]];
                    }
                }
            }
        }
        return differ;
    }

    @Test
    void twoLongChainsMatchWithinTheBudget() {
        int length = 50_000;
        for (int function = 0; function < 2 * length; function++) {
            add(0, function % length == 0 ? new int[0] : new int[] {function - 1});
        }
        int[] classes = Congruence.classes(program);
        assertThat(Arrays.copyOf(classes, length)).isEqualTo(Arrays.copyOfRange(classes, length, 2 * length));
        assertThat(Arrays.stream(classes).distinct().count()).isEqualTo(length);
    }
}
