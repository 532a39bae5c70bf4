package dev.sinter.bitcode.llvm;

import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * What a bitcode file holds.
 *
 * @param version the major version of the LLVM that wrote it
 * @param pointer the integer that stands for pointers
 * @param metadata the named lists of metadata
 */
public record LlvmModule(int version, Type pointer, List<Global> globals, Map<String, List<Metadata>> metadata) {
    public List<Metadata> metadata(String name) {
        return metadata.getOrDefault(name, List.of());
    }

    public @Nullable Global find(String name) {
        for (Global global : globals) {
            if (global.name.equals(name)) {
                return global;
            }
        }
        return null;
    }

    /** The members of one of the arrays in which a compiler talks to its back end. */
    public List<Value> list(String name) {
        Global array = find(name);
        return array != null && array.initialiser instanceof Constant.Aggregate list
                ? List.of(list.members())
                : List.of();
    }
}
