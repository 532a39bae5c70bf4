package dev.sinter.link.saved;

import dev.sinter.ir.program.DataSymbol;
import dev.sinter.ir.program.Entity;
import dev.sinter.ir.program.Function;
import dev.sinter.ir.program.IndexSpace;
import dev.sinter.ir.program.Program;
import dev.sinter.link.options.LinkOptions;
import dev.sinter.wasm.code.Code;
import dev.sinter.wasm.code.InstructionReader;
import dev.sinter.wasm.code.Opcode;
import dev.sinter.wasm.code.RelocationType;
import dev.sinter.wasm.code.RelocationType.Value;
import dev.sinter.wasm.code.Relocations;
import dev.sinter.wasm.io.InputException;
import dev.sinter.wasm.io.Slice;
import dev.sinter.wasm.module.ElementSegment;
import dev.sinter.wasm.module.SegmentMode;
import dev.sinter.wasm.type.DefinedType;
import dev.sinter.wasm.type.ExternalType;
import dev.sinter.wasm.type.FunctionType;
import dev.sinter.wasm.type.GlobalType;
import dev.sinter.wasm.type.Limits;
import dev.sinter.wasm.type.TableType;
import dev.sinter.wasm.validate.CodeValidator;
import java.util.Arrays;
import java.util.List;
import java.util.function.Consumer;

/**
 * Checks, of a program that was read, what the linker ensures of one that it builds and later steps rely on. The
 * checksum catches damage; this catches a faulty writer.
 */
final class Consistency {
    private final MergedProgram merged;
    private final Program program;
    private final String file;
    private final CodeValidator validator;

    /** The member being checked, for the message. */
    private String kind = "";

    private int position;

    Consistency(MergedProgram merged, String file) {
        this.merged = merged;
        this.program = merged.program();
        this.file = file;
        this.validator = new CodeValidator(program);
    }

    void check() {
        checkEach("type", program.types(), this::checkType);
        checkEach("function", program.functions(), this::checkFunction);
        checkEntities("table", program.tables());
        checkEntities("memory", program.memories());
        checkEntities("global", program.globals());
        checkEntities("tag", program.tags());
        checkEach("element segment", program.elementSegments(), this::checkElements);
        checkEach("data segment", program.dataSegments(), segment -> checkMode(segment.mode(), IndexSpace.MEMORY));
        checkEach("data object", program.dataObjects(), data -> checkData(data.bytes(), data.relocations(), false));
        checkEach(
                "metadata section",
                program.metadataSections(),
                data -> checkData(data.bytes(), data.relocations(), true));
        checkEach("data symbol", program.dataSymbols(), this::checkSymbol);
        checkEach("export", program.exports(), export -> checkIndex(IndexSpace.of(export.kind()), export.index()));
        int[] imports = new int[ExternalType.Kind.values().length];
        checkEach("import", program.importOrder(), of -> checkIndex(IndexSpace.of(of), imports[of.ordinal()]++));
        if (!program.isLaidOut()) {
            checkEach("memory", List.of(merged.memory()), this::checkMemory);
        }
        if (program.hasStackSlots()) {
            require(program.stackPointer().isPresent(), "has stack slots, but no stack pointer");
            checkEach("function", program.functions(), this::checkSlots);
        }
    }

    /** Giving slots their frames edits a function even at {@code -O0}, where nothing else validates it. */
    private void checkSlots(Function function) {
        Code code = function.code();
        if (code == null || !code.declaresSlots()) {
            return;
        }
        FunctionType signature = program.signature(function.typeIndex());
        validator.validate(signature, code);
        InstructionReader in = new InstructionReader(code);
        in.readLocals(signature.parameters());
        while (in.next() == Opcode.STACK_SLOT) {
            require(in.next() == Opcode.DROP, "uses the declaration of a stack slot");
        }
        while (in.hasMore()) {
            require(in.next() != Opcode.STACK_SLOT, "declares a stack slot after its start");
        }
    }

    private <T> void checkEach(String name, List<T> members, Consumer<T> check) {
        kind = name;
        for (position = 0; position < members.size(); position++) {
            check.accept(members.get(position));
        }
    }

    private void require(boolean holds, String otherwise) {
        if (!holds) {
            throw new InputException(
                    file + ": " + kind + " " + position + " of the saved program " + otherwise,
                    "its producer is at fault; save it again with 'sinter link --emit=program'");
        }
    }

    private void checkIndex(IndexSpace space, int index) {
        if (index < 0 || index >= space.size(program)) {
            require(false, "refers to the unknown " + space.keyword() + " " + index);
        }
    }

    private void checkSignature(int type) {
        checkIndex(IndexSpace.TYPE, type);
        require(program.types().get(type).composite() instanceof FunctionType, "has a type that is no signature");
    }

    private void checkType(DefinedType type) {
        require(type.isPlain() && type.composite() instanceof FunctionType, "is not a plain signature");
    }

    private void checkFunction(Function function) {
        checkSignature(function.typeIndex());
        if (function.isStandIn() && function.slotContent() != Function.NO_FUNCTION) {
            checkIndex(IndexSpace.FUNCTION, function.slotContent());
        }
        if (function.code() != null) {
            checkCode(function.code());
        }
    }

    private void checkEntities(String name, List<? extends Entity<?>> entities) {
        checkEach(name, entities, entity -> {
            boolean isImported = entity.importName() != null;
            require(
                    !isImported || position == 0 || entities.get(position - 1).importName() != null,
                    "is imported late");
            if (entity.initializer() != null) {
                checkConstant(valueType(entity.type()), entity.initializer());
            } else {
                require(isImported || !(entity.type() instanceof GlobalType), "has no initialiser");
            }
            if (entity.type() instanceof ExternalType.Tag(int type)) {
                checkSignature(type);
            }
        });
    }

    private int valueType(ExternalType initialised) {
        require(initialised instanceof GlobalType || initialised instanceof TableType, "has an initialiser");
        return initialised instanceof GlobalType global ? global.type() : ((TableType) initialised).element();
    }

    private void checkMemory(LinkOptions.Memory memory) {
        require(!program.memories().isEmpty(), "is missing");
        Limits limits = program.memoryType(0).limits();
        require(limits.is64() == memory.is64(), "has addresses of the wrong width");
        program.stackPointer()
                .ifPresent(global -> require(
                        program.globalType(global).type() == limits.addressType(),
                        "has a stack pointer of the wrong type"));
    }

    private void checkElements(ElementSegment segment) {
        checkMode(segment.mode(), IndexSpace.TABLE);
        switch (segment.items()) {
            case ElementSegment.Functions(int[] indices) ->
                Arrays.stream(indices).forEach(index -> checkIndex(IndexSpace.FUNCTION, index));
            case ElementSegment.Expressions(List<Code> items) ->
                items.forEach(item -> checkConstant(segment.type(), item));
        }
    }

    private void checkMode(SegmentMode mode, IndexSpace space) {
        if (mode instanceof SegmentMode.Active(int target, Code offset)) {
            checkIndex(space, target);
            Limits limits = space == IndexSpace.TABLE
                    ? program.tableType(target).limits()
                    : program.memoryType(target).limits();
            checkConstant(limits.addressType(), offset);
        }
    }

    private void checkSymbol(DataSymbol symbol) {
        if (symbol instanceof DataSymbol.InObject place) {
            checkIndex(IndexSpace.OBJECT, place.object());
            require(place.offset() >= 0 && place.size() >= 0, "lies outside its object");
        } else if (symbol instanceof DataSymbol.ThreadOffset place) {
            checkIndex(IndexSpace.OBJECT, place.object());
        }
    }

    /** Passes validate the functions before they start, but take these on trust. */
    private void checkConstant(int type, Code expression) {
        checkCode(expression);
        validator.validateConstant(type, expression, program.globals().size());
    }

    /** A site in code is a LEB128 of any length, after an opcode. */
    private void checkCode(Code code) {
        Slice bytes = code.bytes();
        Relocations relocations = code.relocations();
        for (int i = 0, free = 1; i < relocations.count(); i++) {
            checkTarget(relocations, i, false);

            int site = relocations.offset(i);
            require(
                    site >= free && !relocations.type(i).encoding().isFixed(),
                    "has a relocation that does not fit its site");
            free = site;
            do {
                require(free < bytes.length(), "has a relocation beyond its end");
            } while (bytes.source().bytes()[bytes.start() + free++] < 0);
        }
    }

    private void checkData(Slice bytes, Relocations relocations, boolean isMetadata) {
        long free = 0;
        for (int i = 0; i < relocations.count(); i++) {
            checkTarget(relocations, i, isMetadata);
            require(relocations.offset(i) >= free, "has relocations that overlap");
            free = (long) relocations.offset(i) + relocations.type(i).encoding().paddedSize();
            require(free <= bytes.length(), "has a relocation beyond its end");
        }
    }

    private void checkTarget(Relocations relocations, int relocation, boolean isMetadata) {
        RelocationType type = relocations.type(relocation);
        boolean isOffset = type.value() == Value.SECTION_OFFSET || (type.value() == Value.CODE_OFFSET && !isMetadata);
        boolean isAddress = type.value() == Value.DATA_ADDRESS || type.value() == Value.FUNCTION_ADDRESS;
        require(!isOffset && !(isAddress && program.isLaidOut()), "has a relocation of a type that it cannot have");
        checkIndex(IndexSpace.of(type), relocations.target(relocation));
    }
}
