package dev.sinter.x64.image;

import dev.sinter.x64.abi.Routine;

/** A row of {@link Routine#CATALOGUE}, with symbols in place of offsets. */
public record CatalogueRow(int code, int entry, long type) {}
