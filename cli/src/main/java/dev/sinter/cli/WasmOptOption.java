package dev.sinter.cli;

import dev.sinter.wasm.code.Feature;
import java.util.EnumSet;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Every option of wasm-opt 121 and 132, by what Sinter does with it. A name that ends in {@code =} takes a value. */
enum WasmOptOption {
    // Those that are carried out.
    OUTPUT("--output= -o="),
    LEVEL("-O -O0 -O1 -O2 -O3 -O4 -Os -Oz"),
    SPEED("--optimize-level= -ol="),
    SHRINK("--shrink-level= -s="),
    KEEP_NAMES("--debuginfo -g"),
    STRIP_DEBUG("--strip-debug --strip"),
    STRIP_DWARF("--strip-dwarf"),
    STRIP_PRODUCERS("--strip-producers"),
    STRIP_FEATURES("--strip-target-features"),
    KEEP_FEATURES("--emit-target-features"),
    CLOSED_WORLD("--closed-world -cw"),
    INPUT_MAP("--input-source-map= -ism="),
    OUTPUT_MAP("--output-source-map= -osm="),
    MAP_URL("--output-source-map-url= -osu="),
    QUIET("--quiet -q"),
    HELP("--help -h"),
    VERSION("--version"),

    // Those that are done already if the module does not use their feature, and are otherwise refused.
    LOWER_SIGN_EXTENSION("--signext-lowering", Feature.SIGN_EXTENSION),
    LOWER_CONVERSIONS("--llvm-nontrapping-fptoint-lowering", Feature.SATURATING_CONVERSION),
    LOWER_BULK_MEMORY("--llvm-memory-copy-fill-lowering", Feature.BULK_MEMORY),
    LOWER_RELAXED_SIMD("--remove-relaxed-simd", Feature.RELAXED_SIMD),
    LOWER_EXCEPTIONS("--strip-eh", Feature.EXCEPTIONS),

    /** Done already if the module has no {@code try} in the legacy form, and otherwise refused. */
    TRANSLATE_EXCEPTIONS("--emit-exnref --experimental-new-eh --translate-to-exnref --translate-to-new-eh"),

    /** Passes that only optimise. Sinter's own stand in for them. */
    OPTIMISING_PASS("""
            --abstract-type-refining --cfp --cfp-reftest --coalesce-locals --coalesce-locals-learning --code-folding
            --code-pushing --const-hoisting --constraint-analysis --dae --dae-optimizing --dae2 --dce --dfo --directize
            --duplicate-function-elimination --duplicate-import-elimination --flatten --global-refining --gsi
            --gsi-desc-cast --gto --gufa --gufa-cast-all --gufa-optimizing --heap-store-optimization --heap2local
            --inline-main --inlining --inlining-optimizing --licm --local-cse --local-subtyping --memory-packing
            --merge-blocks --merge-j2cl-itables --merge-locals --merge-similar-functions --minimize-rec-groups
            --monomorphize --monomorphize-always --once-reduction --optimize-added-constants
            --optimize-added-constants-propagate --optimize-casts --optimize-for-js --optimize-instructions
            --optimize-j2cl --outlining --pick-load-signs --post-emscripten --precompute --precompute-propagate
            --propagate-globals-globally --remove-unused-brs --remove-unused-module-elements --remove-unused-names
            --remove-unused-nonfunction-module-elements --remove-unused-types --reorder-functions --reorder-globals
            --reorder-locals --reorder-types --rereloop --rse --signature-pruning --signature-refining
            --simplify-globals --simplify-globals-optimizing --simplify-locals --simplify-locals-nonesting
            --simplify-locals-nostructure --simplify-locals-notee --simplify-locals-notee-nostructure --ssa
            --ssa-nomerge --string-gathering --tuple-optimization --type-finalizing --type-merging --type-refining
            --type-refining-gufa --type-ssa --type-unfinalizing --unsubtyping --untee --vacuum
            """),

    /** Without effect, after {@code --enable-} or {@code --disable-}: all are read, and none is added. */
    FEATURE("""
            acquire-release-atomics bulk-memory bulk-memory-opt call-indirect-overlong compact-imports
            custom-descriptors custom-page-sizes exception-handling extended-const fp16 gc memory64 multibyte
            multimemory multivalue mutable-globals nontrapping-float-to-int reference-types relaxed-atomics
            relaxed-simd shared-everything sign-ext simd stack-switching strings tail-call threads
            typed-continuations typed-function-references wide-arithmetic
            """.replaceAll("\\S+", "--enable-$0 --disable-$0")
            + "--mvp-features -mvp --all-features -all --detect-features"),

    /** Without effect: each only permits more, so code is right without it. */
    ASSUMPTION("""
            --ignore-implicit-traps -iit --traps-never-happen -tnh --low-memory-unused -lmu --fast-math -ffm
            --zero-filled-memory -uim --no-exit-runtime
            """),

    /** Without effect: they steer wasm-opt's own work. A pass whose argument would matter is itself refused. */
    TUNING("""
            --always-inline-max-function-size= -aimfs= --flexible-inline-max-function-size= -fimfs=
            --one-caller-inline-max-function-size= -ocimfs= --inline-max-combined-binary-size= -imcbs=
            --inline-functions-with-loops -ifwl --partial-inlining-ifs= -pii= --no-inline --no-full-inline
            --no-partial-inline --converge -c --skip-pass= -sp= --pass-arg= -pa= --generate-global-effects
            --discard-global-effects --generate-stack-ir --optimize-stack-ir --no-stack-ir --roundtrip
            --no-validation -n
            """),

    /** Refused: they change what the module does, its interface, or where it can run. */
    TRANSFORMATION("""
            --alignment-lowering --asyncify --avoid-reinterprets --dealign --denan --emit-module-names --enclose-world
            --extract-function --extract-function-index --fpcast-emu --generate-dyncalls --generate-i64-dyncalls
            --i64-to-i32-lowering --instrument-branch-hints --instrument-locals --instrument-memory
            --intrinsic-lowering --jspi --legalize-and-prune-js-interface --legalize-js-interface --limit-segments
            --log-execution --make-shared-objects --mark-js-called --memory64-lowering --minify-imports
            --minify-imports-and-exports --minify-imports-and-exports-and-modules
            --mod-asyncify-always-and-only-unwind --mod-asyncify-never-unwind --multi-memory-lowering
            --multi-memory-lowering-with-bounds-checks --name-types --poppify --preserve-type-order
            --propagate-debug-locs --remove-exports --remove-imports --remove-memory --remove-memory-init
            --remove-non-js-ops --reorder-functions-by-name --safe-heap --separate-data-segments --set-globals
            --spill-pointers --stack-check --string-lifting --string-lowering --string-lowering-magic-imports
            --string-lowering-magic-imports-assert --strip-toolchain-annotations --stub-unsupported-js
            --table64-lowering --trace-calls --trap-mode-clamp --trap-mode-js
            """),

    /** Refused: they print or write something that whoever asked would miss. */
    REPORT("""
            --emit-text -S --debug -d --dwarfdump --func-metrics --metrics --nm --print --print-boundary
            --print-call-graph --print-features --print-full --print-function-map --print-minified --print-stack-ir
            --souperify --souperify-single-use --symbolmap --emit-spec-wrapper --emit-wasm2c-wrapper -esw
            --experimental-poppy --extra-fuzz-command -efc --fuzz-against-js --fuzz-exec -fe --fuzz-exec-before -feh
            --fuzz-exec-second --fuzz-import --fuzz-passes -fp --fuzz-preserve-imports-exports --initial-fuzz -if
            --no-fuzz-memory --no-fuzz-oob --translate-to-fuzz -ttf
            """);

    private final String names;
    private final @Nullable Feature lowered;

    WasmOptOption(String names) {
        this(names, null);
    }

    WasmOptOption(String names, @Nullable Feature lowered) {
        this.names = " " + names.replace('\n', ' ') + " ";
        this.lowered = lowered;
    }

    static @Nullable WasmOptOption named(String name) {
        for (WasmOptOption option : values()) {
            if (!name.contains(" ") && (option.names.contains(" " + name + " ") || option.needsValue(name))) {
                return option;
            }
        }
        return null;
    }

    /** The names of those that are carried out. */
    static List<String> carriedOut() {
        return EnumSet.range(OUTPUT, VERSION).stream()
                .flatMap(option ->
                        Stream.of(option.names.replace("=", "").strip().split(" ")))
                .toList();
    }

    boolean needsValue(String name) {
        return names.contains(" " + name + "= ");
    }

    /** Passes may have an argument after {@code =}, as {@code --no-inline} does. */
    boolean allowsValue(String name) {
        return switch (this) {
            case OPTIMISING_PASS, TUNING, TRANSFORMATION, REPORT -> true;
            default -> needsValue(name);
        };
    }

    Feature lowered() {
        return Objects.requireNonNull(lowered);
    }
}
