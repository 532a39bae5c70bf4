package dev.sinter.link.output;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.sinter.ir.program.Program;
import dev.sinter.link.options.Stripping;
import dev.sinter.wasm.custom.NameSection;
import dev.sinter.wasm.io.Slice;
import dev.sinter.wasm.io.Source;
import dev.sinter.wasm.module.CustomSection;
import dev.sinter.wasm.module.Export;
import dev.sinter.wasm.module.ModuleReader;
import dev.sinter.wasm.module.ModuleWriter;
import dev.sinter.wasm.module.SectionId;
import dev.sinter.wasm.module.WasmModule;
import dev.sinter.wasm.type.DefinedType;
import dev.sinter.wasm.type.ExternalType;
import dev.sinter.wasm.type.FunctionType;
import dev.sinter.wasm.type.GlobalType;
import dev.sinter.wasm.type.ValueType;
import java.util.ArrayList;
import java.util.List;
import java.util.OptionalInt;
import java.util.Set;
import org.junit.jupiter.api.Test;

class FinishedModuleTest {
    private static final List<String> ABOUT_CODE =
            List.of(".debug_info", "sourceMappingURL", "metadata.code.instr_freq");

    private final List<String> warnings = new ArrayList<>();

    /** A module whose imports are not grouped by kind, with a named function, local names and these other sections. */
    private static byte[] module(List<String> sections) {
        NameSection names = new NameSection();
        names.names(NameSection.Space.FUNCTION).put(1, "_Z1fv");
        names.opaqueSubsections().put(NameSection.LOCALS, Slice.of(new byte[] {0}));
        List<CustomSection> custom = new ArrayList<>(List.of(new CustomSection("name", names.write(), SectionId.DATA)));
        sections.forEach(name -> custom.add(new CustomSection(name, Slice.of(new byte[] {1}), SectionId.DATA)));
        GlobalType global = new GlobalType(ValueType.I32, false);
        return ModuleWriter.write(new WasmModule(
                List.of(DefinedType.plain(FunctionType.NOTHING, 0)),
                List.of(
                        new WasmModule.Import("m", "a", global),
                        new WasmModule.Import("m", "b", new ExternalType.Function(0)),
                        new WasmModule.Import("m", "c", global)),
                List.of(new WasmModule.Function(0, CodeBuilder.body(false).finish())),
                List.of(),
                List.of(),
                List.of(),
                List.of(),
                List.of(new Export("f", ExternalType.Kind.FUNCTION, 1)),
                OptionalInt.of(1),
                List.of(),
                OptionalInt.of(0),
                List.of(),
                custom));
    }

    private static Program programOf(byte[] module) {
        return ModuleImporter.toProgram(ModuleReader.read(new Source("in.wasm", module)), Set.of());
    }

    private static Program withNewCode(Program program) {
        CodeBuilder code = CodeBuilder.body(false);
        code.call(0);
        program.functions().get(1).setCode(code.finish());
        return program;
    }

    @Test
    void anUntouchedModuleComesBackByteForByte() {
        byte[] module = module(ABOUT_CODE);
        assertThat(ModuleWriter.write(Assembler.assemble(programOf(module), Stripping.NONE, warnings::add)))
                .isEqualTo(module);
        assertThat(warnings).isEmpty();
    }

    @Test
    void changedCodeLosesWhatDescribedItWithOneWarning() {
        WasmModule module =
                Assembler.assemble(withNewCode(programOf(module(ABOUT_CODE))), Stripping.NONE, warnings::add);
        assertThat(module.functions().getFirst().code().bytes().toArray()).containsExactly(0, 0x10, 0, 0x0b);
        assertThat(module.customSections()).extracting(CustomSection::name).containsExactly("name");
        NameSection names = NameSection.read(module.customSections().getFirst().payload());
        assertThat(names.names(NameSection.Space.FUNCTION).get(1)).isEqualTo("_Z1fv");
        assertThat(names.opaqueSubsections()).isEmpty();
        assertThat(warnings)
                .singleElement()
                .asString()
                .contains("in.wasm", "locals", "DWARF", "source map", "instr_freq");
    }

    @Test
    void whatIsStrippedEarnsNoWarning() {
        Program program = withNewCode(programOf(module(List.of(".debug_info", "producers", "licence"))));
        assertThat(Assembler.assemble(program, Stripping.of(true, false, Set.of()), warnings::add)
                        .customSections())
                .extracting(CustomSection::name)
                .containsExactly("licence");
        assertThat(warnings).isEmpty();
    }

    @Test
    void anObjectFileIsRefused() {
        assertThatThrownBy(() -> programOf(module(List.of("linking"))))
                .hasMessageContainingAll("in.wasm is an object file", "sinter link");
    }
}
