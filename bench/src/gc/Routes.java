import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.PriorityQueue;
import java.util.Queue;

/** Dijkstra's shortest paths over a grid: records as keys, a priority queue and iterators. */
final class Routes {
    private static final int SIDE = 120;

    private record Cell(int row, int column) {
        List<Cell> neighbours() {
            return List.of(
                    new Cell(row - 1, column),
                    new Cell(row + 1, column),
                    new Cell(row, column - 1),
                    new Cell(row, column + 1));
        }

        boolean isInside() {
            return row >= 0 && row < SIDE && column >= 0 && column < SIDE;
        }
    }

    private record Step(Cell cell, int distance) implements Comparable<Step> {
        @Override
        public int compareTo(Step other) {
            return Integer.compare(distance, other.distance);
        }
    }

    private Routes() {}

    static long run(Workload.Dice dice) {
        int[][] tolls = new int[SIDE][SIDE];
        for (int[] row : tolls) {
            for (int column = 0; column < SIDE; column++) {
                row[column] = 1 + dice.below(9);
            }
        }
        long sum = 0;
        for (Map.Entry<Cell, Integer> entry : distances(tolls).entrySet()) {
            sum += Workload.mix(entry.getKey().row(), entry.getValue());
        }
        return sum;
    }

    private static Map<Cell, Integer> distances(int[][] tolls) {
        Map<Cell, Integer> settled = new HashMap<>();
        Queue<Step> frontier = new PriorityQueue<>();
        frontier.add(new Step(new Cell(0, 0), 0));
        while (!frontier.isEmpty()) {
            Step step = frontier.remove();
            if (settled.putIfAbsent(step.cell(), step.distance()) != null) {
                continue;
            }
            for (Cell next : step.cell().neighbours()) {
                if (next.isInside() && !settled.containsKey(next)) {
                    frontier.add(new Step(next, step.distance() + tolls[next.row()][next.column()]));
                }
            }
        }
        return settled;
    }
}
