package dev.sinter.cli.ssa;

import dev.sinter.ir.interpret.External;
import dev.sinter.ir.interpret.Host;
import dev.sinter.ir.interpret.Instance;
import dev.sinter.ir.interpret.Interpreter;
import dev.sinter.ir.program.DataSymbol;
import dev.sinter.ir.program.ImportName;
import dev.sinter.ir.program.IndexSpace;
import dev.sinter.ir.program.Program;
import dev.sinter.ir.ssa.Constants;
import dev.sinter.ir.text.ParsedProgram;
import dev.sinter.wasm.code.Code;
import dev.sinter.wasm.code.Opcode;
import dev.sinter.wasm.code.RelocationType;
import dev.sinter.wasm.io.ByteWriter;
import dev.sinter.wasm.io.Slice;
import dev.sinter.wasm.module.DataSegment;
import dev.sinter.wasm.module.SegmentMode;
import org.jspecify.annotations.Nullable;

/** A host for a program in the text form, which gives each data symbol a kibibyte of memory 0, from the second up. */
final class SymbolLayout implements Host {
    private static final int SPACING = 1024;

    private SymbolLayout() {}

    /** Adds the symbols' bytes to the program's segments on the way. */
    static Instance instantiate(Interpreter interpreter, ParsedProgram parsed) {
        Program program = parsed.program();
        SymbolLayout layout = new SymbolLayout();
        for (int symbol = 0; symbol < program.dataSymbols().size(); symbol++) {
            if (!program.memories().isEmpty()
                    && program.dataSymbols().get(symbol) instanceof DataSymbol.InObject place) {
                ByteWriter address = new ByteWriter();
                Constants.opcode(program.memoryType(0).limits().addressType()).write(address);
                address.signed(layout.address(IndexSpace.SYMBOL, symbol, RelocationType.Base.ZERO));
                Opcode.END.write(address);
                Slice bytes = program.dataObjects().get(place.object()).bytes();
                program.dataSegments()
                        .add(new DataSegment(new SegmentMode.Active(0, Code.of(address.toSlice())), bytes));
            }
        }
        return interpreter.instantiate(program, parsed::body, layout);
    }

    @Override
    public @Nullable External resolve(ImportName name) {
        return null;
    }

    @Override
    public long address(IndexSpace space, int index, RelocationType.Base base) {
        return SPACING * (index + 1L);
    }
}
