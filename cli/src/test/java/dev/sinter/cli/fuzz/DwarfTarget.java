package dev.sinter.cli.fuzz;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.sinter.cli.Toolchain;
import dev.sinter.cli.Workspace;
import dev.sinter.wasm.code.Provenance;
import dev.sinter.wasm.debug.AddressMap;
import dev.sinter.wasm.debug.SourceTable;
import dev.sinter.wasm.dwarf.Dwarf;
import dev.sinter.wasm.dwarf.DwarfReader;
import dev.sinter.wasm.dwarf.DwarfWriter;
import dev.sinter.wasm.io.Slice;
import dev.sinter.wasm.io.Source;
import dev.sinter.wasm.module.Section;
import dev.sinter.wasm.module.Sections;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.StringJoiner;

/**
 * Debug sections, which are read, written anew, and read again with the same lines. An input has them in the order of
 * their names with a separator between, so that one can grow without a length being mended.
 */
final class DwarfTarget implements Target {
    private static final List<String> NAMES = Dwarf.READ.stream().sorted().toList();
    private static final String SEPARATOR = "\n--\n";
    private static final int CODE_SIZE = 1_000;

    private static final String SOURCE = """
            static volatile int sink;
            struct Pair { int left; int sum(int n) const { for (; n > left; n--) sink = n; return n + left; } };
            static inline int twice(int x) { if (x > 3) sink = x; return Pair{x}.sum(sink) * 2; }
            [[clang::export_name(NAME)]] int ENTRY(int x) { return x ? twice(x) : twice(sink) + 1; }
            int UNUSED() { return sink; }
            """;

    @Override
    public List<byte[]> seeds(Workspace here) throws IOException {
        return List.of(
                seed(here, List.of(List.of("-gdwarf-4"))),
                seed(here, List.of(List.of("-gdwarf-5"))),
                seed(
                        here,
                        List.of(
                                List.of("-gdwarf-2", "-gline-tables-only"),
                                List.of("-gdwarf-5", "-gline-tables-only"))));
    }

    /** Each unit has flags of its own. */
    private static byte[] seed(Workspace here, List<List<String>> units) throws IOException {
        Path[] objects = new Path[units.size()];
        for (int unit = 0; unit < objects.length; unit++) {
            List<String> names = List.of("-DNAME=\"f" + unit + "\"", "-DENTRY=f" + unit, "-DUNUSED=g" + unit);
            objects[unit] = here.compile(
                    "unit" + unit + ".cpp", SOURCE, names, units.get(unit), "-fdebug-compilation-dir=/src");
        }
        here.run(Toolchain.wasmLd("19"), "--no-entry", List.of(objects), "-o", "units.wasm")
                .succeeded();
        Sections module = Sections.split(Source.generated(Files.readAllBytes(here.file("units.wasm"))));
        StringJoiner input = new StringJoiner(SEPARATOR);
        for (String name : NAMES) {
            Section section = module.findCustom(name);
            input.add(section == null ? "" : new String(section.payload().toArray(), ISO_8859_1));
        }
        return input.toString().getBytes(ISO_8859_1);
    }

    @Override
    public void consume(byte[] input) {
        SourceTable table = new SourceTable();
        AddressMap places = DwarfReader.read(split(input), CODE_SIZE, table, _ -> {});
        DwarfWriter.Function all = new DwarfWriter.Function("all", 1, CODE_SIZE - 1, provenance(places));
        Map<String, Slice> written = DwarfWriter.write(List.of(all), table, input.length % 2 == 0, Map.of());
        AddressMap reread = DwarfReader.read(written, CODE_SIZE, table, warning -> {
            throw new AssertionError(warning);
        });
        places.combine(reread, (before, after) -> {
            if (table.line(before) != table.line(after) || table.column(before) != table.column(after)) {
                throw new AssertionError("line " + table.line(before) + " has become " + table.line(after));
            }
            return after;
        });
    }

    private static Map<String, Slice> split(byte[] input) {
        String[] parts = new String(input, ISO_8859_1).split(SEPARATOR, NAMES.size());
        Map<String, Slice> sections = new HashMap<>();
        for (int i = 0; i < parts.length; i++) {
            sections.put(NAMES.get(i), new Source(NAMES.get(i), parts[i].getBytes(ISO_8859_1)).whole());
        }
        return sections;
    }

    /** That of a function which starts at address 1, and has an instruction in each byte. */
    private static Provenance provenance(AddressMap places) {
        Provenance.Builder stretches = new Provenance.Builder();
        for (int address = 1; address < CODE_SIZE; address = places.end(places.find(address))) {
            stretches.add(address - 1, Provenance.location(Provenance.OWN_CODE, places.value(places.find(address))));
        }
        return stretches.build(List.of());
    }
}
