/** Finds memory errors at run time. docs/memory-safety.md is its manual, and support.h describes its other half. */
package dev.sinter.safety;
