/** Joins an image to the C runtime: as an object and its header, or linked into an executable. */
package dev.sinter.elf;
