package dev.sinter.safety;

import static java.util.Objects.requireNonNull;

import dev.sinter.plugin.PluginException;
import dev.sinter.plugin.Signature;
import dev.sinter.plugin.Type;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** One function of a {@link Family}, by what its parameters mean. */
record Allocator(String name, Family family, List<Role> roles) {
    enum Role {
        OTHER,
        SIZE,
        COUNT,
        /** The block to release or resize. */
        POINTER,
        /** The size that that block was allocated with. */
        OLD_SIZE,
        /** Where the new block's address goes, if the result is 0. */
        OUTPUT,
        /** The block whose size is the result. */
        MEASURED,
        TARGET,
        SOURCE
    }

    private static final Map<String, Role> USER_ROLES = Map.of(
            "_",
            Role.OTHER,
            "size",
            Role.SIZE,
            "count",
            Role.COUNT,
            "pointer",
            Role.POINTER,
            "old-size",
            Role.OLD_SIZE);

    /** Libraries have several names for one function, and a link knows it by any one of them. */
    static final List<Allocator> STANDARD = Stream.of(
                    of(Family.LIBRARY, "malloc __libc_malloc dlmalloc valloc dlvalloc", Role.SIZE),
                    of(Family.LIBRARY, "calloc __libc_calloc dlcalloc", Role.COUNT, Role.SIZE),
                    of(Family.LIBRARY, "aligned_alloc memalign dlmemalign", Role.OTHER, Role.SIZE),
                    of(Family.LIBRARY, "posix_memalign dlposix_memalign", Role.OUTPUT, Role.OTHER, Role.SIZE),
                    of(Family.LIBRARY, "realloc __libc_realloc dlrealloc", Role.POINTER, Role.SIZE),
                    of(Family.LIBRARY, "free __libc_free dlfree", Role.POINTER),
                    of(Family.LIBRARY, "malloc_usable_size dlmalloc_usable_size", Role.MEASURED),
                    of(Family.BULK, "memcpy __memcpy memmove __memmove", Role.TARGET, Role.SOURCE, Role.SIZE),
                    of(Family.BULK, "memset __memset", Role.TARGET, Role.OTHER, Role.SIZE))
            .flatMap(List::stream)
            .toList();

    private static List<Allocator> of(Family family, String names, Role... roles) {
        return Stream.of(names.split(" "))
                .map(name -> new Allocator(name, family, List.of(roles)))
                .toList();
    }

    /** Reads {@code NAME:ROLE:ROLE}. */
    static Allocator ofUser(String text) {
        List<String> words = new ArrayList<>(List.of(text.split(":", -1)));
        List<Role> roles = new ArrayList<>();
        while (words.size() > 1 && USER_ROLES.containsKey(words.getLast())) {
            roles.addFirst(requireNonNull(USER_ROLES.get(words.removeLast())));
        }
        Allocator allocator = new Allocator(String.join(":", words), Family.USER, roles);
        boolean repeats = Stream.of(Role.values())
                .anyMatch(role -> role != Role.OTHER && roles.indexOf(role) != roles.lastIndexOf(role));
        if (repeats
                || !(allocator.has(Role.SIZE) || allocator.has(Role.POINTER))
                || (allocator.has(Role.COUNT) && !allocator.has(Role.SIZE))
                || (allocator.has(Role.OLD_SIZE) && !allocator.has(Role.POINTER))) {
            throw new PluginException(
                    "invalid value for allocator: '" + text + "'",
                    "give the function and then size, count, pointer, old-size or _ for each parameter,"
                            + " as in pool_get:_:size and pool_put:_:pointer");
        }
        return allocator;
    }

    boolean has(Role role) {
        return roles.contains(role);
    }

    /** Whether any of the C library's blocks that is large enough will do, whatever its alignment and content. */
    boolean takesAnyBlock() {
        return name.endsWith("malloc") && family == Family.LIBRARY;
    }

    boolean allocates() {
        return family != Family.BULK && has(Role.SIZE);
    }

    /** Whether a function of this name can be the one meant. */
    boolean fits(Signature signature, Type address) {
        List<Type> parameters = signature.parameters();
        boolean fits = parameters.size() == roles.size();
        for (int i = 0; fits && i < roles.size(); i++) {
            fits = roles.get(i) == Role.OTHER || parameters.get(i) == address;
        }
        if (has(Role.POINTER) && !allocates()) {
            return fits
                    && (family == Family.USER
                            ? signature.results().stream().allMatch(Support::isInteger)
                            : signature.results().isEmpty());
        }
        return fits && signature.results().equals(List.of(has(Role.OUTPUT) ? Type.I32 : address));
    }
}
