package dev.sinter.x64.emit;

import static dev.sinter.x64.machine.MachineFunction.NONE;
import static dev.sinter.x64.machine.Registers.RAX;
import static dev.sinter.x64.machine.Registers.XMM0;
import static org.assertj.core.api.Assertions.assertThat;

import com.github.icedland.iced.x86.Mnemonic;
import dev.sinter.ir.eval.Trap;
import dev.sinter.wasm.debug.SourceFrame;
import dev.sinter.x64.abi.Bounds;
import dev.sinter.x64.abi.Routine;
import dev.sinter.x64.abi.Status;
import dev.sinter.x64.image.CatalogueRow;
import dev.sinter.x64.image.Image;
import dev.sinter.x64.image.Linkage;
import dev.sinter.x64.image.Spans;
import dev.sinter.x64.image.Symbol;
import dev.sinter.x64.machine.Instruction;
import dev.sinter.x64.machine.MachineFunction;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** In an image, every reference leads to what it names. */
class ImageBuilderTest {
    private static final int INLINED = 3;

    private final Image image = build();
    private final ByteBuffer bytes = ByteBuffer.wrap(image.code()).order(ByteOrder.LITTLE_ENDIAN);

    private static Image build() {
        Sketch caller = new Sketch().frame(8, 0);
        caller.code.addConstant(9, 9);
        caller.add(Instruction.VPSHUFD, 4, XMM0, NONE, NONE).at(MachineFunction.POOL, caller.code.addConstant(1, 2));
        caller.add(Instruction.LEA, 8, RAX, NONE, NONE).at(MachineFunction.SYMBOL, Routine.CATALOGUE.symbol());
        caller.code.setCurrentLocation(INLINED);
        caller.add(Instruction.CALL, 1).end(Instruction.TAIL_CALL).with(Routine.COPY.symbol());

        Sketch callee = new Sketch();
        callee.add(Instruction.VMOVUPS, 4, XMM0, NONE, NONE).at(MachineFunction.POOL, callee.code.addConstant(1, 2));
        callee.end(Instruction.SWITCH, 1, 2).with(callee.code.addJumpTable(new int[] {1, 0}));
        callee.block(1).end(Instruction.RETURN).block(1).end(Instruction.TRAP).with(Status.of(Trap.Kind.UNREACHABLE));

        List<String> names = List.of("caller", "callee");
        ImageBuilder builder = new ImageBuilder(
                2,
                List.of(new CatalogueRow(1, 0, 77)),
                (symbol, location) -> (location == INLINED
                                ? Stream.of("inlined", names.get(symbol))
                                : Stream.of(names.get(symbol)))
                        .map(name -> new SourceFrame(name, "", 0))
                        .toList(),
                null);
        builder.add(0, names.get(0), caller.emit());
        builder.add(1, names.get(1), callee.emit());
        Linkage linkage =
                new Linkage(0, List.of(), List.of(), List.of(), List.of(), List.of(), List.of(), Bounds.GUARD, false);
        return builder.finish(0, new byte[0], linkage);
    }

    private Symbol symbol(String name) {
        return image.symbols().stream()
                .filter(each -> each.name().equals(name))
                .findFirst()
                .orElseThrow();
    }

    private Disassembly code(String name) {
        return new Disassembly(
                image.code(),
                symbol(name).offset(),
                symbol(name).offset() + symbol(name).size());
    }

    private com.github.icedland.iced.x86.Instruction first(String function, int mnemonic) {
        return code(function).all().stream()
                .filter(each -> each.getMnemonic() == mnemonic)
                .findFirst()
                .orElseThrow();
    }

    @Test
    void equalConstantsAreOneAndAligned() {
        int constant = first("caller", Mnemonic.VPSHUFD).getMemoryDisplacement32();
        assertThat(first("callee", Mnemonic.VMOVUPS).getMemoryDisplacement32()).isEqualTo(constant);
        assertThat(constant % 16).isZero();
        assertThat(List.of(bytes.getLong(constant), bytes.getLong(constant + 8)))
                .containsExactly(1L, 2L);
    }

    @Test
    void callsReachFunctionsAndRoutines() {
        assertThat(first("caller", Mnemonic.CALL).getNearBranchTarget())
                .isEqualTo(symbol("callee").offset());
        assertThat(first("caller", Mnemonic.JMP).getNearBranchTarget()).isEqualTo(image.offsetOf(Routine.COPY));
        assertThat(first("callee", Mnemonic.CALL).getNearBranchTarget())
                .isEqualTo(symbol("sinter_trap_unreachable").offset());
    }

    @Test
    void tablesAndTheCatalogueCountFromTheirStarts() {
        int table = first("callee", Mnemonic.LEA).getMemoryDisplacement32();
        assertThat(table + bytes.getInt(table))
                .isEqualTo(first("callee", Mnemonic.CALL).getIP32());
        assertThat(table + bytes.getInt(table + 4))
                .isEqualTo(first("callee", Mnemonic.RET).getIP32());
        int catalogue = first("caller", Mnemonic.LEA).getMemoryDisplacement32();
        assertThat(catalogue + bytes.getInt(catalogue))
                .isEqualTo(symbol("callee").offset());
        assertThat(catalogue + bytes.getInt(catalogue + 4))
                .isEqualTo(symbol("caller").offset());
        assertThat(bytes.getLong(catalogue + 8)).isEqualTo(77);
    }

    @Test
    void aCallHasItsFrameAndTheFunctionsThatItWasWrittenIn() {
        Spans spans = image.spans();
        int span = spans.find(first("caller", Mnemonic.CALL).getNextIP32() - 1);
        int origin = spans.origins()[span];
        assertThat(spans.frameSizes()[span]).isEqualTo(8);
        assertThat(spans.frames().get(origin).function()).isEqualTo("inlined");
        assertThat(spans.callers()[origin])
                .isEqualTo(spans.origins()[spans.find(symbol("caller").offset())]);
        assertThat(spans.starts()).startsWith(0).isSorted().doesNotHaveDuplicates();
    }

    @Test
    void aWalkEndsWhereTheStackChanges() {
        for (String routine : List.of("sinter_enter", "sinter_call_host")) {
            int span = image.spans().find(first(routine, Mnemonic.CALL).getIP32());
            assertThat(image.spans().frameSizes()[span]).isEqualTo(Spans.OUTERMOST);
        }
    }
}
