package dev.sinter.rules.compile;

import static java.lang.constant.ConstantDescs.CD_Object;
import static java.lang.constant.ConstantDescs.CD_boolean;
import static java.lang.constant.ConstantDescs.CD_int;
import static java.lang.constant.ConstantDescs.CD_void;
import static java.lang.constant.ConstantDescs.INIT_NAME;
import static java.lang.constant.ConstantDescs.MTD_void;

import dev.sinter.rules.Matcher;
import dev.sinter.rules.Selection;
import dev.sinter.rules.SelectionMatcher;
import dev.sinter.rules.Terms;
import dev.sinter.rules.compile.Decision.Call;
import dev.sinter.wasm.io.InputException;
import java.lang.classfile.ClassBuilder;
import java.lang.classfile.ClassFile;
import java.lang.classfile.CodeBuilder;
import java.lang.constant.ClassDesc;
import java.lang.constant.MethodTypeDesc;
import java.util.ArrayDeque;
import java.util.Collections;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Writes a decision tree as a {@link Matcher} or a {@link SelectionMatcher}, with one method for each distinct call in it. */
final class MatcherWriter {
    /** A class file has room for 65,535, and one method adds a few thousand at most. */
    private static final int MAX_CONSTANTS = 60_000;

    private final ClassDesc self;

    /** The interface through which the matcher sees its input. */
    private final Class<?> view;

    private final Map<Call, String> names = new HashMap<>();
    private final Deque<Call> unwritten = new ArrayDeque<>();

    private MatcherWriter(String className, Class<?> view) {
        this.self = ClassDesc.of(className);
        this.view = view;
    }

    static byte[] write(String className, Decision tree) {
        MatcherWriter writer = new MatcherWriter(className, Terms.class);
        return ClassFile.of().build(writer.self, builder -> writer.writeClass(builder, tree));
    }

    /** @param trees one for each method of {@link SelectionMatcher}, by name */
    static byte[] writeSelector(String className, Map<String, Decision> trees) {
        MatcherWriter writer = new MatcherWriter(className, Selection.class);
        return ClassFile.of().build(writer.self, builder -> writer.writeSelector(builder, trees));
    }

    Class<?> view() {
        return view;
    }

    /** Makes the class a public implementation of an interface, with a constructor that takes nothing. */
    static void begin(ClassBuilder builder, Class<?> implemented) {
        builder.withFlags(ClassFile.ACC_PUBLIC | ClassFile.ACC_FINAL | ClassFile.ACC_SUPER)
                .withInterfaceSymbols(ClassDesc.of(implemented.getName()));
        builder.withMethodBody(
                INIT_NAME,
                MTD_void,
                ClassFile.ACC_PUBLIC,
                code -> code.aload(0)
                        .invokespecial(CD_Object, INIT_NAME, MTD_void)
                        .return_());
    }

    private void writeClass(ClassBuilder builder, Decision tree) {
        begin(builder, Matcher.class);
        Call root = new Call(List.of(Place.ROOT), tree);
        builder.withMethodBody(
                "rewrite",
                MethodTypeDesc.of(CD_void, ClassDesc.of(view.getName()), CD_int),
                ClassFile.ACC_PUBLIC,
                code -> invoke(code.aload(1).iload(2), root).pop().return_());
        writeCalls(builder);
    }

    private void writeSelector(ClassBuilder builder, Map<String, Decision> trees) {
        begin(builder, SelectionMatcher.class);
        trees.forEach((name, tree) -> {
            Call root = new Call(List.of(Place.ROOT), tree);
            builder.withMethodBody(
                    name,
                    descriptor(root),
                    ClassFile.ACC_PUBLIC,
                    code -> invoke(code.aload(1).iload(2), root).ireturn());
        });
        writeCalls(builder);
    }

    private void writeCalls(ClassBuilder builder) {
        while (!unwritten.isEmpty()) {
            if (builder.constantPool().size() > MAX_CONSTANTS) {
                throw new InputException(
                        "the rules have too many distinct numbers and shapes for one matcher",
                        "load fewer at once, or match #c in place of a family of literals");
            }
            Call call = unwritten.remove();
            builder.withMethodBody(
                    name(call),
                    descriptor(call),
                    ClassFile.ACC_PRIVATE | ClassFile.ACC_STATIC,
                    code -> MethodWriter.write(this, code, call));
        }
    }

    /** Takes the terms and the call's nodes from the stack. */
    CodeBuilder invoke(CodeBuilder code, Call call) {
        return code.invokestatic(self, name(call), descriptor(call));
    }

    private String name(Call call) {
        return names.computeIfAbsent(call, _ -> {
            unwritten.add(call);
            return "match" + names.size();
        });
    }

    private MethodTypeDesc descriptor(Call call) {
        return MethodTypeDesc.of(CD_boolean, Collections.nCopies(call.nodes().size(), CD_int))
                .insertParameterTypes(0, ClassDesc.of(view.getName()));
    }
}
