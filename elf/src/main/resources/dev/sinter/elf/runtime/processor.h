/* Whether the processor has all of x86-64-v3. */
#include <cpuid.h>

/* The words of CPUID that matter, and the kinds of registers that the system saves. */
enum { SINTER_BASIC_ECX, SINTER_STRUCTURED_EBX, SINTER_EXTENDED_ECX, SINTER_XCR0, SINTER_FEATURE_WORDS };

static inline void sinter_read_features(unsigned words[SINTER_FEATURE_WORDS]) {
    unsigned eax, ebx, ecx, edx;
    words[SINTER_BASIC_ECX] = __get_cpuid(1, &eax, &ebx, &ecx, &edx) ? ecx : 0;
    words[SINTER_STRUCTURED_EBX] = __get_cpuid_count(7, 0, &eax, &ebx, &ecx, &edx) ? ebx : 0;
    words[SINTER_EXTENDED_ECX] = __get_cpuid(0x80000001, &eax, &ebx, &ecx, &edx) ? ecx : 0;
    words[SINTER_XCR0] = 0;
    if (words[SINTER_BASIC_ECX] & bit_OSXSAVE) {
        __asm__ volatile("xgetbv" : "=a"(words[SINTER_XCR0]), "=d"(edx) : "c"(0));
    }
}

/* The first feature that is missing, or NULL. */
static inline const char *sinter_missing_feature(void) {
    static const struct {
        const char *name;
        int word;
        unsigned bit;
    } features[] = {
        {"SSE3", SINTER_BASIC_ECX, bit_SSE3},
        {"SSSE3", SINTER_BASIC_ECX, bit_SSSE3},
        {"SSE4.1", SINTER_BASIC_ECX, bit_SSE4_1},
        {"SSE4.2", SINTER_BASIC_ECX, bit_SSE4_2},
        {"POPCNT", SINTER_BASIC_ECX, bit_POPCNT},
        {"CMPXCHG16B", SINTER_BASIC_ECX, bit_CMPXCHG16B},
        {"AVX", SINTER_BASIC_ECX, bit_AVX},
        {"AVX2", SINTER_STRUCTURED_EBX, bit_AVX2},
        {"BMI1", SINTER_STRUCTURED_EBX, bit_BMI},
        {"BMI2", SINTER_STRUCTURED_EBX, bit_BMI2},
        {"F16C", SINTER_BASIC_ECX, bit_F16C},
        {"FMA", SINTER_BASIC_ECX, bit_FMA},
        {"LZCNT", SINTER_EXTENDED_ECX, bit_LZCNT},
        {"MOVBE", SINTER_BASIC_ECX, bit_MOVBE},
        {"the system's support for AVX", SINTER_XCR0, 1 << 2},
    };
    unsigned words[SINTER_FEATURE_WORDS];
    sinter_read_features(words);
    for (size_t index = 0; index < sizeof features / sizeof features[0]; index++) {
        if (!(words[features[index].word] & features[index].bit)) {
            return features[index].name;
        }
    }
    return NULL;
}
