package dev.sinter.x64.emit;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Arrays;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class PartitionerTest {
    @Test
    void noPartitionExceedsAnotherByMoreThanItsLargestFunction() {
        Random random = new Random(1);
        for (int trial = 0; trial < 500; trial++) {
            int[] sizes = random.ints(1 + random.nextInt(300), 4, 17)
                    .map(bits -> 1 + random.nextInt(1 << bits))
                    .toArray();
            int count = 1 + random.nextInt(12);
            long[] loads = loads(sizes, count);
            long spread = Arrays.stream(loads).max().orElseThrow()
                    - Arrays.stream(loads).min().orElseThrow();
            assertThat(spread)
                    .as("trial %d", trial)
                    .isLessThanOrEqualTo(Arrays.stream(sizes).max().orElseThrow());
        }
    }

    @Test
    void aHugeFunctionIsAloneAndTheRestAreEvenAndInOrder() {
        int[] sizes = new int[3001];
        Arrays.fill(sizes, 10);
        sizes[1500] = 50_000;
        assertThat(loads(sizes, 4)).containsExactly(10_000, 50_000, 10_000, 10_000);
        int[] homes = Partitioner.assign(sizes, 4, 0, 0);
        assertThat(IntStream.range(0, sizes.length)
                        .filter(function -> function != 1500)
                        .map(function -> homes[function])
                        .toArray())
                .isSorted();
    }

    @Test
    void theFirstPartitionGetsThePinnedFunctionAndLessOfTheRest() {
        assertThat(Partitioner.assign(new int[] {100, 100, 100, 100}, 2, 200, 3))
                .containsExactly(1, 1, 1, 0);
    }

    private static long[] loads(int[] sizes, int count) {
        int[] homes = Partitioner.assign(sizes, count, 0, 0);
        long[] loads = new long[count];
        for (int function = 0; function < sizes.length; function++) {
            loads[homes[function]] += sizes[function];
        }
        return loads;
    }
}
