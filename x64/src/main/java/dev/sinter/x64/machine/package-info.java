/** The table of x86-64 instructions, functions made of them, and the analyses that several phases share. */
package dev.sinter.x64.machine;
