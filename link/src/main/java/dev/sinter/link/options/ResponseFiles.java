package dev.sinter.link.options;

import dev.sinter.wasm.io.InputException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** Replaces each {@code @file} by the words in that file, which are quoted as LLVM's tools expect. */
final class ResponseFiles {
    /** A file that includes itself is the only way to get this deep. */
    private static final int MAX_NESTING = 32;

    /** Files that each include the next several times would multiply without end. */
    private static final int MAX_FILES = 100_000;

    private final boolean windowsQuoting;
    private final List<String> expanded = new ArrayList<>();

    private int filesRead;

    private ResponseFiles(boolean windowsQuoting) {
        this.windowsQuoting = windowsQuoting;
    }

    static List<String> expand(List<String> words) {
        ResponseFiles files = new ResponseFiles(asksForWindowsQuoting(words));
        files.add(words, 0);
        return files.expanded;
    }

    private static boolean asksForWindowsQuoting(List<String> words) {
        boolean windows = false;
        for (int i = 0; i < words.size(); i++) {
            String word = words.get(i);
            if (word.startsWith("--rsp-quoting") || word.startsWith("-rsp-quoting")) {
                boolean isJoined = word.contains("=") || i + 1 == words.size();
                windows = (isJoined ? word : words.get(i + 1)).endsWith("windows");
            }
        }
        return windows;
    }

    private void add(List<String> words, int depth) {
        for (String word : words) {
            if (!word.startsWith("@") || word.length() == 1) {
                expanded.add(word);
            } else if (depth == MAX_NESTING) {
                throw new InputException(
                        word + " is nested in " + MAX_NESTING + " response files", "check that none includes itself");
            } else if (++filesRead > MAX_FILES) {
                throw new InputException(
                        word + " comes after " + MAX_FILES + " other response files",
                        "check that none is included again and again");
            } else {
                Path file = UserFiles.path(word.substring(1));
                add(split(UserFiles.text(file), file), depth + 1);
            }
        }
    }

    private List<String> split(String text, Path file) {
        List<String> words = new ArrayList<>();
        int at = 0;
        while (at < text.length()) {
            if (isSpace(text.charAt(at))) {
                at++;
                continue;
            }
            StringBuilder word = new StringBuilder();
            int end = windowsQuoting ? readWindowsWord(text, at, word) : readPosixWord(text, at, word);
            if (end < 0) {
                long line = text.substring(0, at + 1).lines().count();
                throw new InputException(
                        file + ":" + line + ": a quotation mark is never closed",
                        "close it, or put a backslash before it");
            }
            words.add(word.toString());
            at = end;
        }
        return words;
    }

    /** Returns where the word ends, or -1 if a quotation does not. A backslash escapes anything, even in quotes. */
    private static int readPosixWord(String text, int start, StringBuilder word) {
        char quote = 0;
        int at = start;
        while (at < text.length() && (quote != 0 || !isSpace(text.charAt(at)))) {
            char c = text.charAt(at++);
            if (c == '\\' && at < text.length()) {
                word.append(text.charAt(at++));
            } else if (c == quote) {
                quote = 0;
            } else if (quote == 0 && (c == '"' || c == '\'')) {
                quote = c;
            } else {
                word.append(c);
            }
        }
        return quote == 0 ? at : -1;
    }

    /** Likewise, but backslashes escape only in a run that ends at a double quote. */
    private static int readWindowsWord(String text, int start, StringBuilder word) {
        boolean quoted = false;
        int backslashes = 0;
        int at = start;
        while (at < text.length() && (quoted || !isSpace(text.charAt(at)))) {
            char c = text.charAt(at++);
            if (c != '"') {
                word.append(c);
            } else {
                word.setLength(word.length() - (backslashes + 1) / 2);
                if (backslashes % 2 == 1) {
                    word.append(c);
                } else if (quoted && text.startsWith("\"", at)) {
                    word.append(text.charAt(at++));
                } else {
                    quoted = !quoted;
                }
            }
            backslashes = c == '\\' ? backslashes + 1 : 0;
        }
        return quoted ? -1 : at;
    }

    private static boolean isSpace(char c) {
        return c == ' ' || c == '\t' || c == '\r' || c == '\n';
    }
}
