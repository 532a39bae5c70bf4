package dev.sinter.x64.emit;

import static org.assertj.core.api.Assertions.assertThat;

import com.github.icedland.iced.x86.Instruction;
import com.github.icedland.iced.x86.dec.Decoder;
import com.github.icedland.iced.x86.fmt.FormatterOptions;
import com.github.icedland.iced.x86.fmt.NumberBase;
import com.github.icedland.iced.x86.fmt.StringOutput;
import com.github.icedland.iced.x86.fmt.intel.IntelFormatter;
import java.util.Arrays;
import java.util.Collection;
import java.util.HexFormat;
import java.util.List;
import java.util.Objects;
import java.util.TreeMap;

/** Code as the iced-x86 disassembler reads it. */
final class Disassembly {
    private final TreeMap<Integer, Instruction> instructions = new TreeMap<>();

    Disassembly(byte[] code) {
        this(code, 0, code.length);
    }

    Disassembly(byte[] code, int start, int end) {
        Decoder decoder = new Decoder(64, Arrays.copyOfRange(code, start, end), (long) start);
        while (decoder.getIP() < end) {
            Instruction instruction = decoder.decode();
            assertThat(instruction.isInvalid())
                    .withFailMessage(() -> "no instruction at " + instruction.getIP() + " in "
                            + HexFormat.of().formatHex(code))
                    .isFalse();
            instructions.put(instruction.getIP32(), instruction);
        }
    }

    Collection<Instruction> all() {
        return instructions.values();
    }

    Instruction at(long offset) {
        return Objects.requireNonNull(instructions.get((int) offset), "no instruction starts there");
    }

    List<String> lines() {
        return all().stream().map(Disassembly::text).toList();
    }

    /** In Intel's syntax, with signed decimal numbers. */
    static String text(Instruction instruction) {
        IntelFormatter formatter = new IntelFormatter();
        FormatterOptions options = formatter.getOptions();
        options.setNumberBase(NumberBase.DECIMAL);
        options.setSignedImmediateOperands(true);
        options.setBranchLeadingZeros(false);
        options.setShowBranchSize(false);
        options.setUsePseudoOps(false);
        options.setSpaceAfterOperandSeparator(true);
        StringOutput output = new StringOutput();
        formatter.format(instruction, output);
        return output.toString();
    }
}
