/** Where code was written, whichever format said so. */
package dev.sinter.wasm.debug;
