/**
 * Adds code to allocated functions: the sleds of probes, and whatever machine passes ask for. Passes all see the code
 * as the allocator left it. Their insertions are checked as they are made, gathered beside the code, and woven into it
 * just before emission.
 */
package dev.sinter.x64.instrument;
