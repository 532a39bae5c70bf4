package dev.sinter.runtime;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import dev.sinter.opt.Options;
import dev.sinter.opt.rulebook.RuleBook;
import dev.sinter.runtime.compile.Images;
import dev.sinter.wasm.io.Source;
import dev.sinter.wasm.spec.Tools;
import dev.sinter.x64.Settings;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Set;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;

/** Modules from the text format, compiled with every check of the compiler's own. */
final class Modules {
    private Modules() {}

    static byte[] assemble(String text) {
        try {
            Path source = Files.createTempFile("sinter-test", ".wat");
            Path binary = Files.createTempFile("sinter-test", ".wasm");
            try {
                Files.writeString(source, text);
                Tools.run(
                        Tools.peer("wat2wasm"),
                        "--enable-threads",
                        "--enable-tail-call",
                        "--enable-memory64",
                        "--enable-multi-memory",
                        "--enable-exceptions",
                        "--debug-names",
                        source.toString(),
                        "-o",
                        binary.toString());
                return Files.readAllBytes(binary);
            } finally {
                Files.delete(source);
                Files.delete(binary);
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    static CompiledModule compile(String text) {
        return compile(text, CompileOptions.DEFAULT);
    }

    static CompiledModule compile(String text, CompileOptions options) {
        Settings plain = options.settings();
        Options verified =
                new Options(plain.options().level(), 1, RuleBook.standard(), Set.of(), Set.of(), true, _ -> {});
        return Images.compile(
                Source.generated(assemble(text)),
                new Settings(verified, plain.bounds(), plain.isInterruptible()),
                null);
    }

    static Instance instantiate(String text) {
        return instantiate(text, new Imports());
    }

    static Instance instantiate(String text, Imports imports) {
        try (CompiledModule module = compile(text)) {
            return module.instantiate(imports);
        }
    }

    static Instance instantiate(Store store, String text, Imports imports) {
        try (CompiledModule module = compile(text)) {
            return store.instantiate(module, imports);
        }
    }

    /** The one result of a call. */
    static Object result(Instance instance, String export, Object... arguments) {
        Object[] results = instance.function(export).call(arguments);
        assertThat(results).hasSize(1);
        return results[0];
    }

    static TrapException assertTraps(TrapException.Kind kind, ThrowingCallable call) {
        TrapException trap = catchThrowableOfType(TrapException.class, call);
        assertThat(trap).as("a trap").isNotNull();
        assertThat(trap.kind()).isEqualTo(kind);
        return trap;
    }
}
