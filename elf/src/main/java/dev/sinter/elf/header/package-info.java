/** The C header through which a host uses a compiled module, and which carries the runtime. */
package dev.sinter.elf.header;
