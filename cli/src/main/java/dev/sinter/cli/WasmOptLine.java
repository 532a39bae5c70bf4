package dev.sinter.cli;

import dev.sinter.link.options.SourceMaps;
import dev.sinter.link.options.Stripping;
import dev.sinter.link.options.UserFiles;
import dev.sinter.wasm.custom.NameSection;
import dev.sinter.wasm.custom.ProducersSection;
import dev.sinter.wasm.custom.TargetFeaturesSection;
import dev.sinter.wasm.io.InputException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** What a command line of wasm-opt asks for. */
final class WasmOptLine {
    private final List<String> inputs = new ArrayList<>();

    /** Each option that was given, with its last value or, if it takes none, its name. */
    private final Map<WasmOptOption, String> given = new EnumMap<>(WasmOptOption.class);

    private final List<WasmOptOption> lowerings = new ArrayList<>();
    /** Whether the last {@code -O} was not {@code -O0}. */
    private boolean optimises;

    private int speed;
    private int shrink;

    WasmOptLine(List<String> arguments) {
        for (Iterator<String> rest = arguments.iterator(); rest.hasNext(); ) {
            String argument = rest.next();
            if (argument.startsWith("-") && argument.length() > 1) {
                read(argument, rest);
            } else {
                inputs.add(argument);
            }
        }
    }

    private void read(String argument, Iterator<String> rest) {
        String[] parts = argument.split("=", 2);
        String name = parts[0];
        WasmOptOption option = WasmOptOption.named(name);
        if (option == null || (parts.length > 1 && !option.allowsValue(name))) {
            throw new InputException("unknown option: " + argument, "see 'sinter-opt --help'");
        }
        String value = parts.length > 1 ? parts[1] : name;
        if (parts.length == 1 && option.needsValue(name)) {
            value = rest.hasNext() ? rest.next() : "";
        }
        if (value.isEmpty()) {
            throw new InputException(name + " needs a value");
        }
        given.put(option, option.needsValue(name) ? value : name);
        apply(option, name, value);
    }

    private void apply(WasmOptOption option, String name, String value) {
        switch (option) {
            case LEVEL -> {
                shrink = switch (name) {
                    case "-O", "-Os" -> 1;
                    case "-Oz" -> 2;
                    default -> 0;
                };
                speed = shrink > 0 ? 2 : number(name, name.substring(2));
                optimises = speed > 0;
            }
            case SPEED -> speed = number(name, value);
            case SHRINK -> shrink = number(name, value);

            case STRIP_FEATURES -> given.remove(WasmOptOption.KEEP_FEATURES);
            case KEEP_FEATURES -> given.remove(WasmOptOption.STRIP_FEATURES);
            case LOWER_SIGN_EXTENSION, LOWER_CONVERSIONS, LOWER_BULK_MEMORY, LOWER_RELAXED_SIMD, LOWER_EXCEPTIONS ->
                lowerings.add(option);
            case TRANSFORMATION -> throw refusal(name, "it changes the module in a way that Sinter does not implement");
            case REPORT -> throw refusal(name, "Sinter writes only a binary module and its source map");
            default -> {}
        }
    }

    private static int number(String name, String value) {
        if (!value.matches("[0-9]{1,9}")) {
            throw new InputException("invalid value for " + name + ": '" + value + "'", "give a level, such as 2");
        }
        return Integer.parseInt(value);
    }

    static InputException refusal(String name, String reason) {
        String remedy = name.equals("--asyncify")
                ? "build with TinyGo's -scheduler=none or without Emscripten's -sASYNCIFY, or use Binaryen's wasm-opt"
                : "leave it out, or use Binaryen's wasm-opt for this step";
        return new InputException(name + " is not supported: " + reason, remedy);
    }

    boolean has(WasmOptOption option) {
        return given.containsKey(option);
    }

    String valueOf(WasmOptOption option) {
        return Objects.requireNonNull(given.get(option));
    }

    List<WasmOptOption> lowerings() {
        return lowerings;
    }

    String input() {
        if (inputs.size() > 1) {
            throw new InputException("more than one module given: " + String.join(", ", inputs), "give one at a time");
        }
        if (inputs.isEmpty() || inputs.contains("-")) {
            throw new InputException("no module given", "name its file; standard input is not read");
        }
        return inputs.getFirst();
    }

    /** Null if the option was not given. */
    @Nullable
    Path pathOf(WasmOptOption option) {
        return has(option) ? UserFiles.path(valueOf(option)) : null;
    }

    SourceMaps sourceMaps() {
        return new SourceMaps(
                pathOf(WasmOptOption.INPUT_MAP), pathOf(WasmOptOption.OUTPUT_MAP), given.get(WasmOptOption.MAP_URL));
    }

    Stripping stripping() {
        return Stripping.of(false, has(WasmOptOption.STRIP_DEBUG) || has(WasmOptOption.STRIP_DWARF), Set.of());
    }

    /** As in wasm-opt, {@code --optimize-level} and {@code --shrink-level} run nothing by themselves. */
    char level() {
        if (!optimises && !has(WasmOptOption.OPTIMISING_PASS)) {
            return '0';
        }
        if (shrink > 0) {
            return shrink == 1 ? 's' : 'z';
        }
        return speed == 0 ? '2' : Character.forDigit(Math.min(speed, 3), 10);
    }

    /** Without {@code -g} wasm-opt drops the names, but keeps DWARF. */
    List<String> droppedSections() {
        List<String> dropped = new ArrayList<>();
        if (!has(WasmOptOption.KEEP_NAMES) || has(WasmOptOption.STRIP_DEBUG)) {
            dropped.add(NameSection.NAME);
        }
        if (has(WasmOptOption.STRIP_PRODUCERS)) {
            dropped.add(ProducersSection.NAME);
        }
        if (has(WasmOptOption.STRIP_FEATURES)) {
            dropped.add(TargetFeaturesSection.NAME);
        }
        return dropped;
    }
}
