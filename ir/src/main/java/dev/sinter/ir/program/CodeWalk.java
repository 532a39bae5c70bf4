package dev.sinter.ir.program;

import dev.sinter.wasm.code.Code;
import dev.sinter.wasm.io.InputException;
import dev.sinter.wasm.validate.CodeValidator;
import java.util.function.UnaryOperator;

/** Visits the functions that have code, on the caller's thread, so that whatever goes wrong names its function. */
public final class CodeWalk {
    public interface Visitor {
        void visit(int function, Code code);
    }

    /** A fault of Sinter's own while it worked on one function. Whoever knows the pass adds that. */
    public static final class Fault extends RuntimeException {
        private final String subject;

        private Fault(String subject, Throwable cause) {
            super("on " + subject + ": " + cause, cause);
            this.subject = subject;
        }

        /** The function, as {@link #describe} has it. */
        public String subject() {
            return subject;
        }
    }

    private CodeWalk() {}

    public static void forEach(Program program, Visitor visitor) {
        for (int function = 0; function < program.functions().size(); function++) {
            visit(program, function, visitor);
        }
    }

    public static void replaceEach(Program program, UnaryOperator<Code> mapping) {
        forEach(program, (function, code) -> program.functions().get(function).setCode(mapping.apply(code)));
    }

    /** Visits one function, unless it has no code. */
    public static void visit(Program program, int function, Visitor visitor) {
        Code code = program.functions().get(function).code();
        if (code == null) {
            return;
        }
        try {
            visitor.visit(function, code);
        } catch (InputException e) {
            throw CodeValidator.within(e, describe(program, function));
        } catch (RuntimeException | AssertionError | StackOverflowError e) {
            throw new Fault(describe(program, function), e);
        }
    }

    /** What messages call a function. */
    public static String describe(Program program, int function) {
        String name = program.functions().get(function).name();
        return "function " + (name == null ? Integer.toString(function) : name);
    }
}
