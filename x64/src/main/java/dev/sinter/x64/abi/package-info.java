/**
 * What compiled code and its hosts agree on. Every field is 8 bytes unless it says otherwise.
 *
 * <p>An <em>instance</em> is an address. Below it lies its context: {@link Context}'s fields, then the globals, tables
 * and {@link Descriptor}s whose offsets the image's linkage gives. An unshared memory 0 that the module defines starts
 * exactly at the address. Memories and tables are reserved whole, and never move.
 *
 * <p>A <em>store</em> ({@link StoreRecord}) is what linked instances share, and serves one thread at a time. It has a
 * stack of its own for compiled code; host functions run on the stack of the thread.
 *
 * <p>A null reference is 0, a {@code funcref} points at a descriptor, and an {@code externref} is the host's to choose.
 * So is an {@code exnref}, which must stay valid while it is on the store's stack, in the store's record, or in one of the
 * linkage's roots.
 *
 * <p>To instantiate, a host maps a zeroed context, fills in {@link Context}'s fields, the {@link MemoryRecord} of each
 * memory that the module defines and the cell of each import and tag, and enters the initialiser. That sets up descriptors,
 * globals and tables, copies the active segments and calls the start function.
 */
package dev.sinter.x64.abi;
