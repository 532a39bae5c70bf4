package dev.sinter.runtime.bridge;

import static java.lang.constant.ConstantDescs.CD_MethodHandle;
import static java.lang.constant.ConstantDescs.CD_Object;
import static java.lang.constant.ConstantDescs.CD_void;
import static java.lang.constant.ConstantDescs.INIT_NAME;
import static java.lang.constant.ConstantDescs.MTD_void;

import java.lang.classfile.ClassBuilder;
import java.lang.classfile.ClassFile;
import java.lang.classfile.CodeBuilder;
import java.lang.classfile.TypeKind;
import java.lang.constant.ClassDesc;
import java.lang.constant.MethodTypeDesc;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.lang.reflect.Constructor;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.BiFunction;
import java.util.stream.Stream;

/**
 * Implements an interface with a class that has a method handle for each method. A {@link java.lang.reflect.Proxy} would
 * box every argument, and wrap a host function's checked exception.
 */
public final class Interfaces {
    private record Member(String name, MethodType type) {}

    /** The constructor takes an array with a handle for each member. */
    private record Implementation(List<Member> members, Constructor<?> constructor) {}

    private static final AtomicInteger SERIAL = new AtomicInteger();

    private static final ClassValue<Implementation> IMPLEMENTATIONS = new ClassValue<>() {
        @Override
        protected Implementation computeValue(Class<?> type) {
            List<Member> members = members(type);
            return new Implementation(members, define(type, members).getConstructors()[0]);
        }
    };

    private Interfaces() {}

    /** An object whose methods call the handles that are given for their names and types. */
    public static <T> T implement(Class<T> type, BiFunction<String, MethodType, MethodHandle> handles) {
        Implementation implementation = IMPLEMENTATIONS.get(type);
        MethodHandle[] targets = implementation.members().stream()
                .map(member -> handles.apply(member.name(), member.type()))
                .toArray(MethodHandle[]::new);
        try {
            return type.cast(implementation.constructor().newInstance((Object) targets));
        } catch (ReflectiveOperationException e) {
            throw inaccessible(type, e);
        }
    }

    /** The handle of a functional interface's method. */
    public static MethodHandle onlyMethod(Class<?> type) {
        List<Member> members = members(type);
        if (members.size() != 1) {
            throw new IllegalArgumentException(
                    type.getName() + " has " + members.size() + " abstract methods, not one");
        }
        try {
            MethodHandles.Lookup lookup = isPublic(type) ? MethodHandles.publicLookup() : lookupIn(type);
            return lookup.findVirtual(
                    type, members.getFirst().name(), members.getFirst().type());
        } catch (ReflectiveOperationException e) {
            throw inaccessible(type, e);
        }
    }

    /** The abstract methods that {@link Object} does not implement, each once. */
    private static List<Member> members(Class<?> type) {
        if (!type.isInterface() || type.isSealed()) {
            throw new IllegalArgumentException(type.getName() + " is not an interface that any class can implement");
        }
        List<Member> inherited =
                Stream.of(Object.class.getMethods()).map(Interfaces::member).toList();
        return Stream.of(type.getMethods())
                .filter(method -> Modifier.isAbstract(method.getModifiers()))
                .map(Interfaces::member)
                .filter(member -> !inherited.contains(member))
                .distinct()
                .toList();
    }

    private static Member member(Method method) {
        return new Member(method.getName(), MethodType.methodType(method.getReturnType(), method.getParameterTypes()));
    }

    /** A class can implement a public interface from anywhere, and any other only from its package. */
    private static Class<?> define(Class<?> type, List<Member> members) {
        if (isPublic(type)) {
            return new Loader(type.getClassLoader()).define(classFile("WasmExports", type, members));
        }
        try {
            return lookupIn(type)
                    .defineClass(classFile(type.getName() + "$Wasm" + SERIAL.incrementAndGet(), type, members));
        } catch (IllegalAccessException e) {
            throw inaccessible(type, e);
        }
    }

    private static boolean isPublic(Class<?> type) {
        return Modifier.isPublic(type.getModifiers()) && type.getModule().isExported(type.getPackageName());
    }

    private static MethodHandles.Lookup lookupIn(Class<?> type) throws IllegalAccessException {
        Interfaces.class.getModule().addReads(type.getModule());
        return MethodHandles.privateLookupIn(type, MethodHandles.lookup());
    }

    private static IllegalArgumentException inaccessible(Class<?> type, ReflectiveOperationException cause) {
        return new IllegalArgumentException(
                type.getName() + " is not accessible\n  hint: add `opens " + type.getPackageName()
                        + " to dev.sinter.runtime;` to its module",
                cause);
    }

    private static byte[] classFile(String name, Class<?> type, List<Member> members) {
        ClassDesc self = ClassDesc.of(name);
        return ClassFile.of().build(self, builder -> {
            builder.withFlags(ClassFile.ACC_PUBLIC | ClassFile.ACC_FINAL | ClassFile.ACC_SYNTHETIC);
            builder.withInterfaceSymbols(ClassDesc.of(type.getName()));
            MethodTypeDesc constructor = MethodTypeDesc.of(CD_void, CD_MethodHandle.arrayType());
            builder.withMethodBody(
                    INIT_NAME, constructor, ClassFile.ACC_PUBLIC, code -> construct(code, self, members.size()));
            for (int index = 0; index < members.size(); index++) {
                forward(builder, self, members.get(index), field(index));
            }
        });
    }

    private static void construct(CodeBuilder code, ClassDesc self, int count) {
        code.aload(0).invokespecial(CD_Object, INIT_NAME, MTD_void);
        for (int index = 0; index < count; index++) {
            code.aload(0).aload(1).loadConstant(index).aaload().putfield(self, field(index), CD_MethodHandle);
        }
        code.return_();
    }

    private static void forward(ClassBuilder builder, ClassDesc self, Member member, String field) {
        MethodTypeDesc type = MethodTypeDesc.ofDescriptor(member.type().descriptorString());
        builder.withField(field, CD_MethodHandle, ClassFile.ACC_PRIVATE | ClassFile.ACC_FINAL);
        builder.withMethodBody(member.name(), type, ClassFile.ACC_PUBLIC, code -> {
            code.aload(0).getfield(self, field, CD_MethodHandle);
            for (int i = 0; i < type.parameterCount(); i++) {
                code.loadLocal(TypeKind.from(type.parameterType(i)), code.parameterSlot(i));
            }
            code.invokevirtual(CD_MethodHandle, "invokeExact", type).return_(TypeKind.from(type.returnType()));
        });
    }

    private static String field(int index) {
        return "handle" + index;
    }

    private static final class Loader extends ClassLoader {
        Loader(ClassLoader parent) {
            super(parent);
        }

        Class<?> define(byte[] classFile) {
            return defineClass(null, classFile, 0, classFile.length);
        }
    }
}
