package dev.sinter.runtime.os;

import java.util.EnumSet;
import java.util.Set;

/** Whether compiled code can run here. */
public final class Platform {
    /** {@code void cpuid(int leaf, int registers[4])}, in the order eax, ebx, ecx, edx. */
    private static final String CPUID = """
            53                push rbx
            89 f8             mov eax, edi
            31 c9             xor ecx, ecx
            0f a2             cpuid
            89 06             mov [rsi], eax
            89 5e 04          mov [rsi+4], ebx
            89 4e 08          mov [rsi+8], ecx
            89 56 0c          mov [rsi+12], edx
            5b                pop rbx
            c3                ret
            """;

    /** Gives the mask of the register files that the kernel saves. */
    private static final String XGETBV = """
            31 c9             xor ecx, ecx
            0f 01 d0          xgetbv
            c3                ret
            """;

    private static final int XGETBV_OFFSET = 64;
    private static final int SSE_AND_AVX_STATE = 6;

    private static final int EXTENDED = 0x8000_0001;
    private static final int EBX = 1;
    private static final int ECX = 2;

    /** What x86-64-v3 adds to the first x86-64. */
    enum Feature {
        SSE3(1, ECX, 0),
        SSSE3(1, ECX, 9),
        FMA(1, ECX, 12),
        CMPXCHG16B(1, ECX, 13),
        SSE4_1(1, ECX, 19),
        SSE4_2(1, ECX, 20),
        MOVBE(1, ECX, 22),
        POPCNT(1, ECX, 23),
        OSXSAVE(1, ECX, 27),
        AVX(1, ECX, 28),
        F16C(1, ECX, 29),
        BMI1(7, EBX, 3),
        AVX2(7, EBX, 5),
        BMI2(7, EBX, 8),
        LAHF(EXTENDED, ECX, 0),
        LZCNT(EXTENDED, ECX, 5);

        private final int leaf;
        private final int register;
        private final int bit;

        Feature(int leaf, int register, int bit) {
            this.leaf = leaf;
            this.register = register;
            this.bit = bit;
        }
    }

    private static volatile boolean isChecked;

    private Platform() {}

    /** Throws an {@link UnsupportedOperationException} that says why not. Nothing else in this package may come first. */
    public static void require() {
        if (!isChecked) {
            requireSystem(System.getProperty("os.name"), System.getProperty("os.arch"));
            requireFeatures(features());
            isChecked = true;
        }
    }

    static void requireSystem(String system, String architecture) {
        if (!system.equals("Linux") || !architecture.equals("amd64")) {
            throw new UnsupportedOperationException(
                    "Sinter's native code needs Linux on x86-64, and this is " + system + " on " + architecture);
        }
    }

    static void requireFeatures(EnumSet<Feature> present) {
        Set<Feature> missing = EnumSet.complementOf(present);
        if (!missing.isEmpty()) {
            throw new UnsupportedOperationException(
                    "Sinter's native code needs an x86-64-v3 processor, and this one lacks " + missing);
        }
    }

    static EnumSet<Feature> features() {
        Pages pages = Pages.map(2 * Pages.SIZE, Pages.Access.WRITE);
        try {
            long code = pages.address();
            long registers = code + Pages.SIZE;
            Raw.put(code, Listing.bytes(CPUID));
            Raw.put(code + XGETBV_OFFSET, Listing.bytes(XGETBV));
            pages.slice(0, Pages.SIZE).allow(Pages.Access.EXECUTE);
            EnumSet<Feature> present = EnumSet.noneOf(Feature.class);
            for (Feature feature : Feature.values()) {
                if (has(feature, code, registers)) {
                    present.add(feature);
                }
            }
            if (present.contains(Feature.OSXSAVE)
                    && (Foreign.call(code + XGETBV_OFFSET, 0, 0, 0) & SSE_AND_AVX_STATE) != SSE_AND_AVX_STATE) {
                present.remove(Feature.AVX);
            }
            return present;
        } finally {
            pages.unmap();
        }
    }

    /** The first leaf of each range gives the last one that the processor knows. */
    private static boolean has(Feature feature, long cpuid, long registers) {
        Foreign.call(cpuid, feature.leaf & Integer.MIN_VALUE, registers, 0);
        if (Integer.compareUnsigned(Raw.getInt(registers), feature.leaf) < 0) {
            return false;
        }
        Foreign.call(cpuid, feature.leaf, registers, 0);
        return (Raw.getInt(registers + 4L * feature.register) >>> feature.bit & 1) != 0;
    }
}
