/** The host's side of {@link dev.sinter.x64.abi}: stores, instances and memories as compiled code sees them. */
package dev.sinter.runtime.store;
