package dev.sinter.x64.image;

import dev.sinter.x64.abi.Routine;

/** A row of {@link Routine#CATALOGUE}, with symbols in place of offsets. */
public record CatalogueRow(int code, int entry, long type) {
    // Where an image has the fields.
    public static final int CODE = 0;
    public static final int ENTRY = 4;
    public static final int TYPE = 8;

    public static final int BYTES = 16;
}
