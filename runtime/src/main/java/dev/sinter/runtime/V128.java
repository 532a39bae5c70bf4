package dev.sinter.runtime;

/**
 * A vector of 128 bits.
 *
 * @param low the first eight bytes as memory holds them, little-endian
 * @param high the last eight
 */
public record V128(long low, long high) {}
