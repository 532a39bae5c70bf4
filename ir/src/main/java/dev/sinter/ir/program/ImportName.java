package dev.sinter.ir.program;

/** The two names by which the host supplies an import. */
public record ImportName(String module, String field) {}
