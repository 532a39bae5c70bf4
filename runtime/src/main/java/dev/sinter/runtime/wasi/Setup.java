package dev.sinter.runtime.wasi;

import java.io.InputStream;
import java.io.OutputStream;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What a module is given. A stream that is null stands for the process's own.
 *
 * @param environment each as {@code NAME=VALUE}
 */
public record Setup(
        List<String> arguments,
        List<String> environment,
        List<Folder> folders,
        @Nullable InputStream input,
        @Nullable OutputStream output,
        @Nullable OutputStream errors) {
    public record Folder(String host, String guest) {}
}
