package dev.sinter.cli;

import java.io.BufferedInputStream;
import java.io.BufferedOutputStream;
import java.io.IOException;
import java.lang.classfile.ClassFile;
import java.lang.classfile.ClassModel;
import java.lang.classfile.ClassTransform;
import java.lang.classfile.CodeTransform;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.zip.ZipEntry;
import java.util.zip.ZipInputStream;
import java.util.zip.ZipOutputStream;

/**
 * Copies a jar, giving stack maps to the classes that are too old to have them. The JVM keeps such classes out of its
 * AOT cache, and picocli's are among them: loading and verifying those would be most of a small command's time.
 */
public final class StackMaps {
    private StackMaps() {}

    /** Takes the jar, which must be on the class path too, and the copy to write. */
    public static void main(String[] arguments) throws IOException {
        try (ZipInputStream in =
                        new ZipInputStream(new BufferedInputStream(Files.newInputStream(Path.of(arguments[0]))));
                ZipOutputStream out =
                        new ZipOutputStream(new BufferedOutputStream(Files.newOutputStream(Path.of(arguments[1]))))) {
            for (ZipEntry entry = in.getNextEntry(); entry != null; entry = in.getNextEntry()) {
                byte[] content = in.readAllBytes();
                out.putNextEntry(new ZipEntry(entry.getName()));
                out.write(entry.getName().endsWith(".class") ? withStackMaps(content) : content);
            }
        }
    }

    private static byte[] withStackMaps(byte[] content) {
        ClassModel model = ClassFile.of().parse(content);
        if (model.majorVersion() >= ClassFile.JAVA_6_VERSION) {
            return content;
        }
        ClassTransform newer = ClassTransform.endHandler(builder -> builder.withVersion(ClassFile.JAVA_7_VERSION, 0));
        return ClassFile.of()
                .transformClass(
                        model,
                        ClassTransform.transformingMethodBodies(CodeTransform.ACCEPT_ALL)
                                .andThen(newer));
    }
}
