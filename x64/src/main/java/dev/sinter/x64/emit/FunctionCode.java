package dev.sinter.x64.emit;

/** One function's bytes, before they have a place in the image. */
public final class FunctionCode {}
