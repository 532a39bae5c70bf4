/** Lays out and encodes allocated functions, and joins them with the routines into an image. */
package dev.sinter.x64.emit;
