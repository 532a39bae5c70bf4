import dev.sinter.api.Level;
import dev.sinter.plugin.*;
import java.util.*;

/** The plugins that the tests put in jars. */
public class Samples {
    public static class Stranger {}

    public static class Reporter implements Plugin {
        public Program run(Program program, Level level, List<String> passes, Context context) {
            context.note(level + " after " + passes);
            return program;
        }
    }

    public static class Marker implements Plugin {
        public Program run(Program program, Level level, List<String> passes, Context context) {
            program.export("mark", program.addGlobal("mark", Type.I64, -7));
            context.note("marked");
            return program;
        }
    }

    public static class Echo implements Plugin {
        public Program run(Program program, Level level, List<String> passes, Context context) {
            if (context.option("word").isEmpty()) {
                throw new PluginException("no word", "give one");
            }
            context.note(context.options("word") + " " + context.option("flag"));
            return program;
        }
    }

    /** Exits with 42 if some calls were counted, through an import that the program lacks. */
    public static class CallCounter implements Plugin {
        public Program run(Program program, Level level, List<String> passes, Context context) {
            Global count = program.addGlobal("count", Type.I32, 0);
            program.forEachFunction(function -> function.body().ifPresent(body -> {
                Builder at = body.entry().atStart();
                at.set(count, at.op("add", at.get(count), 1));
                function.setBody(body);
            }));
            Function yield = program.importFunction("wasi_snapshot_preview1", "sched_yield", Signature.of().returning(Type.I32));
            Function exit = program.importFunction("wasi_snapshot_preview1", "proc_exit", Signature.of(Type.I32));
            afterStart(program, at -> {
                Builder counted = at.when(at.op("gt_u", at.get(count), 5));
                counted.call(exit, counted.op("add", counted.call(yield).getFirst(), 42));
            });
            return program;
        }
    }

    public static class Farewell implements Plugin {
        public Program run(Program program, Level level, List<String> passes, Context context) {
            program.function("remove").orElseThrow();
            afterStart(program, at -> at.call(program.function("farewell").orElseThrow()));
            return program;
        }
    }

    /** Changes a greeting, hides an export, and makes {@code scaled} give its argument plus its float's integer part. */
    public static class Editor implements Plugin {
        public Program run(Program program, Level level, List<String> passes, Context context) {
            program.data().stream().filter(data -> data.name().equals("word")).forEach(data -> data.write(1, "ipp".getBytes()));
            program.removeExport("apply");
            for (Value value : program.function("apply").orElseThrow().body().orElseThrow().instructions()) {
                value.indirectSignature().ifPresent(signature -> context.note(signature.parameters() + " " + signature.results()));
            }
            Function scaled = program.function("scaled").orElseThrow();
            long bits = scaled.body().orElseThrow().instructions().stream()
                    .flatMapToLong(value -> value.floatBits().stream()).findFirst().orElseThrow();
            Body body = scaled.newBody();
            Block end = body.addBlock();
            body.entry().atEnd().jump(end);
            Value argument = end.addParameter(Type.I32);
            end.incoming().getFirst().redirect(end, body.entry().parameters().getFirst());
            Builder at = end.atEnd();
            at.returnWith(at.op("add", argument, (long) Float.intBitsToFloat((int) bits)));
            scaled.setBody(body);
            return program;
        }
    }

    public static class Borrower implements Plugin {
        public Program run(Program program, Level level, List<String> passes, Context context) {
            context.note(program.function("stpcpy").orElseThrow() + " " + program.function("spare").orElseThrow());
            return program;
        }
    }

    public static class Printer implements Plugin {
        public Program run(Program program, Level level, List<String> passes, Context context) {
            Data format = program.addData("format", "%x\n\0".getBytes());
            Data arguments = program.addData("arguments", new byte[] {42, 0, 0, 0});
            Function print = program.function("printf").orElseThrow();
            afterStart(program, at -> at.call(print, at.addressOf(format, 0), at.addressOf(arguments, 0)));
            return program;
        }
    }

    static void afterStart(Program program, java.util.function.Consumer<Builder> code) {
        Function start = program.addFunction("start", Signature.of());
        Body body = start.newBody();
        Builder at = body.entry().atEnd();
        at.call((Function) program.exports().get("_start"));
        code.accept(at);
        at.returnWith();
        start.setBody(body);
        program.export("_start", start);
    }

    public static class Replacer implements Plugin {
        public Program run(Program program, Level level, List<String> passes, Context context) {
            Program other = context.option("module").isPresent() ? context.read("own", program.toModule()) : program.copy();
            program.export("discarded", program.memories().getFirst());
            other.export("replacement", other.memories().getFirst());
            return other;
        }
    }

    public static class Inspector implements Plugin {
        public Program run(Program program, Level level, List<String> passes, Context context) {
            context.note(program.languages() + (program.isLink() ? " link" : " module"));
            for (String name : List.of("taken", "hidden", "shown.command_export")) {
                Function function = program.function(name).orElseThrow();
                context.note(name + ": "
                        + (function.isExported() ? "exported, " : "")
                        + (function.isAddressTaken() ? "address-taken, " : "")
                        + (function.isReachableFromOutside() ? "outside, " : "")
                        + "names " + function.references());
            }
            program.functions().stream()
                    .flatMap(function -> function.importedAs().stream())
                    .filter(name -> name.name().equals("fd_write"))
                    .forEach(name -> context.note("imports " + name.module() + "." + name.name()));
            Block last = program.function("hidden").orElseThrow().body().orElseThrow().blocks().getLast();
            context.note("hidden gives " + last.terminator().operand(0).rangeIn(last));
            program.data().stream()
                    .filter(data -> data.name().equals("greeting") && data.isReadOnly())
                    .forEach(data -> context.note("greeting is constant, with " + Arrays.toString(data.bytes())));

            program.forEachFunction(function -> function.body().ifPresent(body -> {
                for (Value call : body.instructions()) {
                    if (call.isCall() && call.function().filter(callee -> callee.name().equals("hidden")).isPresent()) {
                        call.replaceWith(call.operand(0));
                        call.remove();
                    }
                }
                function.setBody(body);
            }));
            program.runPasses("prune");
            context.note("hidden is " + (program.function("hidden").isPresent() ? "there" : "gone"));
            return program;
        }
    }

    public static class Faulty implements Plugin {
        public Program run(Program program, Level level, List<String> passes, Context context) {
            Function function = program.function("hidden").orElseThrow();
            Body body = function.newBody();
            Builder at = body.entry().atEnd();
            switch (context.option("fault").orElseThrow()) {
                case "type" -> at.returnWith(at.constant(Type.I64, 0));
                case "dominance" -> at.returnWith(at.when(at.constant(Type.I32, 0)).constant(Type.I32, 1));
                case "bodiless" -> program.addFunction("empty", Signature.of());
                case "stale" -> program.runPasses("prune");
                case "parallel" -> program.forEachFunction(_ -> program.addGlobal("g", Type.I32, 0));
                case "trespass" -> program.forEachFunction(_ -> function.setBody(function.newBody()));
                case "recursion" -> recurse(0);
                default -> {
                    return null;
                }
            }
            function.setBody(body);
            return program;
        }

        int recurse(int depth) {
            return recurse(depth + 1) + 1;
        }
    }
}
