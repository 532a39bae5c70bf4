package dev.sinter.link.options;

import dev.sinter.link.options.CommandLine.Argument;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** What {@code --reproduce} asks for: an archive, and the command line in words that say which of them are paths. */
public record Reproduction(Path archive, List<Word> words) {
    /** The flag stands directly before the text, as {@code --Map=} does. */
    public record Word(String flag, String text, Role role) {}

    public enum Role {
        PLAIN,
        /** An object file, an archive or a saved program. */
        INPUT,
        /** What followed {@code -l}. */
        LIBRARY,
        /** Any other files or folders that the link reads, with colons between them. */
        READ,
        WRITTEN
    }

    /** Null if there is no such flag. Libraries will be named by their paths, so the search path is left out. */
    static @Nullable Reproduction of(CommandLine line) {
        String archive = line.value(Option.REPRODUCE);
        if (archive == null) {
            return null;
        }
        List<Word> words = new ArrayList<>();
        for (Argument argument : line.arguments()) {
            switch (argument.option()) {
                case REPRODUCE, RSP_QUOTING, LIBRARY_PATH, IGNORED_WITH_VALUE -> {}
                case FILE -> words.add(new Word("", argument.value(), Role.INPUT));
                case LIBRARY -> words.add(new Word("", argument.value(), Role.LIBRARY));
                case ALLOW_UNDEFINED_FILE, RULES, PLUGIN_PATH -> add(argument, Role.READ, words);
                case OUTPUT, MAP, WHY_EXTRACT, OUTPUT_SOURCE_MAP -> add(argument, Role.WRITTEN, words);
                default -> add(argument, Role.PLAIN, words);
            }
        }
        return new Reproduction(UserFiles.path(archive), words);
    }

    /** wasm-ld takes the values of some long flags only after {@code =}. */
    private static void add(Argument argument, Role role, List<Word> words) {
        Option.Syntax syntax = argument.option().syntax();
        if (syntax == Option.Syntax.VALUE && argument.name().length() == 2) {
            words.add(new Word("", argument.name(), Role.PLAIN));
            words.add(new Word("", argument.value(), role));
        } else {
            boolean isJoined = syntax == Option.Syntax.PREFIX
                    || (syntax != Option.Syntax.VALUE && argument.value().isEmpty());
            words.add(new Word(argument.name() + (isJoined ? "" : "="), argument.value(), role));
        }
    }
}
