package dev.sinter.bitcode;

import dev.sinter.bitcode.llvm.Global;
import dev.sinter.bitcode.llvm.LlvmModule;
import dev.sinter.bitcode.llvm.Metadata;
import dev.sinter.bitcode.stream.Refusal;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;

/** Finds the extensions that a file's code may use. As in LLVM, what one function may use, all may. */
final class Features {
    /** The first version of LLVM in which its default processor has each feature. */
    private static final Map<String, Integer> GENERIC = Map.of(
            "sign-ext", 16,
            "mutable-globals", 16,
            "multivalue", 19,
            "reference-types", 19,
            "bulk-memory", 20,
            "bulk-memory-opt", 20,
            "call-indirect-overlong", 20,
            "nontrapping-fptoint", 20);

    private static final List<String> LIME = List.of(
            "bulk-memory-opt",
            "call-indirect-overlong",
            "extended-const",
            "multivalue",
            "mutable-globals",
            "nontrapping-fptoint",
            "sign-ext");
    private static final List<String> BLEEDING_EDGE = List.of(
            "atomics", "bulk-memory", "mutable-globals", "nontrapping-fptoint", "sign-ext", "simd128", "tail-call");

    private Features() {}

    static Set<String> of(LlvmModule module) {
        Set<String> features = new TreeSet<>();
        Set<String> seen = new HashSet<>();
        for (Global function : module.globals()) {
            Map<String, String> said = function.attributes.function().texts;
            String processor = said.getOrDefault("target-cpu", "generic");
            String changes = said.getOrDefault("target-features", "");
            if (function.body != null && seen.add(processor + " " + changes)) {
                features.addAll(of(processor, changes, module.version()));
            }
        }
        for (Metadata flag : module.metadata("llvm.module.flags")) {
            if (flag.text(1).equals("target-abi") && flag.text(2).equals("experimental-mv")) {
                throw Refusal.unsupported("the calling convention experimental-mv");
            }
        }
        return features;
    }

    /** Clang lists all that a function has; rustc only how that differs from the processor's. */
    private static Set<String> of(String processor, String changes, int version) {
        Set<String> features = new HashSet<>(
                processor.equals("lime1") ? LIME : processor.equals("bleeding-edge") ? BLEEDING_EDGE : List.of());
        for (Map.Entry<String, Integer> feature : GENERIC.entrySet()) {
            if (processor.equals("generic") && version >= feature.getValue()) {
                features.add(feature.getKey());
            }
        }
        for (String change : changes.split(",", -1)) {
            if (change.startsWith("+")) {
                features.add(change.substring(1));
            } else if (change.startsWith("-")) {
                features.remove(change.substring(1));
            }
        }
        return features;
    }
}
