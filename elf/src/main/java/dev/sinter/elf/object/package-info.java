/** An image as a relocatable ELF object for x86-64. */
package dev.sinter.elf.object;
