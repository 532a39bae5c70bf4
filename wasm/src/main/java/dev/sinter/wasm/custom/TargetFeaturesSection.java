package dev.sinter.wasm.custom;

import dev.sinter.wasm.io.ByteReader;
import dev.sinter.wasm.io.ByteWriter;
import dev.sinter.wasm.io.Slice;
import java.util.ArrayList;
import java.util.List;

/** The {@code target_features} section: the extensions that code uses, and those that it cannot be linked with. */
public record TargetFeaturesSection(List<Entry> entries) {
    public static final String NAME = "target_features";

    public enum Policy {
        USED('+'),
        DISALLOWED('-'),
        /** Used, and every other object must use it too. Only older compilers write this. */
        REQUIRED('=');

        private final char prefix;

        Policy(char prefix) {
            this.prefix = prefix;
        }
    }

    /** A feature is a name, since compilers know more of them than Sinter does. */
    public record Entry(Policy policy, String feature) {}

    public static TargetFeaturesSection read(Slice payload) {
        ByteReader in = payload.reader();
        List<Entry> entries = new ArrayList<>();
        for (int count = in.count(); count > 0; count--) {
            entries.add(new Entry(readPolicy(in), in.name()));
        }
        if (in.hasMore()) {
            throw in.error("the target_features section is longer than its content");
        }
        return new TargetFeaturesSection(entries);
    }

    private static Policy readPolicy(ByteReader in) {
        int prefix = in.u8();
        for (Policy policy : Policy.values()) {
            if (policy.prefix == prefix) {
                return policy;
            }
        }
        throw in.source().error(in.position() - 1, "malformed feature prefix 0x" + Integer.toHexString(prefix));
    }

    public Slice write() {
        ByteWriter out = new ByteWriter();
        out.u32(entries.size());
        for (Entry entry : entries) {
            out.u8(entry.policy().prefix);
            out.name(entry.feature());
        }
        return out.toSlice();
    }
}
