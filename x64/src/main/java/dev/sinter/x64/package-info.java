/** Compiles a program for x86-64. {@link NativeCompiler} works on the whole, and {@link FunctionCompiler} on each function. */
package dev.sinter.x64;
