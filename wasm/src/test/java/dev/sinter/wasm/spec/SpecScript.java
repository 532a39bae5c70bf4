package dev.sinter.wasm.spec;

import com.google.gson.JsonElement;
import com.google.gson.JsonObject;
import com.google.gson.JsonParser;
import dev.sinter.wasm.io.Source;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Set;

/** One script of the specification's suite: a JSON file of commands in wabt's form, with its modules beside it. */
public record SpecScript(String name, Path json) {
    private static final Set<String> REFUSALS = Set.of("assert_malformed", "assert_invalid");

    /**
     * A module that a command names.
     *
     * @param command the type of that command
     * @param reason why the command expects a failure, in the reference interpreter's words; otherwise empty
     */
    public record ModuleFile(Path path, int line, String command, String reason) {
        /** Whether it is well-formed and valid, though it may fail to link or to start. */
        public boolean isValid() {
            return !REFUSALS.contains(command);
        }

        public Source source() {
            try {
                return new Source(path.getFileName().toString(), Files.readAllBytes(path));
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
        }
    }

    public List<JsonObject> commands() {
        try {
            JsonObject script = JsonParser.parseString(Files.readString(json)).getAsJsonObject();
            return script.getAsJsonArray("commands").asList().stream()
                    .map(JsonElement::getAsJsonObject)
                    .toList();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    public List<ModuleFile> modules() {
        return commands().stream()
                .filter(command -> command.has("filename"))
                .map(command -> new ModuleFile(
                        json.resolveSibling(command.get("filename").getAsString()),
                        command.get("line").getAsInt(),
                        command.get("type").getAsString(),
                        command.has("text") ? command.get("text").getAsString() : ""))
                .toList();
    }

    @Override
    public String toString() {
        return name;
    }
}
