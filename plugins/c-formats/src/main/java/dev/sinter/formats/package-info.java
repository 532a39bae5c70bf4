/** Removes the parts of the C library's {@code printf} and {@code scanf} that no format in the program asks for. */
package dev.sinter.formats;
