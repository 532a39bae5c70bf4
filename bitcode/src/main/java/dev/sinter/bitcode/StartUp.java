package dev.sinter.bitcode;

import static java.util.Objects.requireNonNull;

import dev.sinter.bitcode.llvm.Constant;
import dev.sinter.bitcode.llvm.Global;
import dev.sinter.bitcode.llvm.Instruction;
import dev.sinter.bitcode.llvm.LlvmModule;
import dev.sinter.bitcode.llvm.Location;
import dev.sinter.bitcode.llvm.Op;
import dev.sinter.bitcode.llvm.Procedure;
import dev.sinter.bitcode.llvm.Type;
import dev.sinter.bitcode.llvm.Value;
import dev.sinter.bitcode.stream.Refusal;
import dev.sinter.wasm.debug.SourceTable;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/** Finds a file's constructors, and adds the functions that LLVM's back end would: around {@code main}, and for destructors. */
final class StartUp {
    record Entry(long priority, Global function) {}

    private static final String INITIALISERS = ".init_array";
    private static final long DEFAULT_PRIORITY = 65_535;

    private final LlvmModule module;
    private final Type pointer;

    private StartUp(LlvmModule module) {
        this.module = module;
        this.pointer = module.pointer();
    }

    /** Whether a variable only lists constructors, as Rust's do. */
    static boolean isList(Global global) {
        return global.section.startsWith(INITIALISERS) && global.isDefined();
    }

    /** Returns the constructors, in the file's order. */
    static List<Entry> prepare(LlvmModule module) {
        StartUp startUp = new StartUp(module);
        List<Entry> constructors = startUp.entries("llvm.global_ctors");
        for (Global global : module.globals()) {
            if (isList(global)) {
                addListed(requireNonNull(global.initialiser), priority(global.section), constructors);
            }
        }
        for (Entry destructor : startUp.entries("llvm.global_dtors")) {
            constructors.add(new Entry(destructor.priority, startUp.registration(destructor.function)));
        }
        startUp.wrapMain();
        return constructors;
    }

    private static long priority(String section) {
        String suffix = section.substring(INITIALISERS.length());
        return suffix.matches("\\.\\d{1,9}") ? Long.parseLong(suffix.substring(1)) : DEFAULT_PRIORITY;
    }

    private static void addListed(Value value, long priority, List<Entry> entries) {
        if (value instanceof Constant.Aggregate list) {
            for (Value member : list.members()) {
                addListed(member, priority, entries);
            }
            return;
        }
        Global function = Location.of(value).base();
        if (function != null) {
            if (!function.isFunction() || function.isReserved()) {
                throw Refusal.malformed("the constructor or destructor " + function.name + " is not a function");
            }
            entries.add(new Entry(priority, function));
        }
    }

    private List<Entry> entries(String list) {
        List<Entry> entries = new ArrayList<>();
        for (Value entry : module.list(list)) {
            if (entry instanceof Constant.Aggregate fields && fields.members().length > 1) {
                addListed(fields.members()[1], Location.of(fields.members()[0]).offset(), entries);
            }
        }
        return entries;
    }

    /** A constructor that has the destructor run at exit. The last to be registered runs first. */
    private Global registration(Global destructor) {
        Type handler = Type.function(false, Type.VOID, pointer);
        Global adaptor = define("call_dtor." + destructor.name, handler, Global.Linkage.PRIVATE, destructor);
        Global register = declare("__cxa_atexit", Type.function(false, Type.I32, pointer, pointer, pointer));
        Global registration = define(
                "register_dtor." + destructor.name,
                Type.function(false, Type.VOID),
                Global.Linkage.PRIVATE,
                register,
                adaptor,
                Constant.zero(pointer),
                declare("__dso_handle", Type.I8));
        adaptor.comdat = destructor.comdat;
        registration.comdat = destructor.comdat;
        return registration;
    }

    /** Start-up code calls a {@code main} with two parameters, or one without as {@code __original_main}. */
    private void wrapMain() {
        Global main = module.find("main");
        if (main != null && main.content.matches(Type.function(false, Type.I32))) {
            main.name = "__original_main";
            if (main.body != null) {
                define("main", Type.function(false, Type.I32, Type.I32, pointer), main.linkage, main).isHidden =
                        main.isHidden;
            }
        }
    }

    private Global declare(String name, Type content) {
        Global global = new Global(
                content.kind() == Type.Kind.FUNCTION ? Global.Kind.FUNCTION : Global.Kind.VARIABLE,
                name,
                pointer,
                content);
        module.globals().add(global);
        return global;
    }

    /** A function that ignores its own arguments, makes one call, and returns any result of that. */
    private Global define(String name, Type type, Global.Linkage linkage, Global callee, Value... arguments) {
        List<Instruction> own = new ArrayList<>();
        for (int i = 0; i < type.parameterCount(); i++) {
            own.add(new Instruction(i, type.parameter(i)));
        }
        Value[] operands = Arrays.copyOf(arguments, arguments.length + 1);
        operands[arguments.length] = callee;
        Instruction call = new Instruction(own.size(), callee.content.result()).define(Op.CALL, operands);
        call.subject = arguments.length > 0 ? callee.content : Type.function(false, call.type);
        Instruction leave = new Instruction(own.size() + 1, Type.VOID)
                .define(Op.RET, type.result().isInteger() ? new Value[] {call} : new Value[0]);
        Global function = declare(name, type);
        function.linkage = linkage;
        function.body =
                () -> new Procedure(own, List.of(List.of(call, leave)), own.size() + 2, (_, _) -> SourceTable.NONE);
        return function;
    }
}
