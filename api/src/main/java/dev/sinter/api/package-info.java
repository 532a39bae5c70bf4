/**
 * Sinter's link as a library. A {@link dev.sinter.api.LinkSession} takes {@link dev.sinter.api.LinkInput}s, merges them
 * into one program, optimises it, and compiles it to WebAssembly or to x86-64 objects.
 *
 * <p>No argument may be null, and no result is. Misuse throws {@link IllegalArgumentException} or {@link
 * IllegalStateException} at once, and a fault in the inputs throws {@link dev.sinter.api.LinkFailedException}. Later
 * releases may add constants to the enums.
 */
package dev.sinter.api;
