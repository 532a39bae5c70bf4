package dev.sinter.x64;

import dev.sinter.opt.Options;
import dev.sinter.x64.abi.Bounds;

/**
 * How to compile to x86-64.
 *
 * @param isInterruptible whether loops poll, so that a host can stop them
 */
public record Settings(Options options, Bounds bounds, boolean isInterruptible) {}
