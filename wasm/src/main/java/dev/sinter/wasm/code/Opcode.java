package dev.sinter.wasm.code;

import static dev.sinter.wasm.code.Immediate.ACCESS;
import static dev.sinter.wasm.code.Immediate.BLOCK_TYPE;
import static dev.sinter.wasm.code.Immediate.BLOCK_TYPE_AND_CATCHES;
import static dev.sinter.wasm.code.Immediate.CAST;
import static dev.sinter.wasm.code.Immediate.DATA;
import static dev.sinter.wasm.code.Immediate.DATA_AND_MEMORY;
import static dev.sinter.wasm.code.Immediate.ELEMENT;
import static dev.sinter.wasm.code.Immediate.ELEMENT_AND_TABLE;
import static dev.sinter.wasm.code.Immediate.F32_BITS;
import static dev.sinter.wasm.code.Immediate.F64_BITS;
import static dev.sinter.wasm.code.Immediate.FUNCTION;
import static dev.sinter.wasm.code.Immediate.GLOBAL;
import static dev.sinter.wasm.code.Immediate.HEAP_TYPE;
import static dev.sinter.wasm.code.Immediate.I32_BITS;
import static dev.sinter.wasm.code.Immediate.I64_BITS;
import static dev.sinter.wasm.code.Immediate.LABEL;
import static dev.sinter.wasm.code.Immediate.LABELS;
import static dev.sinter.wasm.code.Immediate.LANE;
import static dev.sinter.wasm.code.Immediate.LANE_ACCESS;
import static dev.sinter.wasm.code.Immediate.LOCAL;
import static dev.sinter.wasm.code.Immediate.MEMORY;
import static dev.sinter.wasm.code.Immediate.SIZE_AND_ALIGNMENT;
import static dev.sinter.wasm.code.Immediate.SLOT;
import static dev.sinter.wasm.code.Immediate.TABLE;
import static dev.sinter.wasm.code.Immediate.TAG;
import static dev.sinter.wasm.code.Immediate.TWO_MEMORIES;
import static dev.sinter.wasm.code.Immediate.TWO_TABLES;
import static dev.sinter.wasm.code.Immediate.TWO_TYPES;
import static dev.sinter.wasm.code.Immediate.TYPE;
import static dev.sinter.wasm.code.Immediate.TYPE_AND_COUNT;
import static dev.sinter.wasm.code.Immediate.TYPE_AND_DATA;
import static dev.sinter.wasm.code.Immediate.TYPE_AND_ELEMENT;
import static dev.sinter.wasm.code.Immediate.TYPE_AND_FIELD;
import static dev.sinter.wasm.code.Immediate.TYPE_AND_TABLE;
import static dev.sinter.wasm.code.Immediate.V128_BITS;
import static dev.sinter.wasm.code.Immediate.VALUE_TYPES;
import static dev.sinter.wasm.code.Immediate.ZERO_BYTE;
import static dev.sinter.wasm.code.Traits.ANY_EFFECT;
import static dev.sinter.wasm.code.Traits.COMMUTES;
import static dev.sinter.wasm.code.Traits.CONSTANT;
import static dev.sinter.wasm.code.Traits.CONTROL;
import static dev.sinter.wasm.code.Traits.LOADS;
import static dev.sinter.wasm.code.Traits.PURE;
import static dev.sinter.wasm.code.Traits.READS;
import static dev.sinter.wasm.code.Traits.READS_GLOBAL;
import static dev.sinter.wasm.code.Traits.READS_MEMORY;
import static dev.sinter.wasm.code.Traits.READS_STORE;
import static dev.sinter.wasm.code.Traits.STORES;
import static dev.sinter.wasm.code.Traits.TERMINATES;
import static dev.sinter.wasm.code.Traits.TRAPS;
import static dev.sinter.wasm.code.Traits.WRITES;
import static dev.sinter.wasm.code.Traits.WRITES_GLOBAL;
import static dev.sinter.wasm.code.Traits.WRITES_MEMORY;
import static dev.sinter.wasm.code.Traits.WRITES_STORE;

import dev.sinter.wasm.io.ByteWriter;
import dev.sinter.wasm.type.FunctionType;
import dev.sinter.wasm.type.ValueType;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The opcode table: the encoding, name, types and effects of every operation, for every part of Sinter.
 *
 * <p>A row gives the code (a prefix byte stands above the low 16 bits), the name, the signature, and where there are
 * any the {@link Immediate}, the {@link Traits}, and the bytes in an access or a lane. A signature spells operands,
 * a colon and the result with {@code i l f d v} for i32, i64, f32, f64 and v128, and {@code a} for the address type of
 * the memory. It is null where the types depend on more than that.
 */
@SuppressWarnings("ImmutableEnumChecker") // A FunctionType's arrays are never written.
public enum Opcode {
    // Control.
    UNREACHABLE(0x00, "unreachable", null, TRAPS | TERMINATES),
    NOP(0x01, "nop", ":"),
    BLOCK(0x02, "block", null, BLOCK_TYPE, CONTROL),
    LOOP(0x03, "loop", null, BLOCK_TYPE, CONTROL),
    IF(0x04, "if", null, BLOCK_TYPE, CONTROL),
    ELSE(0x05, "else", null, CONTROL),
    END(0x0b, "end", null, CONTROL),
    BR(0x0c, "br", null, LABEL, TERMINATES),
    BR_IF(0x0d, "br_if", null, LABEL, CONTROL),
    BR_TABLE(0x0e, "br_table", null, LABELS, TERMINATES),
    RETURN(0x0f, "return", null, TERMINATES),
    CALL(0x10, "call", null, FUNCTION, ANY_EFFECT),
    CALL_INDIRECT(0x11, "call_indirect", null, TYPE_AND_TABLE, ANY_EFFECT),
    RETURN_CALL(0x12, "return_call", null, FUNCTION, ANY_EFFECT | TERMINATES),
    RETURN_CALL_INDIRECT(0x13, "return_call_indirect", null, TYPE_AND_TABLE, ANY_EFFECT | TERMINATES),
    CALL_REF(0x14, "call_ref", null, TYPE, ANY_EFFECT),
    RETURN_CALL_REF(0x15, "return_call_ref", null, TYPE, ANY_EFFECT | TERMINATES),

    // Exceptions, in both forms.
    TRY(0x06, "try", null, BLOCK_TYPE, CONTROL),
    CATCH(0x07, "catch", null, TAG, CONTROL),
    THROW(0x08, "throw", null, TAG, TRAPS | TERMINATES),
    RETHROW(0x09, "rethrow", null, LABEL, TERMINATES),
    THROW_REF(0x0a, "throw_ref", null, TRAPS | TERMINATES),
    DELEGATE(0x18, "delegate", null, LABEL, CONTROL),
    CATCH_ALL(0x19, "catch_all", null, CONTROL),
    TRY_TABLE(0x1f, "try_table", null, BLOCK_TYPE_AND_CATCHES, CONTROL),

    // The operand stack and variables.
    DROP(0x1a, "drop", null),
    SELECT(0x1b, "select", null),
    SELECT_TYPED(0x1c, "select_typed", null, VALUE_TYPES, PURE),
    LOCAL_GET(0x20, "local.get", null, LOCAL, PURE),
    LOCAL_SET(0x21, "local.set", null, LOCAL, PURE),
    LOCAL_TEE(0x22, "local.tee", null, LOCAL, PURE),
    GLOBAL_GET(0x23, "global.get", null, GLOBAL, READS_GLOBAL),
    GLOBAL_SET(0x24, "global.set", null, GLOBAL, WRITES_GLOBAL),

    // Tables.
    TABLE_GET(0x25, "table.get", null, TABLE, READS_STORE | TRAPS),
    TABLE_SET(0x26, "table.set", null, TABLE, WRITES_STORE | TRAPS),
    TABLE_INIT(0xfc_000c, "table.init", null, ELEMENT_AND_TABLE, READS_STORE | WRITES_STORE | TRAPS),
    ELEM_DROP(0xfc_000d, "elem.drop", ":", ELEMENT, WRITES_STORE),
    TABLE_COPY(0xfc_000e, "table.copy", null, TWO_TABLES, READS_STORE | WRITES_STORE | TRAPS),
    TABLE_GROW(0xfc_000f, "table.grow", null, TABLE, READS_STORE | WRITES_STORE),
    TABLE_SIZE(0xfc_0010, "table.size", null, TABLE, READS_STORE),
    TABLE_FILL(0xfc_0011, "table.fill", null, TABLE, WRITES_STORE | TRAPS),

    // Memory.
    I32_LOAD(0x28, "i32.load", "a:i", ACCESS, LOADS, 4),
    I64_LOAD(0x29, "i64.load", "a:l", ACCESS, LOADS, 8),
    F32_LOAD(0x2a, "f32.load", "a:f", ACCESS, LOADS, 4),
    F64_LOAD(0x2b, "f64.load", "a:d", ACCESS, LOADS, 8),
    I32_LOAD8_S(0x2c, "i32.load8_s", "a:i", ACCESS, LOADS, 1),
    I32_LOAD8_U(0x2d, "i32.load8_u", "a:i", ACCESS, LOADS, 1),
    I32_LOAD16_S(0x2e, "i32.load16_s", "a:i", ACCESS, LOADS, 2),
    I32_LOAD16_U(0x2f, "i32.load16_u", "a:i", ACCESS, LOADS, 2),
    I64_LOAD8_S(0x30, "i64.load8_s", "a:l", ACCESS, LOADS, 1),
    I64_LOAD8_U(0x31, "i64.load8_u", "a:l", ACCESS, LOADS, 1),
    I64_LOAD16_S(0x32, "i64.load16_s", "a:l", ACCESS, LOADS, 2),
    I64_LOAD16_U(0x33, "i64.load16_u", "a:l", ACCESS, LOADS, 2),
    I64_LOAD32_S(0x34, "i64.load32_s", "a:l", ACCESS, LOADS, 4),
    I64_LOAD32_U(0x35, "i64.load32_u", "a:l", ACCESS, LOADS, 4),
    I32_STORE(0x36, "i32.store", "ai:", ACCESS, STORES, 4),
    I64_STORE(0x37, "i64.store", "al:", ACCESS, STORES, 8),
    F32_STORE(0x38, "f32.store", "af:", ACCESS, STORES, 4),
    F64_STORE(0x39, "f64.store", "ad:", ACCESS, STORES, 8),
    I32_STORE8(0x3a, "i32.store8", "ai:", ACCESS, STORES, 1),
    I32_STORE16(0x3b, "i32.store16", "ai:", ACCESS, STORES, 2),
    I64_STORE8(0x3c, "i64.store8", "al:", ACCESS, STORES, 1),
    I64_STORE16(0x3d, "i64.store16", "al:", ACCESS, STORES, 2),
    I64_STORE32(0x3e, "i64.store32", "al:", ACCESS, STORES, 4),
    // Reading the size of a shared memory is sequentially consistent, so it keeps its order as a write does.
    MEMORY_SIZE(0x3f, "memory.size", ":a", MEMORY, READS_MEMORY | WRITES_MEMORY),
    MEMORY_GROW(0x40, "memory.grow", "a:a", MEMORY, READS_MEMORY | WRITES_MEMORY),
    MEMORY_INIT(0xfc_0008, "memory.init", "aii:", DATA_AND_MEMORY, STORES | READS_STORE),
    DATA_DROP(0xfc_0009, "data.drop", ":", DATA, WRITES_STORE),
    MEMORY_COPY(0xfc_000a, "memory.copy", null, TWO_MEMORIES, LOADS | STORES),
    MEMORY_FILL(0xfc_000b, "memory.fill", "aia:", MEMORY, STORES),

    // Constants.
    I32_CONST(0x41, "i32.const", ":i", I32_BITS, CONSTANT),
    I64_CONST(0x42, "i64.const", ":l", I64_BITS, CONSTANT),
    F32_CONST(0x43, "f32.const", ":f", F32_BITS, CONSTANT),
    F64_CONST(0x44, "f64.const", ":d", F64_BITS, CONSTANT),
    V128_CONST(0xfd_000c, "v128.const", ":v", V128_BITS, CONSTANT),

    // Comparisons.
    I32_EQZ(0x45, "i32.eqz", "i:i"),
    I32_EQ(0x46, "i32.eq", "ii:i", COMMUTES),
    I32_NE(0x47, "i32.ne", "ii:i", COMMUTES),
    I32_LT_S(0x48, "i32.lt_s", "ii:i"),
    I32_LT_U(0x49, "i32.lt_u", "ii:i"),
    I32_GT_S(0x4a, "i32.gt_s", "ii:i"),
    I32_GT_U(0x4b, "i32.gt_u", "ii:i"),
    I32_LE_S(0x4c, "i32.le_s", "ii:i"),
    I32_LE_U(0x4d, "i32.le_u", "ii:i"),
    I32_GE_S(0x4e, "i32.ge_s", "ii:i"),
    I32_GE_U(0x4f, "i32.ge_u", "ii:i"),
    I64_EQZ(0x50, "i64.eqz", "l:i"),
    I64_EQ(0x51, "i64.eq", "ll:i", COMMUTES),
    I64_NE(0x52, "i64.ne", "ll:i", COMMUTES),
    I64_LT_S(0x53, "i64.lt_s", "ll:i"),
    I64_LT_U(0x54, "i64.lt_u", "ll:i"),
    I64_GT_S(0x55, "i64.gt_s", "ll:i"),
    I64_GT_U(0x56, "i64.gt_u", "ll:i"),
    I64_LE_S(0x57, "i64.le_s", "ll:i"),
    I64_LE_U(0x58, "i64.le_u", "ll:i"),
    I64_GE_S(0x59, "i64.ge_s", "ll:i"),
    I64_GE_U(0x5a, "i64.ge_u", "ll:i"),
    F32_EQ(0x5b, "f32.eq", "ff:i", COMMUTES),
    F32_NE(0x5c, "f32.ne", "ff:i", COMMUTES),
    F32_LT(0x5d, "f32.lt", "ff:i"),
    F32_GT(0x5e, "f32.gt", "ff:i"),
    F32_LE(0x5f, "f32.le", "ff:i"),
    F32_GE(0x60, "f32.ge", "ff:i"),
    F64_EQ(0x61, "f64.eq", "dd:i", COMMUTES),
    F64_NE(0x62, "f64.ne", "dd:i", COMMUTES),
    F64_LT(0x63, "f64.lt", "dd:i"),
    F64_GT(0x64, "f64.gt", "dd:i"),
    F64_LE(0x65, "f64.le", "dd:i"),
    F64_GE(0x66, "f64.ge", "dd:i"),

    // Arithmetic. Float operations do not commute: engines take a NaN's payload from one operand or the other.
    I32_CLZ(0x67, "i32.clz", "i:i"),
    I32_CTZ(0x68, "i32.ctz", "i:i"),
    I32_POPCNT(0x69, "i32.popcnt", "i:i"),
    I32_ADD(0x6a, "i32.add", "ii:i", COMMUTES),
    I32_SUB(0x6b, "i32.sub", "ii:i"),
    I32_MUL(0x6c, "i32.mul", "ii:i", COMMUTES),
    I32_DIV_S(0x6d, "i32.div_s", "ii:i", TRAPS),
    I32_DIV_U(0x6e, "i32.div_u", "ii:i", TRAPS),
    I32_REM_S(0x6f, "i32.rem_s", "ii:i", TRAPS),
    I32_REM_U(0x70, "i32.rem_u", "ii:i", TRAPS),
    I32_AND(0x71, "i32.and", "ii:i", COMMUTES),
    I32_OR(0x72, "i32.or", "ii:i", COMMUTES),
    I32_XOR(0x73, "i32.xor", "ii:i", COMMUTES),
    I32_SHL(0x74, "i32.shl", "ii:i"),
    I32_SHR_S(0x75, "i32.shr_s", "ii:i"),
    I32_SHR_U(0x76, "i32.shr_u", "ii:i"),
    I32_ROTL(0x77, "i32.rotl", "ii:i"),
    I32_ROTR(0x78, "i32.rotr", "ii:i"),
    I64_CLZ(0x79, "i64.clz", "l:l"),
    I64_CTZ(0x7a, "i64.ctz", "l:l"),
    I64_POPCNT(0x7b, "i64.popcnt", "l:l"),
    I64_ADD(0x7c, "i64.add", "ll:l", COMMUTES),
    I64_SUB(0x7d, "i64.sub", "ll:l"),
    I64_MUL(0x7e, "i64.mul", "ll:l", COMMUTES),
    I64_DIV_S(0x7f, "i64.div_s", "ll:l", TRAPS),
    I64_DIV_U(0x80, "i64.div_u", "ll:l", TRAPS),
    I64_REM_S(0x81, "i64.rem_s", "ll:l", TRAPS),
    I64_REM_U(0x82, "i64.rem_u", "ll:l", TRAPS),
    I64_AND(0x83, "i64.and", "ll:l", COMMUTES),
    I64_OR(0x84, "i64.or", "ll:l", COMMUTES),
    I64_XOR(0x85, "i64.xor", "ll:l", COMMUTES),
    I64_SHL(0x86, "i64.shl", "ll:l"),
    I64_SHR_S(0x87, "i64.shr_s", "ll:l"),
    I64_SHR_U(0x88, "i64.shr_u", "ll:l"),
    I64_ROTL(0x89, "i64.rotl", "ll:l"),
    I64_ROTR(0x8a, "i64.rotr", "ll:l"),
    F32_ABS(0x8b, "f32.abs", "f:f"),
    F32_NEG(0x8c, "f32.neg", "f:f"),
    F32_CEIL(0x8d, "f32.ceil", "f:f"),
    F32_FLOOR(0x8e, "f32.floor", "f:f"),
    F32_TRUNC(0x8f, "f32.trunc", "f:f"),
    F32_NEAREST(0x90, "f32.nearest", "f:f"),
    F32_SQRT(0x91, "f32.sqrt", "f:f"),
    F32_ADD(0x92, "f32.add", "ff:f"),
    F32_SUB(0x93, "f32.sub", "ff:f"),
    F32_MUL(0x94, "f32.mul", "ff:f"),
    F32_DIV(0x95, "f32.div", "ff:f"),
    F32_MIN(0x96, "f32.min", "ff:f"),
    F32_MAX(0x97, "f32.max", "ff:f"),
    F32_COPYSIGN(0x98, "f32.copysign", "ff:f"),
    F64_ABS(0x99, "f64.abs", "d:d"),
    F64_NEG(0x9a, "f64.neg", "d:d"),
    F64_CEIL(0x9b, "f64.ceil", "d:d"),
    F64_FLOOR(0x9c, "f64.floor", "d:d"),
    F64_TRUNC(0x9d, "f64.trunc", "d:d"),
    F64_NEAREST(0x9e, "f64.nearest", "d:d"),
    F64_SQRT(0x9f, "f64.sqrt", "d:d"),
    F64_ADD(0xa0, "f64.add", "dd:d"),
    F64_SUB(0xa1, "f64.sub", "dd:d"),
    F64_MUL(0xa2, "f64.mul", "dd:d"),
    F64_DIV(0xa3, "f64.div", "dd:d"),
    F64_MIN(0xa4, "f64.min", "dd:d"),
    F64_MAX(0xa5, "f64.max", "dd:d"),
    F64_COPYSIGN(0xa6, "f64.copysign", "dd:d"),

    // Conversions.
    I32_WRAP_I64(0xa7, "i32.wrap_i64", "l:i"),
    I32_TRUNC_F32_S(0xa8, "i32.trunc_f32_s", "f:i", TRAPS),
    I32_TRUNC_F32_U(0xa9, "i32.trunc_f32_u", "f:i", TRAPS),
    I32_TRUNC_F64_S(0xaa, "i32.trunc_f64_s", "d:i", TRAPS),
    I32_TRUNC_F64_U(0xab, "i32.trunc_f64_u", "d:i", TRAPS),
    I64_EXTEND_I32_S(0xac, "i64.extend_i32_s", "i:l"),
    I64_EXTEND_I32_U(0xad, "i64.extend_i32_u", "i:l"),
    I64_TRUNC_F32_S(0xae, "i64.trunc_f32_s", "f:l", TRAPS),
    I64_TRUNC_F32_U(0xaf, "i64.trunc_f32_u", "f:l", TRAPS),
    I64_TRUNC_F64_S(0xb0, "i64.trunc_f64_s", "d:l", TRAPS),
    I64_TRUNC_F64_U(0xb1, "i64.trunc_f64_u", "d:l", TRAPS),
    F32_CONVERT_I32_S(0xb2, "f32.convert_i32_s", "i:f"),
    F32_CONVERT_I32_U(0xb3, "f32.convert_i32_u", "i:f"),
    F32_CONVERT_I64_S(0xb4, "f32.convert_i64_s", "l:f"),
    F32_CONVERT_I64_U(0xb5, "f32.convert_i64_u", "l:f"),
    F32_DEMOTE_F64(0xb6, "f32.demote_f64", "d:f"),
    F64_CONVERT_I32_S(0xb7, "f64.convert_i32_s", "i:d"),
    F64_CONVERT_I32_U(0xb8, "f64.convert_i32_u", "i:d"),
    F64_CONVERT_I64_S(0xb9, "f64.convert_i64_s", "l:d"),
    F64_CONVERT_I64_U(0xba, "f64.convert_i64_u", "l:d"),
    F64_PROMOTE_F32(0xbb, "f64.promote_f32", "f:d"),
    I32_REINTERPRET_F32(0xbc, "i32.reinterpret_f32", "f:i"),
    I64_REINTERPRET_F64(0xbd, "i64.reinterpret_f64", "d:l"),
    F32_REINTERPRET_I32(0xbe, "f32.reinterpret_i32", "i:f"),
    F64_REINTERPRET_I64(0xbf, "f64.reinterpret_i64", "l:d"),
    I32_EXTEND8_S(0xc0, "i32.extend8_s", "i:i"),
    I32_EXTEND16_S(0xc1, "i32.extend16_s", "i:i"),
    I64_EXTEND8_S(0xc2, "i64.extend8_s", "l:l"),
    I64_EXTEND16_S(0xc3, "i64.extend16_s", "l:l"),
    I64_EXTEND32_S(0xc4, "i64.extend32_s", "l:l"),
    I32_TRUNC_SAT_F32_S(0xfc_0000, "i32.trunc_sat_f32_s", "f:i"),
    I32_TRUNC_SAT_F32_U(0xfc_0001, "i32.trunc_sat_f32_u", "f:i"),
    I32_TRUNC_SAT_F64_S(0xfc_0002, "i32.trunc_sat_f64_s", "d:i"),
    I32_TRUNC_SAT_F64_U(0xfc_0003, "i32.trunc_sat_f64_u", "d:i"),
    I64_TRUNC_SAT_F32_S(0xfc_0004, "i64.trunc_sat_f32_s", "f:l"),
    I64_TRUNC_SAT_F32_U(0xfc_0005, "i64.trunc_sat_f32_u", "f:l"),
    I64_TRUNC_SAT_F64_S(0xfc_0006, "i64.trunc_sat_f64_s", "d:l"),
    I64_TRUNC_SAT_F64_U(0xfc_0007, "i64.trunc_sat_f64_u", "d:l"),

    // References.
    REF_NULL(0xd0, "ref.null", null, HEAP_TYPE, CONSTANT),
    REF_IS_NULL(0xd1, "ref.is_null", null),
    REF_FUNC(0xd2, "ref.func", null, FUNCTION, CONSTANT),
    REF_EQ(0xd3, "ref.eq", null, COMMUTES),
    REF_AS_NON_NULL(0xd4, "ref.as_non_null", null, TRAPS),
    BR_ON_NULL(0xd5, "br_on_null", null, LABEL, CONTROL),
    BR_ON_NON_NULL(0xd6, "br_on_non_null", null, LABEL, CONTROL),

    // Garbage collection.
    STRUCT_NEW(0xfb_0000, "struct.new", null, TYPE, WRITES_STORE | TRAPS),
    STRUCT_NEW_DEFAULT(0xfb_0001, "struct.new_default", null, TYPE, WRITES_STORE | TRAPS),
    STRUCT_GET(0xfb_0002, "struct.get", null, TYPE_AND_FIELD, READS_STORE | TRAPS),
    STRUCT_GET_S(0xfb_0003, "struct.get_s", null, TYPE_AND_FIELD, READS_STORE | TRAPS),
    STRUCT_GET_U(0xfb_0004, "struct.get_u", null, TYPE_AND_FIELD, READS_STORE | TRAPS),
    STRUCT_SET(0xfb_0005, "struct.set", null, TYPE_AND_FIELD, WRITES_STORE | TRAPS),
    ARRAY_NEW(0xfb_0006, "array.new", null, TYPE, WRITES_STORE | TRAPS),
    ARRAY_NEW_DEFAULT(0xfb_0007, "array.new_default", null, TYPE, WRITES_STORE | TRAPS),
    ARRAY_NEW_FIXED(0xfb_0008, "array.new_fixed", null, TYPE_AND_COUNT, WRITES_STORE | TRAPS),
    ARRAY_NEW_DATA(0xfb_0009, "array.new_data", null, TYPE_AND_DATA, READS_STORE | WRITES_STORE | TRAPS),
    ARRAY_NEW_ELEM(0xfb_000a, "array.new_elem", null, TYPE_AND_ELEMENT, READS_STORE | WRITES_STORE | TRAPS),
    ARRAY_GET(0xfb_000b, "array.get", null, TYPE, READS_STORE | TRAPS),
    ARRAY_GET_S(0xfb_000c, "array.get_s", null, TYPE, READS_STORE | TRAPS),
    ARRAY_GET_U(0xfb_000d, "array.get_u", null, TYPE, READS_STORE | TRAPS),
    ARRAY_SET(0xfb_000e, "array.set", null, TYPE, WRITES_STORE | TRAPS),
    ARRAY_LEN(0xfb_000f, "array.len", null, TRAPS),
    ARRAY_FILL(0xfb_0010, "array.fill", null, TYPE, WRITES_STORE | TRAPS),
    ARRAY_COPY(0xfb_0011, "array.copy", null, TWO_TYPES, READS_STORE | WRITES_STORE | TRAPS),
    ARRAY_INIT_DATA(0xfb_0012, "array.init_data", null, TYPE_AND_DATA, READS_STORE | WRITES_STORE | TRAPS),
    ARRAY_INIT_ELEM(0xfb_0013, "array.init_elem", null, TYPE_AND_ELEMENT, READS_STORE | WRITES_STORE | TRAPS),
    REF_TEST(0xfb_0014, "ref.test", null, HEAP_TYPE, PURE),
    REF_TEST_NULL(0xfb_0015, "ref.test_null", null, HEAP_TYPE, PURE),
    REF_CAST(0xfb_0016, "ref.cast", null, HEAP_TYPE, TRAPS),
    REF_CAST_NULL(0xfb_0017, "ref.cast_null", null, HEAP_TYPE, TRAPS),
    BR_ON_CAST(0xfb_0018, "br_on_cast", null, CAST, CONTROL),
    BR_ON_CAST_FAIL(0xfb_0019, "br_on_cast_fail", null, CAST, CONTROL),
    ANY_CONVERT_EXTERN(0xfb_001a, "any.convert_extern", null),
    EXTERN_CONVERT_ANY(0xfb_001b, "extern.convert_any", null),
    REF_I31(0xfb_001c, "ref.i31", null),
    I31_GET_S(0xfb_001d, "i31.get_s", null, TRAPS),
    I31_GET_U(0xfb_001e, "i31.get_u", null, TRAPS),

    // Vector memory.
    V128_LOAD(0xfd_0000, "v128.load", "a:v", ACCESS, LOADS, 16),
    V128_LOAD8X8_S(0xfd_0001, "v128.load8x8_s", "a:v", ACCESS, LOADS, 8),
    V128_LOAD8X8_U(0xfd_0002, "v128.load8x8_u", "a:v", ACCESS, LOADS, 8),
    V128_LOAD16X4_S(0xfd_0003, "v128.load16x4_s", "a:v", ACCESS, LOADS, 8),
    V128_LOAD16X4_U(0xfd_0004, "v128.load16x4_u", "a:v", ACCESS, LOADS, 8),
    V128_LOAD32X2_S(0xfd_0005, "v128.load32x2_s", "a:v", ACCESS, LOADS, 8),
    V128_LOAD32X2_U(0xfd_0006, "v128.load32x2_u", "a:v", ACCESS, LOADS, 8),
    V128_LOAD8_SPLAT(0xfd_0007, "v128.load8_splat", "a:v", ACCESS, LOADS, 1),
    V128_LOAD16_SPLAT(0xfd_0008, "v128.load16_splat", "a:v", ACCESS, LOADS, 2),
    V128_LOAD32_SPLAT(0xfd_0009, "v128.load32_splat", "a:v", ACCESS, LOADS, 4),
    V128_LOAD64_SPLAT(0xfd_000a, "v128.load64_splat", "a:v", ACCESS, LOADS, 8),
    V128_STORE(0xfd_000b, "v128.store", "av:", ACCESS, STORES, 16),
    V128_LOAD8_LANE(0xfd_0054, "v128.load8_lane", "av:v", LANE_ACCESS, LOADS, 1),
    V128_LOAD16_LANE(0xfd_0055, "v128.load16_lane", "av:v", LANE_ACCESS, LOADS, 2),
    V128_LOAD32_LANE(0xfd_0056, "v128.load32_lane", "av:v", LANE_ACCESS, LOADS, 4),
    V128_LOAD64_LANE(0xfd_0057, "v128.load64_lane", "av:v", LANE_ACCESS, LOADS, 8),
    V128_STORE8_LANE(0xfd_0058, "v128.store8_lane", "av:", LANE_ACCESS, STORES, 1),
    V128_STORE16_LANE(0xfd_0059, "v128.store16_lane", "av:", LANE_ACCESS, STORES, 2),
    V128_STORE32_LANE(0xfd_005a, "v128.store32_lane", "av:", LANE_ACCESS, STORES, 4),
    V128_STORE64_LANE(0xfd_005b, "v128.store64_lane", "av:", LANE_ACCESS, STORES, 8),
    V128_LOAD32_ZERO(0xfd_005c, "v128.load32_zero", "a:v", ACCESS, LOADS, 4),
    V128_LOAD64_ZERO(0xfd_005d, "v128.load64_zero", "a:v", ACCESS, LOADS, 8),

    // Vector lanes.
    I8X16_SHUFFLE(0xfd_000d, "i8x16.shuffle", "vv:v", V128_BITS, PURE),
    I8X16_SWIZZLE(0xfd_000e, "i8x16.swizzle", "vv:v"),
    I8X16_SPLAT(0xfd_000f, "i8x16.splat", "i:v"),
    I16X8_SPLAT(0xfd_0010, "i16x8.splat", "i:v"),
    I32X4_SPLAT(0xfd_0011, "i32x4.splat", "i:v"),
    I64X2_SPLAT(0xfd_0012, "i64x2.splat", "l:v"),
    F32X4_SPLAT(0xfd_0013, "f32x4.splat", "f:v"),
    F64X2_SPLAT(0xfd_0014, "f64x2.splat", "d:v"),
    I8X16_EXTRACT_LANE_S(0xfd_0015, "i8x16.extract_lane_s", "v:i", LANE, PURE, 1),
    I8X16_EXTRACT_LANE_U(0xfd_0016, "i8x16.extract_lane_u", "v:i", LANE, PURE, 1),
    I8X16_REPLACE_LANE(0xfd_0017, "i8x16.replace_lane", "vi:v", LANE, PURE, 1),
    I16X8_EXTRACT_LANE_S(0xfd_0018, "i16x8.extract_lane_s", "v:i", LANE, PURE, 2),
    I16X8_EXTRACT_LANE_U(0xfd_0019, "i16x8.extract_lane_u", "v:i", LANE, PURE, 2),
    I16X8_REPLACE_LANE(0xfd_001a, "i16x8.replace_lane", "vi:v", LANE, PURE, 2),
    I32X4_EXTRACT_LANE(0xfd_001b, "i32x4.extract_lane", "v:i", LANE, PURE, 4),
    I32X4_REPLACE_LANE(0xfd_001c, "i32x4.replace_lane", "vi:v", LANE, PURE, 4),
    I64X2_EXTRACT_LANE(0xfd_001d, "i64x2.extract_lane", "v:l", LANE, PURE, 8),
    I64X2_REPLACE_LANE(0xfd_001e, "i64x2.replace_lane", "vl:v", LANE, PURE, 8),
    F32X4_EXTRACT_LANE(0xfd_001f, "f32x4.extract_lane", "v:f", LANE, PURE, 4),
    F32X4_REPLACE_LANE(0xfd_0020, "f32x4.replace_lane", "vf:v", LANE, PURE, 4),
    F64X2_EXTRACT_LANE(0xfd_0021, "f64x2.extract_lane", "v:d", LANE, PURE, 8),
    F64X2_REPLACE_LANE(0xfd_0022, "f64x2.replace_lane", "vd:v", LANE, PURE, 8),

    // Vector operations.
    I8X16_EQ(0xfd_0023, "i8x16.eq", "vv:v", COMMUTES),
    I8X16_NE(0xfd_0024, "i8x16.ne", "vv:v", COMMUTES),
    I8X16_LT_S(0xfd_0025, "i8x16.lt_s", "vv:v"),
    I8X16_LT_U(0xfd_0026, "i8x16.lt_u", "vv:v"),
    I8X16_GT_S(0xfd_0027, "i8x16.gt_s", "vv:v"),
    I8X16_GT_U(0xfd_0028, "i8x16.gt_u", "vv:v"),
    I8X16_LE_S(0xfd_0029, "i8x16.le_s", "vv:v"),
    I8X16_LE_U(0xfd_002a, "i8x16.le_u", "vv:v"),
    I8X16_GE_S(0xfd_002b, "i8x16.ge_s", "vv:v"),
    I8X16_GE_U(0xfd_002c, "i8x16.ge_u", "vv:v"),
    I16X8_EQ(0xfd_002d, "i16x8.eq", "vv:v", COMMUTES),
    I16X8_NE(0xfd_002e, "i16x8.ne", "vv:v", COMMUTES),
    I16X8_LT_S(0xfd_002f, "i16x8.lt_s", "vv:v"),
    I16X8_LT_U(0xfd_0030, "i16x8.lt_u", "vv:v"),
    I16X8_GT_S(0xfd_0031, "i16x8.gt_s", "vv:v"),
    I16X8_GT_U(0xfd_0032, "i16x8.gt_u", "vv:v"),
    I16X8_LE_S(0xfd_0033, "i16x8.le_s", "vv:v"),
    I16X8_LE_U(0xfd_0034, "i16x8.le_u", "vv:v"),
    I16X8_GE_S(0xfd_0035, "i16x8.ge_s", "vv:v"),
    I16X8_GE_U(0xfd_0036, "i16x8.ge_u", "vv:v"),
    I32X4_EQ(0xfd_0037, "i32x4.eq", "vv:v", COMMUTES),
    I32X4_NE(0xfd_0038, "i32x4.ne", "vv:v", COMMUTES),
    I32X4_LT_S(0xfd_0039, "i32x4.lt_s", "vv:v"),
    I32X4_LT_U(0xfd_003a, "i32x4.lt_u", "vv:v"),
    I32X4_GT_S(0xfd_003b, "i32x4.gt_s", "vv:v"),
    I32X4_GT_U(0xfd_003c, "i32x4.gt_u", "vv:v"),
    I32X4_LE_S(0xfd_003d, "i32x4.le_s", "vv:v"),
    I32X4_LE_U(0xfd_003e, "i32x4.le_u", "vv:v"),
    I32X4_GE_S(0xfd_003f, "i32x4.ge_s", "vv:v"),
    I32X4_GE_U(0xfd_0040, "i32x4.ge_u", "vv:v"),
    F32X4_EQ(0xfd_0041, "f32x4.eq", "vv:v", COMMUTES),
    F32X4_NE(0xfd_0042, "f32x4.ne", "vv:v", COMMUTES),
    F32X4_LT(0xfd_0043, "f32x4.lt", "vv:v"),
    F32X4_GT(0xfd_0044, "f32x4.gt", "vv:v"),
    F32X4_LE(0xfd_0045, "f32x4.le", "vv:v"),
    F32X4_GE(0xfd_0046, "f32x4.ge", "vv:v"),
    F64X2_EQ(0xfd_0047, "f64x2.eq", "vv:v", COMMUTES),
    F64X2_NE(0xfd_0048, "f64x2.ne", "vv:v", COMMUTES),
    F64X2_LT(0xfd_0049, "f64x2.lt", "vv:v"),
    F64X2_GT(0xfd_004a, "f64x2.gt", "vv:v"),
    F64X2_LE(0xfd_004b, "f64x2.le", "vv:v"),
    F64X2_GE(0xfd_004c, "f64x2.ge", "vv:v"),
    V128_NOT(0xfd_004d, "v128.not", "v:v"),
    V128_AND(0xfd_004e, "v128.and", "vv:v", COMMUTES),
    V128_ANDNOT(0xfd_004f, "v128.andnot", "vv:v"),
    V128_OR(0xfd_0050, "v128.or", "vv:v", COMMUTES),
    V128_XOR(0xfd_0051, "v128.xor", "vv:v", COMMUTES),
    V128_BITSELECT(0xfd_0052, "v128.bitselect", "vvv:v"),
    V128_ANY_TRUE(0xfd_0053, "v128.any_true", "v:i"),
    F32X4_DEMOTE_F64X2_ZERO(0xfd_005e, "f32x4.demote_f64x2_zero", "v:v"),
    F64X2_PROMOTE_LOW_F32X4(0xfd_005f, "f64x2.promote_low_f32x4", "v:v"),
    I8X16_ABS(0xfd_0060, "i8x16.abs", "v:v"),
    I8X16_NEG(0xfd_0061, "i8x16.neg", "v:v"),
    I8X16_POPCNT(0xfd_0062, "i8x16.popcnt", "v:v"),
    I8X16_ALL_TRUE(0xfd_0063, "i8x16.all_true", "v:i"),
    I8X16_BITMASK(0xfd_0064, "i8x16.bitmask", "v:i"),
    I8X16_NARROW_I16X8_S(0xfd_0065, "i8x16.narrow_i16x8_s", "vv:v"),
    I8X16_NARROW_I16X8_U(0xfd_0066, "i8x16.narrow_i16x8_u", "vv:v"),
    F32X4_CEIL(0xfd_0067, "f32x4.ceil", "v:v"),
    F32X4_FLOOR(0xfd_0068, "f32x4.floor", "v:v"),
    F32X4_TRUNC(0xfd_0069, "f32x4.trunc", "v:v"),
    F32X4_NEAREST(0xfd_006a, "f32x4.nearest", "v:v"),
    I8X16_SHL(0xfd_006b, "i8x16.shl", "vi:v"),
    I8X16_SHR_S(0xfd_006c, "i8x16.shr_s", "vi:v"),
    I8X16_SHR_U(0xfd_006d, "i8x16.shr_u", "vi:v"),
    I8X16_ADD(0xfd_006e, "i8x16.add", "vv:v", COMMUTES),
    I8X16_ADD_SAT_S(0xfd_006f, "i8x16.add_sat_s", "vv:v", COMMUTES),
    I8X16_ADD_SAT_U(0xfd_0070, "i8x16.add_sat_u", "vv:v", COMMUTES),
    I8X16_SUB(0xfd_0071, "i8x16.sub", "vv:v"),
    I8X16_SUB_SAT_S(0xfd_0072, "i8x16.sub_sat_s", "vv:v"),
    I8X16_SUB_SAT_U(0xfd_0073, "i8x16.sub_sat_u", "vv:v"),
    F64X2_CEIL(0xfd_0074, "f64x2.ceil", "v:v"),
    F64X2_FLOOR(0xfd_0075, "f64x2.floor", "v:v"),
    I8X16_MIN_S(0xfd_0076, "i8x16.min_s", "vv:v", COMMUTES),
    I8X16_MIN_U(0xfd_0077, "i8x16.min_u", "vv:v", COMMUTES),
    I8X16_MAX_S(0xfd_0078, "i8x16.max_s", "vv:v", COMMUTES),
    I8X16_MAX_U(0xfd_0079, "i8x16.max_u", "vv:v", COMMUTES),
    F64X2_TRUNC(0xfd_007a, "f64x2.trunc", "v:v"),
    I8X16_AVGR_U(0xfd_007b, "i8x16.avgr_u", "vv:v", COMMUTES),
    I16X8_EXTADD_PAIRWISE_I8X16_S(0xfd_007c, "i16x8.extadd_pairwise_i8x16_s", "v:v"),
    I16X8_EXTADD_PAIRWISE_I8X16_U(0xfd_007d, "i16x8.extadd_pairwise_i8x16_u", "v:v"),
    I32X4_EXTADD_PAIRWISE_I16X8_S(0xfd_007e, "i32x4.extadd_pairwise_i16x8_s", "v:v"),
    I32X4_EXTADD_PAIRWISE_I16X8_U(0xfd_007f, "i32x4.extadd_pairwise_i16x8_u", "v:v"),
    I16X8_ABS(0xfd_0080, "i16x8.abs", "v:v"),
    I16X8_NEG(0xfd_0081, "i16x8.neg", "v:v"),
    I16X8_Q15MULR_SAT_S(0xfd_0082, "i16x8.q15mulr_sat_s", "vv:v", COMMUTES),
    I16X8_ALL_TRUE(0xfd_0083, "i16x8.all_true", "v:i"),
    I16X8_BITMASK(0xfd_0084, "i16x8.bitmask", "v:i"),
    I16X8_NARROW_I32X4_S(0xfd_0085, "i16x8.narrow_i32x4_s", "vv:v"),
    I16X8_NARROW_I32X4_U(0xfd_0086, "i16x8.narrow_i32x4_u", "vv:v"),
    I16X8_EXTEND_LOW_I8X16_S(0xfd_0087, "i16x8.extend_low_i8x16_s", "v:v"),
    I16X8_EXTEND_HIGH_I8X16_S(0xfd_0088, "i16x8.extend_high_i8x16_s", "v:v"),
    I16X8_EXTEND_LOW_I8X16_U(0xfd_0089, "i16x8.extend_low_i8x16_u", "v:v"),
    I16X8_EXTEND_HIGH_I8X16_U(0xfd_008a, "i16x8.extend_high_i8x16_u", "v:v"),
    I16X8_SHL(0xfd_008b, "i16x8.shl", "vi:v"),
    I16X8_SHR_S(0xfd_008c, "i16x8.shr_s", "vi:v"),
    I16X8_SHR_U(0xfd_008d, "i16x8.shr_u", "vi:v"),
    I16X8_ADD(0xfd_008e, "i16x8.add", "vv:v", COMMUTES),
    I16X8_ADD_SAT_S(0xfd_008f, "i16x8.add_sat_s", "vv:v", COMMUTES),
    I16X8_ADD_SAT_U(0xfd_0090, "i16x8.add_sat_u", "vv:v", COMMUTES),
    I16X8_SUB(0xfd_0091, "i16x8.sub", "vv:v"),
    I16X8_SUB_SAT_S(0xfd_0092, "i16x8.sub_sat_s", "vv:v"),
    I16X8_SUB_SAT_U(0xfd_0093, "i16x8.sub_sat_u", "vv:v"),
    F64X2_NEAREST(0xfd_0094, "f64x2.nearest", "v:v"),
    I16X8_MUL(0xfd_0095, "i16x8.mul", "vv:v", COMMUTES),
    I16X8_MIN_S(0xfd_0096, "i16x8.min_s", "vv:v", COMMUTES),
    I16X8_MIN_U(0xfd_0097, "i16x8.min_u", "vv:v", COMMUTES),
    I16X8_MAX_S(0xfd_0098, "i16x8.max_s", "vv:v", COMMUTES),
    I16X8_MAX_U(0xfd_0099, "i16x8.max_u", "vv:v", COMMUTES),
    I16X8_AVGR_U(0xfd_009b, "i16x8.avgr_u", "vv:v", COMMUTES),
    I16X8_EXTMUL_LOW_I8X16_S(0xfd_009c, "i16x8.extmul_low_i8x16_s", "vv:v", COMMUTES),
    I16X8_EXTMUL_HIGH_I8X16_S(0xfd_009d, "i16x8.extmul_high_i8x16_s", "vv:v", COMMUTES),
    I16X8_EXTMUL_LOW_I8X16_U(0xfd_009e, "i16x8.extmul_low_i8x16_u", "vv:v", COMMUTES),
    I16X8_EXTMUL_HIGH_I8X16_U(0xfd_009f, "i16x8.extmul_high_i8x16_u", "vv:v", COMMUTES),
    I32X4_ABS(0xfd_00a0, "i32x4.abs", "v:v"),
    I32X4_NEG(0xfd_00a1, "i32x4.neg", "v:v"),
    I32X4_ALL_TRUE(0xfd_00a3, "i32x4.all_true", "v:i"),
    I32X4_BITMASK(0xfd_00a4, "i32x4.bitmask", "v:i"),
    I32X4_EXTEND_LOW_I16X8_S(0xfd_00a7, "i32x4.extend_low_i16x8_s", "v:v"),
    I32X4_EXTEND_HIGH_I16X8_S(0xfd_00a8, "i32x4.extend_high_i16x8_s", "v:v"),
    I32X4_EXTEND_LOW_I16X8_U(0xfd_00a9, "i32x4.extend_low_i16x8_u", "v:v"),
    I32X4_EXTEND_HIGH_I16X8_U(0xfd_00aa, "i32x4.extend_high_i16x8_u", "v:v"),
    I32X4_SHL(0xfd_00ab, "i32x4.shl", "vi:v"),
    I32X4_SHR_S(0xfd_00ac, "i32x4.shr_s", "vi:v"),
    I32X4_SHR_U(0xfd_00ad, "i32x4.shr_u", "vi:v"),
    I32X4_ADD(0xfd_00ae, "i32x4.add", "vv:v", COMMUTES),
    I32X4_SUB(0xfd_00b1, "i32x4.sub", "vv:v"),
    I32X4_MUL(0xfd_00b5, "i32x4.mul", "vv:v", COMMUTES),
    I32X4_MIN_S(0xfd_00b6, "i32x4.min_s", "vv:v", COMMUTES),
    I32X4_MIN_U(0xfd_00b7, "i32x4.min_u", "vv:v", COMMUTES),
    I32X4_MAX_S(0xfd_00b8, "i32x4.max_s", "vv:v", COMMUTES),
    I32X4_MAX_U(0xfd_00b9, "i32x4.max_u", "vv:v", COMMUTES),
    I32X4_DOT_I16X8_S(0xfd_00ba, "i32x4.dot_i16x8_s", "vv:v", COMMUTES),
    I32X4_EXTMUL_LOW_I16X8_S(0xfd_00bc, "i32x4.extmul_low_i16x8_s", "vv:v", COMMUTES),
    I32X4_EXTMUL_HIGH_I16X8_S(0xfd_00bd, "i32x4.extmul_high_i16x8_s", "vv:v", COMMUTES),
    I32X4_EXTMUL_LOW_I16X8_U(0xfd_00be, "i32x4.extmul_low_i16x8_u", "vv:v", COMMUTES),
    I32X4_EXTMUL_HIGH_I16X8_U(0xfd_00bf, "i32x4.extmul_high_i16x8_u", "vv:v", COMMUTES),
    I64X2_ABS(0xfd_00c0, "i64x2.abs", "v:v"),
    I64X2_NEG(0xfd_00c1, "i64x2.neg", "v:v"),
    I64X2_ALL_TRUE(0xfd_00c3, "i64x2.all_true", "v:i"),
    I64X2_BITMASK(0xfd_00c4, "i64x2.bitmask", "v:i"),
    I64X2_EXTEND_LOW_I32X4_S(0xfd_00c7, "i64x2.extend_low_i32x4_s", "v:v"),
    I64X2_EXTEND_HIGH_I32X4_S(0xfd_00c8, "i64x2.extend_high_i32x4_s", "v:v"),
    I64X2_EXTEND_LOW_I32X4_U(0xfd_00c9, "i64x2.extend_low_i32x4_u", "v:v"),
    I64X2_EXTEND_HIGH_I32X4_U(0xfd_00ca, "i64x2.extend_high_i32x4_u", "v:v"),
    I64X2_SHL(0xfd_00cb, "i64x2.shl", "vi:v"),
    I64X2_SHR_S(0xfd_00cc, "i64x2.shr_s", "vi:v"),
    I64X2_SHR_U(0xfd_00cd, "i64x2.shr_u", "vi:v"),
    I64X2_ADD(0xfd_00ce, "i64x2.add", "vv:v", COMMUTES),
    I64X2_SUB(0xfd_00d1, "i64x2.sub", "vv:v"),
    I64X2_MUL(0xfd_00d5, "i64x2.mul", "vv:v", COMMUTES),
    I64X2_EQ(0xfd_00d6, "i64x2.eq", "vv:v", COMMUTES),
    I64X2_NE(0xfd_00d7, "i64x2.ne", "vv:v", COMMUTES),
    I64X2_LT_S(0xfd_00d8, "i64x2.lt_s", "vv:v"),
    I64X2_GT_S(0xfd_00d9, "i64x2.gt_s", "vv:v"),
    I64X2_LE_S(0xfd_00da, "i64x2.le_s", "vv:v"),
    I64X2_GE_S(0xfd_00db, "i64x2.ge_s", "vv:v"),
    I64X2_EXTMUL_LOW_I32X4_S(0xfd_00dc, "i64x2.extmul_low_i32x4_s", "vv:v", COMMUTES),
    I64X2_EXTMUL_HIGH_I32X4_S(0xfd_00dd, "i64x2.extmul_high_i32x4_s", "vv:v", COMMUTES),
    I64X2_EXTMUL_LOW_I32X4_U(0xfd_00de, "i64x2.extmul_low_i32x4_u", "vv:v", COMMUTES),
    I64X2_EXTMUL_HIGH_I32X4_U(0xfd_00df, "i64x2.extmul_high_i32x4_u", "vv:v", COMMUTES),
    F32X4_ABS(0xfd_00e0, "f32x4.abs", "v:v"),
    F32X4_NEG(0xfd_00e1, "f32x4.neg", "v:v"),
    F32X4_SQRT(0xfd_00e3, "f32x4.sqrt", "v:v"),
    F32X4_ADD(0xfd_00e4, "f32x4.add", "vv:v"),
    F32X4_SUB(0xfd_00e5, "f32x4.sub", "vv:v"),
    F32X4_MUL(0xfd_00e6, "f32x4.mul", "vv:v"),
    F32X4_DIV(0xfd_00e7, "f32x4.div", "vv:v"),
    F32X4_MIN(0xfd_00e8, "f32x4.min", "vv:v"),
    F32X4_MAX(0xfd_00e9, "f32x4.max", "vv:v"),
    F32X4_PMIN(0xfd_00ea, "f32x4.pmin", "vv:v"),
    F32X4_PMAX(0xfd_00eb, "f32x4.pmax", "vv:v"),
    F64X2_ABS(0xfd_00ec, "f64x2.abs", "v:v"),
    F64X2_NEG(0xfd_00ed, "f64x2.neg", "v:v"),
    F64X2_SQRT(0xfd_00ef, "f64x2.sqrt", "v:v"),
    F64X2_ADD(0xfd_00f0, "f64x2.add", "vv:v"),
    F64X2_SUB(0xfd_00f1, "f64x2.sub", "vv:v"),
    F64X2_MUL(0xfd_00f2, "f64x2.mul", "vv:v"),
    F64X2_DIV(0xfd_00f3, "f64x2.div", "vv:v"),
    F64X2_MIN(0xfd_00f4, "f64x2.min", "vv:v"),
    F64X2_MAX(0xfd_00f5, "f64x2.max", "vv:v"),
    F64X2_PMIN(0xfd_00f6, "f64x2.pmin", "vv:v"),
    F64X2_PMAX(0xfd_00f7, "f64x2.pmax", "vv:v"),
    I32X4_TRUNC_SAT_F32X4_S(0xfd_00f8, "i32x4.trunc_sat_f32x4_s", "v:v"),
    I32X4_TRUNC_SAT_F32X4_U(0xfd_00f9, "i32x4.trunc_sat_f32x4_u", "v:v"),
    F32X4_CONVERT_I32X4_S(0xfd_00fa, "f32x4.convert_i32x4_s", "v:v"),
    F32X4_CONVERT_I32X4_U(0xfd_00fb, "f32x4.convert_i32x4_u", "v:v"),
    I32X4_TRUNC_SAT_F64X2_S_ZERO(0xfd_00fc, "i32x4.trunc_sat_f64x2_s_zero", "v:v"),
    I32X4_TRUNC_SAT_F64X2_U_ZERO(0xfd_00fd, "i32x4.trunc_sat_f64x2_u_zero", "v:v"),
    F64X2_CONVERT_LOW_I32X4_S(0xfd_00fe, "f64x2.convert_low_i32x4_s", "v:v"),
    F64X2_CONVERT_LOW_I32X4_U(0xfd_00ff, "f64x2.convert_low_i32x4_u", "v:v"),

    // Relaxed vector operations.
    I8X16_RELAXED_SWIZZLE(0xfd_0100, "i8x16.relaxed_swizzle", "vv:v"),
    I32X4_RELAXED_TRUNC_F32X4_S(0xfd_0101, "i32x4.relaxed_trunc_f32x4_s", "v:v"),
    I32X4_RELAXED_TRUNC_F32X4_U(0xfd_0102, "i32x4.relaxed_trunc_f32x4_u", "v:v"),
    I32X4_RELAXED_TRUNC_F64X2_S_ZERO(0xfd_0103, "i32x4.relaxed_trunc_f64x2_s_zero", "v:v"),
    I32X4_RELAXED_TRUNC_F64X2_U_ZERO(0xfd_0104, "i32x4.relaxed_trunc_f64x2_u_zero", "v:v"),
    F32X4_RELAXED_MADD(0xfd_0105, "f32x4.relaxed_madd", "vvv:v"),
    F32X4_RELAXED_NMADD(0xfd_0106, "f32x4.relaxed_nmadd", "vvv:v"),
    F64X2_RELAXED_MADD(0xfd_0107, "f64x2.relaxed_madd", "vvv:v"),
    F64X2_RELAXED_NMADD(0xfd_0108, "f64x2.relaxed_nmadd", "vvv:v"),
    I8X16_RELAXED_LANESELECT(0xfd_0109, "i8x16.relaxed_laneselect", "vvv:v"),
    I16X8_RELAXED_LANESELECT(0xfd_010a, "i16x8.relaxed_laneselect", "vvv:v"),
    I32X4_RELAXED_LANESELECT(0xfd_010b, "i32x4.relaxed_laneselect", "vvv:v"),
    I64X2_RELAXED_LANESELECT(0xfd_010c, "i64x2.relaxed_laneselect", "vvv:v"),
    F32X4_RELAXED_MIN(0xfd_010d, "f32x4.relaxed_min", "vv:v"),
    F32X4_RELAXED_MAX(0xfd_010e, "f32x4.relaxed_max", "vv:v"),
    F64X2_RELAXED_MIN(0xfd_010f, "f64x2.relaxed_min", "vv:v"),
    F64X2_RELAXED_MAX(0xfd_0110, "f64x2.relaxed_max", "vv:v"),
    I16X8_RELAXED_Q15MULR_S(0xfd_0111, "i16x8.relaxed_q15mulr_s", "vv:v"),
    I16X8_RELAXED_DOT_I8X16_I7X16_S(0xfd_0112, "i16x8.relaxed_dot_i8x16_i7x16_s", "vv:v"),
    I32X4_RELAXED_DOT_I8X16_I7X16_ADD_S(0xfd_0113, "i32x4.relaxed_dot_i8x16_i7x16_add_s", "vvv:v"),

    // Atomics.
    MEMORY_ATOMIC_NOTIFY(0xfe_0000, "memory.atomic.notify", "ai:i", ACCESS, ANY_EFFECT, 4),
    MEMORY_ATOMIC_WAIT32(0xfe_0001, "memory.atomic.wait32", "ail:i", ACCESS, ANY_EFFECT, 4),
    MEMORY_ATOMIC_WAIT64(0xfe_0002, "memory.atomic.wait64", "all:i", ACCESS, ANY_EFFECT, 8),
    ATOMIC_FENCE(0xfe_0003, "atomic.fence", ":", ZERO_BYTE, ANY_EFFECT),
    I32_ATOMIC_LOAD(0xfe_0010, "i32.atomic.load", "a:i", ACCESS, ANY_EFFECT, 4),
    I64_ATOMIC_LOAD(0xfe_0011, "i64.atomic.load", "a:l", ACCESS, ANY_EFFECT, 8),
    I32_ATOMIC_LOAD8_U(0xfe_0012, "i32.atomic.load8_u", "a:i", ACCESS, ANY_EFFECT, 1),
    I32_ATOMIC_LOAD16_U(0xfe_0013, "i32.atomic.load16_u", "a:i", ACCESS, ANY_EFFECT, 2),
    I64_ATOMIC_LOAD8_U(0xfe_0014, "i64.atomic.load8_u", "a:l", ACCESS, ANY_EFFECT, 1),
    I64_ATOMIC_LOAD16_U(0xfe_0015, "i64.atomic.load16_u", "a:l", ACCESS, ANY_EFFECT, 2),
    I64_ATOMIC_LOAD32_U(0xfe_0016, "i64.atomic.load32_u", "a:l", ACCESS, ANY_EFFECT, 4),
    I32_ATOMIC_STORE(0xfe_0017, "i32.atomic.store", "ai:", ACCESS, ANY_EFFECT, 4),
    I64_ATOMIC_STORE(0xfe_0018, "i64.atomic.store", "al:", ACCESS, ANY_EFFECT, 8),
    I32_ATOMIC_STORE8(0xfe_0019, "i32.atomic.store8", "ai:", ACCESS, ANY_EFFECT, 1),
    I32_ATOMIC_STORE16(0xfe_001a, "i32.atomic.store16", "ai:", ACCESS, ANY_EFFECT, 2),
    I64_ATOMIC_STORE8(0xfe_001b, "i64.atomic.store8", "al:", ACCESS, ANY_EFFECT, 1),
    I64_ATOMIC_STORE16(0xfe_001c, "i64.atomic.store16", "al:", ACCESS, ANY_EFFECT, 2),
    I64_ATOMIC_STORE32(0xfe_001d, "i64.atomic.store32", "al:", ACCESS, ANY_EFFECT, 4),
    I32_ATOMIC_RMW_ADD(0xfe_001e, "i32.atomic.rmw.add", "ai:i", ACCESS, ANY_EFFECT, 4),
    I64_ATOMIC_RMW_ADD(0xfe_001f, "i64.atomic.rmw.add", "al:l", ACCESS, ANY_EFFECT, 8),
    I32_ATOMIC_RMW8_ADD_U(0xfe_0020, "i32.atomic.rmw8.add_u", "ai:i", ACCESS, ANY_EFFECT, 1),
    I32_ATOMIC_RMW16_ADD_U(0xfe_0021, "i32.atomic.rmw16.add_u", "ai:i", ACCESS, ANY_EFFECT, 2),
    I64_ATOMIC_RMW8_ADD_U(0xfe_0022, "i64.atomic.rmw8.add_u", "al:l", ACCESS, ANY_EFFECT, 1),
    I64_ATOMIC_RMW16_ADD_U(0xfe_0023, "i64.atomic.rmw16.add_u", "al:l", ACCESS, ANY_EFFECT, 2),
    I64_ATOMIC_RMW32_ADD_U(0xfe_0024, "i64.atomic.rmw32.add_u", "al:l", ACCESS, ANY_EFFECT, 4),
    I32_ATOMIC_RMW_SUB(0xfe_0025, "i32.atomic.rmw.sub", "ai:i", ACCESS, ANY_EFFECT, 4),
    I64_ATOMIC_RMW_SUB(0xfe_0026, "i64.atomic.rmw.sub", "al:l", ACCESS, ANY_EFFECT, 8),
    I32_ATOMIC_RMW8_SUB_U(0xfe_0027, "i32.atomic.rmw8.sub_u", "ai:i", ACCESS, ANY_EFFECT, 1),
    I32_ATOMIC_RMW16_SUB_U(0xfe_0028, "i32.atomic.rmw16.sub_u", "ai:i", ACCESS, ANY_EFFECT, 2),
    I64_ATOMIC_RMW8_SUB_U(0xfe_0029, "i64.atomic.rmw8.sub_u", "al:l", ACCESS, ANY_EFFECT, 1),
    I64_ATOMIC_RMW16_SUB_U(0xfe_002a, "i64.atomic.rmw16.sub_u", "al:l", ACCESS, ANY_EFFECT, 2),
    I64_ATOMIC_RMW32_SUB_U(0xfe_002b, "i64.atomic.rmw32.sub_u", "al:l", ACCESS, ANY_EFFECT, 4),
    I32_ATOMIC_RMW_AND(0xfe_002c, "i32.atomic.rmw.and", "ai:i", ACCESS, ANY_EFFECT, 4),
    I64_ATOMIC_RMW_AND(0xfe_002d, "i64.atomic.rmw.and", "al:l", ACCESS, ANY_EFFECT, 8),
    I32_ATOMIC_RMW8_AND_U(0xfe_002e, "i32.atomic.rmw8.and_u", "ai:i", ACCESS, ANY_EFFECT, 1),
    I32_ATOMIC_RMW16_AND_U(0xfe_002f, "i32.atomic.rmw16.and_u", "ai:i", ACCESS, ANY_EFFECT, 2),
    I64_ATOMIC_RMW8_AND_U(0xfe_0030, "i64.atomic.rmw8.and_u", "al:l", ACCESS, ANY_EFFECT, 1),
    I64_ATOMIC_RMW16_AND_U(0xfe_0031, "i64.atomic.rmw16.and_u", "al:l", ACCESS, ANY_EFFECT, 2),
    I64_ATOMIC_RMW32_AND_U(0xfe_0032, "i64.atomic.rmw32.and_u", "al:l", ACCESS, ANY_EFFECT, 4),
    I32_ATOMIC_RMW_OR(0xfe_0033, "i32.atomic.rmw.or", "ai:i", ACCESS, ANY_EFFECT, 4),
    I64_ATOMIC_RMW_OR(0xfe_0034, "i64.atomic.rmw.or", "al:l", ACCESS, ANY_EFFECT, 8),
    I32_ATOMIC_RMW8_OR_U(0xfe_0035, "i32.atomic.rmw8.or_u", "ai:i", ACCESS, ANY_EFFECT, 1),
    I32_ATOMIC_RMW16_OR_U(0xfe_0036, "i32.atomic.rmw16.or_u", "ai:i", ACCESS, ANY_EFFECT, 2),
    I64_ATOMIC_RMW8_OR_U(0xfe_0037, "i64.atomic.rmw8.or_u", "al:l", ACCESS, ANY_EFFECT, 1),
    I64_ATOMIC_RMW16_OR_U(0xfe_0038, "i64.atomic.rmw16.or_u", "al:l", ACCESS, ANY_EFFECT, 2),
    I64_ATOMIC_RMW32_OR_U(0xfe_0039, "i64.atomic.rmw32.or_u", "al:l", ACCESS, ANY_EFFECT, 4),
    I32_ATOMIC_RMW_XOR(0xfe_003a, "i32.atomic.rmw.xor", "ai:i", ACCESS, ANY_EFFECT, 4),
    I64_ATOMIC_RMW_XOR(0xfe_003b, "i64.atomic.rmw.xor", "al:l", ACCESS, ANY_EFFECT, 8),
    I32_ATOMIC_RMW8_XOR_U(0xfe_003c, "i32.atomic.rmw8.xor_u", "ai:i", ACCESS, ANY_EFFECT, 1),
    I32_ATOMIC_RMW16_XOR_U(0xfe_003d, "i32.atomic.rmw16.xor_u", "ai:i", ACCESS, ANY_EFFECT, 2),
    I64_ATOMIC_RMW8_XOR_U(0xfe_003e, "i64.atomic.rmw8.xor_u", "al:l", ACCESS, ANY_EFFECT, 1),
    I64_ATOMIC_RMW16_XOR_U(0xfe_003f, "i64.atomic.rmw16.xor_u", "al:l", ACCESS, ANY_EFFECT, 2),
    I64_ATOMIC_RMW32_XOR_U(0xfe_0040, "i64.atomic.rmw32.xor_u", "al:l", ACCESS, ANY_EFFECT, 4),
    I32_ATOMIC_RMW_XCHG(0xfe_0041, "i32.atomic.rmw.xchg", "ai:i", ACCESS, ANY_EFFECT, 4),
    I64_ATOMIC_RMW_XCHG(0xfe_0042, "i64.atomic.rmw.xchg", "al:l", ACCESS, ANY_EFFECT, 8),
    I32_ATOMIC_RMW8_XCHG_U(0xfe_0043, "i32.atomic.rmw8.xchg_u", "ai:i", ACCESS, ANY_EFFECT, 1),
    I32_ATOMIC_RMW16_XCHG_U(0xfe_0044, "i32.atomic.rmw16.xchg_u", "ai:i", ACCESS, ANY_EFFECT, 2),
    I64_ATOMIC_RMW8_XCHG_U(0xfe_0045, "i64.atomic.rmw8.xchg_u", "al:l", ACCESS, ANY_EFFECT, 1),
    I64_ATOMIC_RMW16_XCHG_U(0xfe_0046, "i64.atomic.rmw16.xchg_u", "al:l", ACCESS, ANY_EFFECT, 2),
    I64_ATOMIC_RMW32_XCHG_U(0xfe_0047, "i64.atomic.rmw32.xchg_u", "al:l", ACCESS, ANY_EFFECT, 4),
    I32_ATOMIC_RMW_CMPXCHG(0xfe_0048, "i32.atomic.rmw.cmpxchg", "aii:i", ACCESS, ANY_EFFECT, 4),
    I64_ATOMIC_RMW_CMPXCHG(0xfe_0049, "i64.atomic.rmw.cmpxchg", "all:l", ACCESS, ANY_EFFECT, 8),
    I32_ATOMIC_RMW8_CMPXCHG_U(0xfe_004a, "i32.atomic.rmw8.cmpxchg_u", "aii:i", ACCESS, ANY_EFFECT, 1),
    I32_ATOMIC_RMW16_CMPXCHG_U(0xfe_004b, "i32.atomic.rmw16.cmpxchg_u", "aii:i", ACCESS, ANY_EFFECT, 2),
    I64_ATOMIC_RMW8_CMPXCHG_U(0xfe_004c, "i64.atomic.rmw8.cmpxchg_u", "all:l", ACCESS, ANY_EFFECT, 1),
    I64_ATOMIC_RMW16_CMPXCHG_U(0xfe_004d, "i64.atomic.rmw16.cmpxchg_u", "all:l", ACCESS, ANY_EFFECT, 2),
    I64_ATOMIC_RMW32_CMPXCHG_U(0xfe_004e, "i64.atomic.rmw32.cmpxchg_u", "all:l", ACCESS, ANY_EFFECT, 4),

    // Stack slots, until they are laid out in frames. WebAssembly will never use their prefix, and saved programs do.
    STACK_SLOT(0xff_0000, "stack.slot", ":a", SIZE_AND_ALIGNMENT, READS_STORE),
    STACK_BEGIN(0xff_0001, "stack.begin", "a:", WRITES_MEMORY),
    STACK_END(0xff_0002, "stack.end", "a:", WRITES_MEMORY),
    /** In bytes, the slot that was declared with this number. In SSA a slot's users name it directly. */
    STACK_ADDRESS(0xff_0003, "stack.address", ":a", SLOT, CONSTANT),

    // Operations of the SSA form alone.
    PARAMETER(-1, "parameter", null),
    RESULT(-1, "result", null),
    DATA_ADDRESS(-1, "data.address", null, CONSTANT),
    FUNC_ADDRESS(-1, "func.address", null, CONSTANT),
    JUMP(-1, "jump", null, TERMINATES),
    BRANCH(-1, "branch", null, TERMINATES),
    SWITCH(-1, "switch", null, TERMINATES),
    TRY_CALL(-1, "try_call", null, FUNCTION, ANY_EFFECT | TERMINATES),
    TRY_CALL_INDIRECT(-1, "try_call_indirect", null, TYPE_AND_TABLE, ANY_EFFECT | TERMINATES),
    TRY_CALL_REF(-1, "try_call_ref", null, TYPE, ANY_EFFECT | TERMINATES),

    // Operations that appear only on the way to machine code.
    TRAP_IF(-1, "trap_if", "i:", TRAPS),
    POLL(-1, "poll", ":", TRAPS),
    MEMORY_BYTES(-1, "memory.bytes", ":l", MEMORY, READS_MEMORY),
    MEMORY_BYTES_LESS(-1, "memory.bytes_less", "l:l", MEMORY, READS_MEMORY),
    INSTANCE(-1, "instance", ":l", CONSTANT),
    INSTANCE_CONSTANT(-1, "instance.constant", null, CONSTANT),
    INSTANCE_GET(-1, "instance.get", null, READS),
    INSTANCE_SET(-1, "instance.set", null, WRITES),
    CODE_ADDRESS(-1, "code.address", ":l", CONSTANT),
    CALL_ADDRESS(-1, "call_address", null, ANY_EFFECT),
    RETURN_CALL_ADDRESS(-1, "return_call_address", null, ANY_EFFECT | TERMINATES),
    I32_BYTE_SWAP(-1, "i32.byte_swap", "i:i"),
    I64_BYTE_SWAP(-1, "i64.byte_swap", "l:l"),
    I64_MUL_HIGH_S(-1, "i64.mul_high_s", "ll:l", COMMUTES),
    I64_MUL_HIGH_U(-1, "i64.mul_high_u", "ll:l", COMMUTES),
    THREW(-1, "threw", ":i", READS);

    private static final Opcode[] ALL = values();
    private static final int FIRST_PREFIX = 0xfb;
    private static final int PRIVATE_PREFIX = 0xff;
    private static final int PAGE_SIZE = 0x120;

    /** One page of unprefixed codes, then one for each prefix. */
    private static final @Nullable Opcode[] BY_CODE = new Opcode[(2 + PRIVATE_PREFIX - FIRST_PREFIX) * PAGE_SIZE];

    static {
        for (Opcode opcode : ALL) {
            if (opcode.code >= 0) {
                BY_CODE[slot(opcode.prefix(), opcode.code & 0xffff)] = opcode;
            }
        }
    }

    private final int code;
    private final String text;
    private final @Nullable FunctionType signature;
    private final Immediate immediate;
    private final int traits;
    private final int width;
    private final Feature feature;

    Opcode(int code, String text, @Nullable String signature) {
        this(code, text, signature, PURE);
    }

    Opcode(int code, String text, @Nullable String signature, int traits) {
        this(code, text, signature, Immediate.NONE, traits);
    }

    Opcode(int code, String text, @Nullable String signature, Immediate immediate, int traits) {
        this(code, text, signature, immediate, traits, 0);
    }

    Opcode(int code, String text, @Nullable String signature, Immediate immediate, int traits, int width) {
        this.code = code;
        this.text = text;
        this.signature = signature == null ? null : Signatures.parse(signature);
        this.immediate = immediate;
        this.traits = traits;
        this.width = width;
        this.feature = Feature.introducing(code);
    }

    public static int count() {
        return ALL.length;
    }

    public static Opcode ofOrdinal(int ordinal) {
        return ALL[ordinal];
    }

    static boolean isPrefix(int firstByte) {
        return firstByte >= FIRST_PREFIX;
    }

    /** The operation with this code after this prefix, which is 0 for none. */
    static @Nullable Opcode decode(int prefix, int code) {
        return code >= 0 && code < PAGE_SIZE ? BY_CODE[slot(prefix, code)] : null;
    }

    private static int slot(int prefix, int code) {
        return prefix == 0 ? code : (1 + prefix - FIRST_PREFIX) * PAGE_SIZE + code;
    }

    /** Whether WebAssembly has the operation. */
    public boolean isEncodable() {
        return code >= 0 && !concernsSlots();
    }

    /** Whether it is any kind of call. */
    public boolean isCall() {
        return asPlainCall() != null;
    }

    /** For a call, the one that reaches its callee in the same way and goes on with the next instruction. */
    public @Nullable Opcode asPlainCall() {
        if ((traits & ANY_EFFECT) != ANY_EFFECT) {
            return null;
        }
        return switch (this) {
            case CALL, RETURN_CALL, TRY_CALL -> CALL;
            case CALL_INDIRECT, RETURN_CALL_INDIRECT, TRY_CALL_INDIRECT -> CALL_INDIRECT;
            case CALL_REF, RETURN_CALL_REF, TRY_CALL_REF -> CALL_REF;
            case CALL_ADDRESS, RETURN_CALL_ADDRESS -> CALL_ADDRESS;
            default -> null;
        };
    }

    /** For a call, the one that reaches its callee in the same way and has edges to handlers. */
    public Opcode asTryCall() {
        return immediate == FUNCTION ? TRY_CALL : immediate == TYPE ? TRY_CALL_REF : TRY_CALL_INDIRECT;
    }

    public boolean isTryCall() {
        return this == TRY_CALL || this == TRY_CALL_INDIRECT || this == TRY_CALL_REF;
    }

    public boolean isThrow() {
        return this == THROW || this == THROW_REF;
    }

    public boolean isCatch() {
        return this == CATCH || this == CATCH_ALL;
    }

    public boolean isTailCall() {
        return this == RETURN_CALL
                || this == RETURN_CALL_INDIRECT
                || this == RETURN_CALL_REF
                || this == RETURN_CALL_ADDRESS;
    }

    public boolean concernsSlots() {
        return prefix() == PRIVATE_PREFIX;
    }

    /** The prefix byte, or 0. */
    public int prefix() {
        return code >> 16;
    }

    /** The only byte, or the number after the prefix. */
    public int code() {
        return code & 0xffff;
    }

    /** Writes the prefix, if there is one, and the code. */
    public void write(ByteWriter out) {
        if (prefix() == 0) {
            out.u8(code());
        } else {
            out.u8(prefix());
            out.u32(code());
        }
    }

    public String text() {
        return text;
    }

    /** The operation whose {@link #text} this is. */
    public static @Nullable Opcode named(String text) {
        return Names.OPCODES.get(text);
    }

    /** Apart, so that a link that looks nothing up does not build the table. */
    private static final class Names {
        static final Map<String, Opcode> OPCODES = new HashMap<>();

        static {
            for (Opcode opcode : values()) {
                OPCODES.put(opcode.text, opcode);
            }
        }
    }

    /** The operand and result types, which may include {@link ValueType#ADDRESS}; null where they vary. */
    public @Nullable FunctionType signature() {
        return signature;
    }

    public Immediate immediate() {
        return immediate;
    }

    public int traits() {
        return traits;
    }

    /** Whether the operation has any of these {@link Traits}. */
    public boolean has(int anyOfTraits) {
        return (traits & anyOfTraits) != 0;
    }

    /** Whether the result depends on the operands alone, and computing it has no effect and cannot trap. */
    public boolean isPure() {
        return (traits & (ANY_EFFECT | CONTROL | TERMINATES)) == 0;
    }

    /** Whether it reads or writes one place in memory, and is not atomic. */
    public boolean isLoadOrStore() {
        return width != 0 && (traits == LOADS || traits == STORES);
    }

    /** The bytes that a memory access touches or that a lane holds; otherwise 0. */
    public int width() {
        return width;
    }

    public Feature feature() {
        return feature;
    }

    @Override
    public String toString() {
        return text;
    }
}
