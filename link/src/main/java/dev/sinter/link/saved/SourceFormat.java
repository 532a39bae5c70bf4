package dev.sinter.link.saved;

import dev.sinter.ir.program.Function;
import dev.sinter.ir.program.Program;
import dev.sinter.wasm.code.Code;
import dev.sinter.wasm.code.Provenance;
import dev.sinter.wasm.custom.BranchHintSection;
import dev.sinter.wasm.debug.SourceTable;
import java.util.ArrayList;
import java.util.List;

/** How a program's places are saved, and the locations and hints of its code. Reading checks each number. */
final class SourceFormat {
    private SourceFormat() {}

    static void writeTable(Encoder out, Program program) {
        SourceTable table = program.sources();
        out.list(table.words(), Encoder::word);
        out.binary().u32(table.subprogramCount());
        for (int subprogram = 0; subprogram < table.subprogramCount(); subprogram++) {
            SourceTable.Subprogram declaration = table.declaration(subprogram);
            out.number(declaration.file());
            out.number(declaration.line());
            out.number(declaration.name());
            out.number(declaration.linkageName());
        }
        out.binary().u32(table.placeCount());
        for (int place = 0; place < table.placeCount(); place++) {
            out.number(table.file(place));
            out.number(table.line(place));
            out.number(table.column(place));
            out.number(table.subprogram(place));
            out.number(table.caller(place));
            out.number(table.mapping(place));
        }
    }

    static void readTable(Decoder in, Program program) {
        SourceTable table = program.sources();
        in.forEach(() -> table.addWord(in.word()));
        int words = table.words().size();
        in.forEach(() -> table.addSubprogram(new SourceTable.Subprogram(
                in.indexOrNone(words), in.index(Integer.MAX_VALUE), in.indexOrNone(words), in.indexOrNone(words))));
        in.forEach(() -> table.addPlace(
                in.indexOrNone(words),
                in.number(),
                in.number(),
                in.indexOrNone(table.subprogramCount()),
                in.indexOrNone(table.placeCount()),
                in.indexOrNone(Integer.MAX_VALUE)));
    }

    /** Only the passes for a processor take frames away, and they run after a link is finished. */
    static void writeLocations(Encoder out, Program program) {
        for (Function function : program.functions()) {
            Code code = function.code();
            if (code == null) {
                continue;
            }
            out.list(code.provenance().calls(), (_, call) -> {
                out.word(call.callee());
                writeLocation(out, call.caller());
            });
            int[] offsets = code.provenance().offsets();
            out.binary().u32(offsets.length);
            for (int stretch = 0; stretch < offsets.length; stretch++) {
                out.number(offsets[stretch] - (stretch == 0 ? 0 : offsets[stretch - 1]) - 1);
                writeLocation(out, code.provenance().locations()[stretch]);
            }
        }
    }

    private static void writeLocation(Encoder out, long location) {
        out.number(Provenance.call(location));
        out.number(Provenance.position(location));
    }

    static void readLocations(Decoder in, Program program) {
        for (Function function : program.functions()) {
            Code code = function.code();
            if (code == null) {
                continue;
            }
            List<Provenance.Call> calls = new ArrayList<>();
            in.forEach(() -> calls.add(new Provenance.Call(in.word(), readLocation(in, calls.size(), program))));
            Provenance.Builder stretches = new Provenance.Builder();
            for (int count = in.binary().count(), offset = 0; count > 0; count--) {
                offset += 1 + in.index(code.bytes().length() - offset - 1);
                stretches.add(offset, readLocation(in, calls.size(), program));
            }
            function.setCode(code.with(stretches.build(calls)));
        }
    }

    private static long readLocation(Decoder in, int callCount, Program program) {
        return Provenance.location(
                in.indexOrNone(callCount), in.indexOrNone(program.sources().placeCount()));
    }

    static void writeHints(Encoder out, Program program) {
        for (Function function : program.functions()) {
            Code code = function.code();
            if (code != null) {
                BranchHintSection.write(code.hints(), out.binary());
            }
        }
    }

    static void readHints(Decoder in, Program program) {
        for (Function function : program.functions()) {
            Code code = function.code();
            if (code != null) {
                function.setCode(BranchHintSection.annotate(code, in.binary()));
            }
        }
    }
}
