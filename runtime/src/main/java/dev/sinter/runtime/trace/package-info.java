/** Records the events of probes into a file. */
package dev.sinter.runtime.trace;
