import java.util.HashMap;
import java.util.Map;

/** Parses and evaluates formulas: strings, a tree of virtual calls, boxed variables and exceptions. */
final class Formulas {
    private static final String[] VARIABLES = {"width", "height", "depth", "count", "price"};

    private interface Node {
        int evaluate(Map<String, Integer> variables);

        default Node folded() {
            return this;
        }
    }

    private record Literal(int value) implements Node {
        @Override
        public int evaluate(Map<String, Integer> variables) {
            return value;
        }
    }

    private record Variable(String name) implements Node {
        @Override
        public int evaluate(Map<String, Integer> variables) {
            return variables.get(name);
        }
    }

    private record Operation(char operator, Node left, Node right) implements Node {
        @Override
        public int evaluate(Map<String, Integer> variables) {
            int first = left.evaluate(variables);
            int second = right.evaluate(variables);
            if (operator == '/' && second == 0) {
                throw new ArithmeticException("division of " + first + " by zero");
            }
            return switch (operator) {
                case '+' -> first + second;
                case '-' -> first - second;
                case '*' -> first * second % 10_007;
                default -> first / second;
            };
        }

        @Override
        public Node folded() {
            Operation result = new Operation(operator, left.folded(), right.folded());
            boolean isConstant = result.left instanceof Literal && result.right instanceof Literal;
            return isConstant ? new Literal(result.evaluate(Map.of())) : result;
        }
    }

    private final String text;
    private int position;

    private Formulas(String text) {
        this.text = text;
    }

    static long run(Workload.Dice dice) {
        Map<String, Integer> variables = new HashMap<>();
        long sum = 0;
        for (int formula = 0; formula < 600; formula++) {
            String text = write(new StringBuilder(), dice, 6).toString();
            try {
                Node tree = new Formulas(text).sum().folded();
                for (int row = 0; row < 30; row++) {
                    for (String name : VARIABLES) {
                        variables.put(name, 1 + dice.below(1000));
                    }
                    sum = Workload.mix(sum, tree.evaluate(variables));
                }
            } catch (ArithmeticException fault) {
                sum = Workload.mix(sum, fault.getMessage().hashCode());
            }
        }
        return sum;
    }

    private static StringBuilder write(StringBuilder text, Workload.Dice dice, int depth) {
        if (depth == 0 || dice.below(6) == 0) {
            return dice.below(2) == 0 ? text.append(dice.below(500)) : text.append(VARIABLES[dice.below(5)]);
        }
        write(text.append('('), dice, depth - 1).append("+++--***/".charAt(dice.below(9)));
        return write(text, dice, depth - 1).append(')');
    }

    private Node sum() {
        Node result = product();
        while (isAt("+-")) {
            result = new Operation(text.charAt(position++), result, product());
        }
        return result;
    }

    private Node product() {
        Node result = operand();
        while (isAt("*/")) {
            result = new Operation(text.charAt(position++), result, operand());
        }
        return result;
    }

    private Node operand() {
        if (isAt("(")) {
            position++;
            Node inner = sum();
            position++;
            return inner;
        }
        int start = position;
        while (position < text.length() && !isAt("+-*/)")) {
            position++;
        }
        String word = text.substring(start, position);
        return word.charAt(0) <= '9' ? new Literal(Integer.parseInt(word)) : new Variable(word);
    }

    private boolean isAt(String characters) {
        return position < text.length() && characters.indexOf(text.charAt(position)) >= 0;
    }
}
