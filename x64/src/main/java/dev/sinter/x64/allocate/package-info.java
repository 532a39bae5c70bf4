/** Register allocation. {@link Allocator} shows the steps, and {@link AllocationChecker} proves each result. */
package dev.sinter.x64.allocate;
