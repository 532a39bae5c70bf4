/** Where compiled code lives, and what becomes of its faults. */
package dev.sinter.runtime.code;
