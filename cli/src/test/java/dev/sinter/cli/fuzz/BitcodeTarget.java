package dev.sinter.cli.fuzz;

import dev.sinter.bitcode.BitcodeFile;
import dev.sinter.cli.Toolchain;
import dev.sinter.cli.Workspace;
import dev.sinter.link.options.LinkOptions;
import dev.sinter.wasm.io.InputException;
import dev.sinter.wasm.io.Source;
import dev.sinter.wasm.module.ModuleReader;
import dev.sinter.wasm.validate.ModuleValidator;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.util.ArrayList;
import java.util.List;

/** Translates every function and variable. Sinter writes all of that code, so the module must be valid. */
final class BitcodeTarget implements Target {
    private static final String KEEP_ALL = "--no-entry --no-gc-sections --allow-undefined -mllvm -wasm-enable-sjlj";
    private static final List<LinkOptions> MODES =
            List.of(Links.options(KEEP_ALL), Links.options(KEEP_ALL + " -mllvm -wasm-use-legacy-eh=false"));

    /** A version of clang, a source, and its flags. */
    private static final List<String> SEEDS = List.of(
            "19 constructs.c -O1",
            "23 callee.c -O2 -msimd128 -matomics -mbulk-memory -mtail-call",
            "15 callee.c -O1 -Xclang -no-opaque-pointers",
            "23 rare.ll -O0",
            "19 throwing.cpp -O1 -fwasm-exceptions -gline-tables-only",
            "23 catching.cpp -Os -fwasm-exceptions",
            "19 jumping.c -O1 -fwasm-exceptions -mllvm -wasm-enable-sjlj",
            "23 unwinding.cpp -O0 -g");

    /** In a short file more of the mutations fall on code, and each takes less time. */
    private static final String SNIPPETS = """
            __int128 f(__int128 a, _BitInt(100) *b, long double c) { *b = *b * a >> a; return a / (__int128) c; }

            typedef short v __attribute__((vector_size(32)));
            v f(v a, v b, int i) {
                a[i] = b[1];
                return (a < b) * __builtin_elementwise_abs(a) + __builtin_reduce_add(b);
            }

            int f(_Atomic int *p, _Atomic float *q, int e) {
                *q += 1;
                return __c11_atomic_compare_exchange_weak(p, &e, ++*p, 5, 5);
            }

            int g(int, ...);
            int f(int n) {
                int a[n], s = 0;
                while (n--) switch (g(n, a, 1.0)) { case 1: s++; case 5: s *= 3; case 9: case 90: s--; }
                return s;
            }

            struct s { char c; void *p; short a[2]; } x = {1, &x.a[1], {2, 3}};
            struct s f(struct s v) { x = v; return x; }
            struct s g(struct s) __attribute__((alias("f")));

            float f(float a, unsigned b, unsigned *c) {
                return __builtin_mul_overflow(b, *c, c) ? __builtin_fmaxf(a, b) : __builtin_bswap32(__builtin_clz(a));
            }
            """;

    @Override
    public List<byte[]> seeds(Workspace here) throws IOException {
        List<byte[]> seeds = new ArrayList<>();
        for (String seed : SEEDS) {
            List<String> words = List.of(seed.split(" "));
            here.run(
                            Toolchain.clang(words.getFirst()),
                            List.of("-w", "-fno-rtti", "-flto", "-c", "-o", "seed.o"),
                            Workspace.RESOURCES.resolve("bitcode").resolve(words.get(1)),
                            words.subList(2, words.size()))
                    .succeeded();
            seeds.add(Files.readAllBytes(here.file("seed.o")));
        }
        for (String source : SNIPPETS.split("\n\n", -1)) {
            seeds.add(Files.readAllBytes(here.compile("seed.c", source, "-flto", "-msimd128", "-matomics")));
        }
        return seeds;
    }

    @Override
    public void consume(byte[] input) {
        if (input.length < Integer.BYTES
                || !BitcodeFile.hasMagic(ByteBuffer.wrap(input).getInt())) {
            return;
        }
        LinkOptions mode = MODES.get(input.length / Integer.BYTES % MODES.size());
        Source module = Source.generated(Links.link(input, mode, LinkOptions.Loading.ALWAYS));
        try {
            ModuleValidator.validate(ModuleReader.read(module), module);
        } catch (InputException invalid) {
            throw new AssertionError("the translation is invalid", invalid);
        }
    }
}
