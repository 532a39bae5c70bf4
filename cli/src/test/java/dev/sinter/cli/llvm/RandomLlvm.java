package dev.sinter.cli.llvm;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.SplittableRandom;
import java.util.stream.Stream;

/**
 * A program in LLVM's text, from a seed. Its two halves do random operations on random types, print each result through
 * {@link #DRIVER}, and call each other with random signatures. What it prints does not depend on the target's features.
 */
public final class RandomLlvm {
    public static final String DRIVER = """
            #include <stdio.h>
            void run0(void), run1(void);
            // Debian builds the compiler's library with a stack protector, and the C library without.
            unsigned long __stack_chk_guard;
            void __stack_chk_fail(void) { __builtin_trap(); }
            void show(int id, const unsigned char *bytes, int size) {
              printf("before v%d:", id);
              for (int i = 0; i < size; i++) printf(" %02x", bytes[i]);
              putchar('\\n');
            }
            int main(void) { run0(); run1(); }
            """;

    private static final int STEPS = 120;

    private final Random random;
    private final List<StringBuilder> halves = List.of(new StringBuilder(), new StringBuilder());
    private int functions;

    public RandomLlvm(long seed) {
        random = new Random(new SplittableRandom(seed).nextLong());
        for (int half = 0; half < 2; half++) {
            Listing out = new Listing(random);
            RandomOperations operations = new RandomOperations(random, out);
            // The second half is there to be called.
            for (int step = 0; step < (half == 0 ? STEPS : STEPS / 10); step++) {
                out.show(random.nextInt(half == 0 ? 15 : 2) == 0 ? call(out, half) : operations.next());
            }
            halves.get(half).append("define void @run%d() #0 {\n%s  ret void\n}\n".formatted(half, out));
            halves.get(half).append("@pool = internal global [%d x i8] c\"%s\"\n".formatted(Listing.POOL_SIZE, pool()));
        }
    }

    /** One half, 0 or 1, for a processor with these features, as in "+simd128". */
    public String half(int index, String features) {
        return """
                target datalayout = "e-m:e-p:32:32-p10:8:8-p20:8:8-i64:64-n32:64-S128-ni:1:10:20"
                target triple = "wasm32-unknown-wasi"
                attributes #0 = { "target-cpu"="mvp" "target-features"="%s" }
                declare void @show(i32, ptr, i32)
                %s""".formatted(features, halves.get(index));
    }

    /** Words that are extreme as integers or plain as floats, among random ones. */
    private String pool() {
        StringBuilder text = new StringBuilder();
        for (int i = 0; i < Listing.POOL_SIZE / Long.BYTES; i++) {
            double real = random.nextInt(-600, 600) / 4.0 * (random.nextInt(3) == 0 ? 1L << random.nextInt(62) : 1);
            long[] words = {
                0,
                -1,
                Long.MIN_VALUE,
                Long.MAX_VALUE,
                0x8000_0000L,
                0x7f80_0000_7fff_8080L,
                random.nextInt(70),
                random.nextLong(),
                random.nextLong(),
                random.nextLong(),
                Double.doubleToRawLongBits(real),
                Float.floatToRawIntBits((float) real) * 0x1_0000_0001L,
                0x4004_0000_0000_0000L | random.nextLong() >>> 15
            };
            for (byte each : ByteBuffer.allocate(Long.BYTES)
                    .order(ByteOrder.LITTLE_ENDIAN)
                    .putLong(words[random.nextInt(words.length)])
                    .array()) {
                text.append("\\%02X".formatted(each));
            }
        }
        return text.toString();
    }

    /** Defines a function in the other half that shows its arguments and returns the first, perhaps in a structure. */
    private Listing.Value call(Listing caller, int half) {
        Listing callee = new Listing(random);
        List<String> parameters = new ArrayList<>();
        List<String> arguments = new ArrayList<>();
        List<LlvmType> types =
                Stream.generate(caller::type).limit(1 + random.nextInt(4)).toList();
        for (LlvmType type : types) {
            String declared = type + extension(type);
            callee.show(new Listing.Value(type, "%p" + parameters.size()));
            parameters.add(declared + " %p" + parameters.size());
            arguments.add(declared + " " + caller.any(type).name());
        }
        LlvmType type = types.getFirst();
        boolean isPair = random.nextInt(3) == 0;
        String result = isPair ? "{i16, %s}".formatted(type) : type.toString();
        callee.line("ret " + result + " "
                + (isPair ? callee.untyped("insertvalue %s zeroinitializer, %s %%p0, 1", result, type) : "%p0"));
        String head = (isPair ? "" : extension(type)) + " " + result + " @f" + functions++;
        halves.get(1 - half).append("define %s(%s) #0 {\n%s}\n".formatted(head, Listing.list(parameters), callee));
        halves.get(half).append("declare %s(%s)\n".formatted(head, Listing.list(parameters)));
        String returned = caller.untyped("call %s(%s)", head, Listing.list(arguments));
        return isPair
                ? caller.define(type, "extractvalue %s %s, 1", result, returned)
                : new Listing.Value(type, returned);
    }

    private String extension(LlvmType type) {
        return type.isFloat() || type.lanes() > 0
                ? ""
                : List.of("", " zeroext", " signext").get(random.nextInt(3));
    }
}
