package dev.sinter.cli.spec;

import com.google.gson.JsonElement;
import com.google.gson.JsonObject;
import dev.sinter.ir.eval.Vector;
import dev.sinter.ir.interpret.Interpreter;
import java.math.BigInteger;
import java.util.List;
import java.util.stream.IntStream;

/** The values in the specification's scripts. A scalar is treated as a vector of one lane. */
final class ScriptValues {
    private ScriptValues() {}

    static Vector parse(JsonObject value) {
        List<String> lanes = lanes(value);
        if (laneType(value).endsWith("ref")) {
            return Vector.scalar(
                    lanes.getFirst().equals("null") ? Interpreter.NULL : Long.parseLong(lanes.getFirst()) + 1);
        }
        Vector bits = Vector.ZERO;
        for (int i = 0; i < lanes.size(); i++) {
            bits = bits.withLane(width(value), i, new BigInteger(lanes.get(i)).longValue());
        }
        return lanes.size() == 1 ? Vector.scalar(bits.lane(width(value), 0)) : bits;
    }

    static boolean matches(JsonObject expected, Vector actual) {
        List<String> lanes = lanes(expected);
        if (laneType(expected).endsWith("ref")) {
            // A script cannot name a function, so any will do.
            boolean isOpaque =
                    lanes.getFirst().equals("non-null") || laneType(expected).equals("funcref");
            return isOpaque
                    ? lanes.getFirst().equals("null") == (actual.low() == Interpreter.NULL)
                    : parse(expected).equals(actual);
        }
        int width = width(expected);
        boolean isExtended = lanes.size() > 1 || actual.equals(Vector.scalar(actual.lane(width, 0)));
        return isExtended
                && IntStream.range(0, lanes.size())
                        .allMatch(i -> matches(lanes.get(i), width, actual.unsignedLane(width, i)));
    }

    private static boolean matches(String expected, int width, long bits) {
        long canonicalNan = width == Float.SIZE ? 0x7fc0_0000L : 0x7ff8_0000_0000_0000L;
        long mask = -1L >>> (Long.SIZE - width);
        return switch (expected) {
            case "nan:canonical" -> (bits & mask >>> 1) == canonicalNan;
            case "nan:arithmetic" -> (bits & canonicalNan) == canonicalNan;
            default -> bits == (new BigInteger(expected).longValue() & mask);
        };
    }

    private static String laneType(JsonObject value) {
        return value.get(value.has("lane_type") ? "lane_type" : "type").getAsString();
    }

    private static int width(JsonObject value) {
        return Integer.parseInt(laneType(value).substring(1));
    }

    private static List<String> lanes(JsonObject value) {
        JsonElement text = value.get("value");
        return text.isJsonArray()
                ? text.getAsJsonArray().asList().stream()
                        .map(JsonElement::getAsString)
                        .toList()
                : List.of(text.getAsString());
    }
}
