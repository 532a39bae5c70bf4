/**
 * Runs WebAssembly in the JVM as native code, on Linux with an x86-64-v3 processor.
 *
 * {@snippet :
 * try (CompiledModule module = CompiledModule.compile(Path.of("add.wasm"));
 *         Instance instance = module.instantiate(new Imports())) {
 *     int sum = (int) instance.function("add").handle().invokeExact(2, 3);
 * }
 * }
 *
 * <p>A {@link CompiledModule} is made once and serves any thread. Its {@link Instance}s live in a {@link Store}, which
 * serves one thread at a time. {@link WasmType} says how values look in Java.
 *
 * <p>No argument may be null, except a reference that is passed to WebAssembly. Whatever is used after its store was
 * closed throws {@link IllegalStateException}. Later releases may add constants to the enums here, and cases to the
 * sealed types.
 *
 * <p>The JVM needs {@code --enable-native-access} for {@code dev.sinter.runtime}, or {@code ALL-UNNAMED} on the class
 * path.
 */
package dev.sinter.runtime;
