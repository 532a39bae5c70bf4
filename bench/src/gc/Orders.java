import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** Fills orders from stock and sums them up: maps, sorting, lambdas, streams and a checked exception. */
final class Orders {
    private enum Tier {
        GUEST,
        MEMBER,
        PARTNER
    }

    private record Order(String customer, Tier tier, int article, int quantity) {
        long cents() {
            long gross = (199L + 37L * article) * quantity;
            return switch (tier) {
                case GUEST -> gross;
                case MEMBER -> gross * 95 / 100;
                case PARTNER -> gross * 80 / 100;
            };
        }
    }

    private static final class OutOfStock extends Exception {
        private final int shortfall;

        OutOfStock(int shortfall) {
            this.shortfall = shortfall;
        }
    }

    private final Map<Integer, Integer> stock = new HashMap<>();
    private final List<Order> filled = new ArrayList<>();
    private int attempts;

    static long run(Workload.Dice dice) {
        Orders shop = new Orders();
        long sum = 0;
        for (int number = 0; number < 10_000; number++) {
            Tier tier = Tier.values()[dice.below(3)];
            try {
                shop.fill(new Order("customer-" + dice.below(700), tier, dice.below(400), 1 + dice.below(9)));
            } catch (OutOfStock refusal) {
                sum = Workload.mix(sum, refusal.shortfall);
            }
        }
        return Workload.mix(sum, shop.summary());
    }

    private void fill(Order order) throws OutOfStock {
        try {
            int left = stock.getOrDefault(order.article(), 100) - order.quantity();
            stock.put(order.article(), left < 0 ? 100 : left);
            if (left < 0) {
                throw new OutOfStock(-left);
            }
            filled.add(order);
        } finally {
            attempts++;
        }
    }

    private long summary() {
        Map<String, Long> revenue = new TreeMap<>();
        filled.forEach(order -> revenue.merge(order.customer(), order.cents(), Long::sum));
        long sum = attempts;
        for (Map.Entry<String, Long> entry : revenue.entrySet()) {
            sum = Workload.mix(sum, (entry.getKey() + "=" + entry.getValue()).hashCode());
        }
        filled.sort(Comparator.comparing(Order::cents).thenComparing(Order::customer));
        return filled.stream()
                .filter(order -> order.tier() != Tier.GUEST)
                .mapToLong(order -> order.cents() + order.customer().length())
                .reduce(sum, Workload::mix);
    }
}
