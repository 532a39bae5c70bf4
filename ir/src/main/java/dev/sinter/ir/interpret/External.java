package dev.sinter.ir.interpret;

/** Something that instances can import, export and so share. */
public sealed interface External permits Callee, Memory, Table, Global, Tag {}
