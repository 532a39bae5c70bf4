/**
 * What plugins are written against. {@link dev.sinter.plugin.Plugin} is the place to start, and docs/plugins.md is the
 * guide. Later releases keep all of it working; enums may gain constants, and SSA may gain operations.
 *
 * <p>No parameter may be null. Every list, set and array that a method returns is a snapshot, in a fixed order. Misuse
 * throws {@link IllegalArgumentException} or {@link IllegalStateException}.
 */
package dev.sinter.plugin;
