/** Explicit bounds checks: {@link CheckPlanner} says which are needed and why that is enough. */
package dev.sinter.x64.bounds;
