package dev.sinter.bitcode.llvm;

import it.unimi.dsi.fastutil.ints.Int2ObjectMap;
import it.unimi.dsi.fastutil.ints.Int2ObjectOpenHashMap;

/** The attributes of a function or a call, by position: its own at -1, its result's at 0, its parameters' from 1. */
public record AttributeList(Int2ObjectMap<Attributes> byPosition) {
    public static final AttributeList NONE = new AttributeList(new Int2ObjectOpenHashMap<>());

    public Attributes function() {
        return byPosition.getOrDefault(-1, Attributes.NONE);
    }

    public Attributes result() {
        return byPosition.getOrDefault(0, Attributes.NONE);
    }

    public Attributes parameter(int index) {
        return byPosition.getOrDefault(index + 1, Attributes.NONE);
    }
}
