package dev.sinter.bitcode.read;

import dev.sinter.bitcode.llvm.AttributeList;
import dev.sinter.bitcode.llvm.Type;
import dev.sinter.bitcode.llvm.Value;
import dev.sinter.bitcode.stream.Fields;
import dev.sinter.bitcode.stream.Refusal;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** What the records of a module refer to by number. Once the module has been read, its functions only read these. */
record Tables(
        Type pointer,
        int funcletTag,
        List<Type> types,
        List<AttributeList> attributes,
        List<Value> values,
        List<@Nullable Object> metadata) {
    Type type(Fields record) {
        return record.among(types, "type");
    }

    Type functionType(Fields record) {
        Type type = type(record);
        Shapes.require(type.kind() == Type.Kind.FUNCTION, "a function", type);
        return type;
    }

    AttributeList attributes(Fields record) {
        return record.among(attributes, "list of attributes");
    }

    /** The bytes of an alignment that is written as one more than its logarithm, or as 0 for none. */
    static long alignment(long encoded) {
        if (encoded < 0 || encoded > Integer.SIZE + 1) {
            throw Refusal.malformed("an alignment is out of range");
        }
        return 1L << encoded >> 1;
    }
}
