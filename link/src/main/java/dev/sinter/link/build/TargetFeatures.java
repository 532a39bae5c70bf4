package dev.sinter.link.build;

import dev.sinter.ir.program.Program;
import dev.sinter.link.input.Bitcode;
import dev.sinter.link.options.LinkOptions;
import dev.sinter.link.report.Diagnostics;
import dev.sinter.link.resolve.Resolution;
import dev.sinter.link.resolve.Unit;
import dev.sinter.wasm.code.Feature;
import dev.sinter.wasm.custom.TargetFeaturesSection;
import dev.sinter.wasm.custom.TargetFeaturesSection.Entry;
import dev.sinter.wasm.custom.TargetFeaturesSection.Policy;
import dev.sinter.wasm.io.Slice;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;

/** The extensions that the output may use: those of its inputs, unless the user lists them. */
public final class TargetFeatures {
    /** Not an extension: a file disallows it if its atomics and thread-local data were compiled for one thread. */
    private static final String SHARED_MEMORY = "shared-mem";

    private static final String THREAD_FLAGS = "-matomics -mbulk-memory";

    private final Set<String> allowed = new TreeSet<>();

    /** Each feature with the first file that uses it, or that disallows it. */
    private final Map<String, String> users = new TreeMap<>();

    private final Map<String, String> objectors = new HashMap<>();

    private TargetFeatures() {}

    /** Merges the features of the inputs, and reports their conflicts with each other and with the options. */
    public static TargetFeatures of(Resolution resolution, LinkOptions options, Diagnostics diagnostics) {
        TargetFeatures features = new TargetFeatures();
        for (Unit unit : resolution.units()) {
            features.read(unit);
        }
        List<String> only = options.features().only();
        features.allowed.addAll(only != null ? only : features.users.keySet());
        features.allowed.addAll(options.features().extra());
        if (options.features().checked()) {
            features.checkUses(diagnostics);
            if (options.memory().shared()) {
                features.checkSharing(diagnostics);
            }
        }
        return features;
    }

    private void read(Unit unit) {
        Bitcode bitcode = unit.file().bitcode();
        for (String feature : bitcode == null ? Set.<String>of() : bitcode.features()) {
            users.putIfAbsent(feature, unit.name());
        }
        Slice payload = unit.file().customSection(TargetFeaturesSection.NAME);
        if (payload != null) {
            for (Entry entry : TargetFeaturesSection.read(payload).entries()) {
                (entry.policy() == Policy.DISALLOWED ? objectors : users).putIfAbsent(entry.feature(), unit.name());
            }
        }
    }

    private void checkUses(Diagnostics diagnostics) {
        for (Map.Entry<String, String> use : users.entrySet()) {
            String feature = use.getKey();
            String usage = "the target feature " + feature + " is used by " + use.getValue();
            String objector = objectors.get(feature);
            if (!allowed.contains(feature)) {
                diagnostics.error(
                        usage + " but not allowed by --features",
                        "add it to --features, or rebuild " + use.getValue() + " with -mno-" + feature);
            } else if (objector != null) {
                diagnostics.error(
                        usage + " but disallowed by " + objector,
                        "rebuild " + objector + " with -m" + feature + ", or pass --no-check-features");
            }
        }
    }

    private void checkSharing(Diagnostics diagnostics) {
        String objector = objectors.get(SHARED_MEMORY);
        if (objector != null) {
            diagnostics.error(
                    "--shared-memory is disallowed by " + objector + ", which was compiled for a single thread",
                    "rebuild " + objector + " with " + THREAD_FLAGS);
        } else if (!allows(Feature.ATOMICS.text()) || !allows(Feature.BULK_MEMORY.text())) {
            diagnostics.error(
                    "--shared-memory needs the target features atomics and bulk-memory",
                    "rebuild the inputs with " + THREAD_FLAGS);
        }
    }

    boolean allows(String feature) {
        return allowed.contains(feature);
    }

    void addTo(Program program) {
        for (Feature feature : Feature.values()) {
            if (allows(feature.text())) {
                program.features().add(feature);
            }
        }
    }

    TargetFeaturesSection section() {
        List<Entry> entries = new ArrayList<>();
        for (String feature : allowed) {
            entries.add(new Entry(Policy.USED, feature));
        }
        return new TargetFeaturesSection(entries);
    }

    /** An object also passes on what its parts cannot be linked with. */
    TargetFeaturesSection sectionOfObject() {
        TargetFeaturesSection section = section();
        for (String feature : new TreeSet<>(objectors.keySet())) {
            if (!allows(feature)) {
                section.entries().add(new Entry(Policy.DISALLOWED, feature));
            }
        }
        return section;
    }
}
