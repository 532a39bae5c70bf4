package dev.sinter.prover.smt;

import com.microsoft.z3.Context;
import com.microsoft.z3.Native;
import com.microsoft.z3.Version;
import java.math.BigInteger;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * A conversation with Z3 about one formula. It starts from nothing, and its limits count Z3's steps rather than time,
 * so the answers do not depend on the machine's speed or on other conversations.
 */
public final class Solver implements AutoCloseable {
    /** Whether some values of the variables meet the conditions. */
    public enum Answer {
        SATISFIABLE,
        UNSATISFIABLE,
        UNKNOWN
    }

    private static final Pattern LAST_NUMBER = Pattern.compile("#([xb])(\\p{XDigit}+)\\)\\)\\s*$");

    private final Context context = new Context();

    private final Encoding encoding;

    public Solver(Formula formula, Encoding encoding) {
        this.encoding = encoding;
        send(formula.text(encoding) + "(push)");
    }

    public static String version() {
        return Version.getFullVersion();
    }

    /** Looks for values that meet all the conditions, for at most a number of Z3's steps. */
    public Answer check(List<?> conditions, int steps) {
        StringBuilder commands = new StringBuilder("(pop)(push)");
        conditions.forEach(condition -> commands.append("(assert " + condition + ")"));
        commands.append(
                "(set-option :reproducible-resource-limit " + steps + ")(check-sat-using " + encoding.tactic() + ")");
        String reply = send(commands + "(set-option :reproducible-resource-limit 0)");
        return switch (reply.strip()) {
            case "sat" -> Answer.SATISFIABLE;
            case "unsat" -> Answer.UNSATISFIABLE;
            case "unknown" -> Answer.UNKNOWN;
            default -> throw new IllegalStateException("Z3 answered " + reply);
        };
    }

    /** A term's value, as an unsigned number, under the values that the last check found. */
    public BigInteger value(Bits term) {
        String reply = send("(get-value (" + term + "))");
        Matcher number = LAST_NUMBER.matcher(reply);
        if (!number.find()) {
            throw new IllegalStateException("Z3 answered " + reply);
        }
        return new BigInteger(number.group(2), number.group(1).equals("x") ? 16 : 2);
    }

    /** Whether a condition holds under the values that the last check found. */
    public boolean holds(Condition condition) {
        return send("(get-value (" + condition + "))").strip().endsWith(" true))");
    }

    /** The steps that all checks have taken. */
    public long steps() {
        return Long.parseLong(send("(get-info :rlimit)").replaceAll("\\D", ""));
    }

    private String send(String commands) {
        return Native.evalSmtlib2String(context.nCtx(), commands);
    }

    @Override
    public void close() {
        context.close();
    }
}
