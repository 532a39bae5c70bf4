/**
 * Passes over x86-64 code. A {@link dev.sinter.machine.MachinePass} says where to add what, and the back end keeps the
 * program's registers, flags, stack and tables as they were. It may be used only on its own thread, while the pass runs.
 */
package dev.sinter.machine;
