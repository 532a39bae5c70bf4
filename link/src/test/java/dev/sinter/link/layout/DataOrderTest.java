package dev.sinter.link.layout;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sinter.ir.program.DataObject;
import dev.sinter.ir.program.DataSymbol;
import dev.sinter.ir.program.Function;
import dev.sinter.ir.program.Program;
import dev.sinter.link.options.LinkArguments;
import dev.sinter.wasm.code.Code;
import dev.sinter.wasm.code.RelocationType;
import dev.sinter.wasm.code.Relocations;
import dev.sinter.wasm.io.Slice;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;

class DataOrderTest {
    private final Program program = new Program();
    private final Relocations references = new Relocations(0);

    private int add(int alignment, byte[] bytes, RelocationType type, int uses) {
        int object = program.dataObjects().size();
        program.dataObjects().add(new DataObject("o", ".data", alignment, 0, Slice.of(bytes), Relocations.NONE, null));
        program.dataSymbols().add(new DataSymbol.InObject("o", object, 0, bytes.length));
        for (int i = 0; i < uses; i++) {
            references.add(references.count(), type, object, 0);
        }
        return object;
    }

    private int add(int alignment, int size) {
        byte[] bytes = new byte[size];
        Arrays.fill(bytes, (byte) 1);
        return add(alignment, bytes, RelocationType.MEMORY_ADDR_SLEB, 0);
    }

    private MemoryMap layOut() {
        Function user = new Function(null, 0, null);
        user.setCode(new Code(Slice.EMPTY, references));
        program.functions().add(user);
        program.allowReorderingData();
        return new MemoryMap(
                program, LinkArguments.parse("main.o", "--no-stack-first").memory(), true);
    }

    @Test
    void constantsGetTheRoomBelowTheirLimitAndOffsetsThatBelowTheirs() {
        int unused = add(0, 20_000);
        int offset = add(0, new byte[7000], RelocationType.MEMORY_ADDR_LEB, 90);
        int rare = add(0, new byte[7000], RelocationType.MEMORY_ADDR_SLEB, 1);
        int constant = add(0, new byte[7000], RelocationType.MEMORY_ADDR_SLEB, 2);
        MemoryMap map = layOut();
        assertThat(List.of(map.addressOf(constant), map.addressOf(offset), map.addressOf(unused), map.addressOf(rare)))
                .containsExactly(1024L, 8024L, 15_024L, 35_024L);
    }

    @Test
    void smallObjectsFillTheGapsBetweenAlignedOnes() {
        add(0, 27);
        add(4, 21);
        add(2, 12);
        add(4, 20);
        add(4, 16);
        assertThat(layOut().get(DataSymbol.Landmark.DATA_END)).isEqualTo(1024 + 27 + 21 + 12 + 20 + 16);
    }

    @Test
    void objectsAreAlignedAndApart() {
        Random random = new Random(1);
        for (int i = 0; i < 3000; i++) {
            byte[] bytes = new byte[random.nextInt(i % 100 == 0 ? 100_000 : 40)];
            Arrays.fill(bytes, (byte) random.nextInt(2));
            RelocationType type =
                    random.nextBoolean() ? RelocationType.MEMORY_ADDR_LEB : RelocationType.MEMORY_ADDR_SLEB;
            add(random.nextInt(7), bytes, type, random.nextInt(4));
        }
        MemoryMap map = layOut();
        BitSet used = new BitSet();
        for (int index = 0; index < program.dataObjects().size(); index++) {
            DataObject object = program.dataObjects().get(index);
            int start = (int) map.addressOf(index);
            int end = start + object.bytes().length();
            assertThat(start % (1 << object.alignment())).isZero();
            assertThat(start).isGreaterThanOrEqualTo(1024);
            assertThat(used.get(start, end).isEmpty()).isTrue();
            used.set(start, end);
        }
        assertThat(map.get(DataSymbol.Landmark.DATA_END)).isGreaterThanOrEqualTo(used.length());
    }
}
