package dev.sinter.codec.lower;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.Random;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;

class PositionsTest {
    private static final int SPACE = 4_000;

    @Property(seed = "1", tries = 50)
    void agreesWithABitSetAsSetsAreJoined(@ForAll long seed) {
        Random random = new Random(seed);
        List<Positions> sets = new ArrayList<>();
        List<BitSet> models = new ArrayList<>();
        for (int i = 0; i < 400; i++) {
            int start = random.nextInt(SPACE);
            int end = start + 1 + random.nextInt(3);
            sets.add(Positions.of(start, end));
            models.add(new BitSet());
            models.getLast().set(start, end);
        }
        for (int attempt = 0; attempt < 600; attempt++) {
            int kept = random.nextInt(Math.min(4, sets.size()));
            int added = random.nextInt(sets.size());
            boolean overlap = models.get(kept).intersects(models.get(added));
            assertThat(sets.get(kept).overlaps(sets.get(added))).isEqualTo(overlap);
            if (!overlap) {
                sets.set(kept, sets.get(kept).plus(sets.get(added)));
                models.get(kept).or(models.get(added));
                sets.remove(added);
                models.remove(added);
            }
        }
        assertThat(sets.getFirst().first()).isEqualTo(models.getFirst().nextSetBit(0));
        for (int position = 0; position < SPACE; position++) {
            assertThat(sets.getFirst().overlaps(position, position + 1))
                    .isEqualTo(models.getFirst().get(position));
        }
    }
}
