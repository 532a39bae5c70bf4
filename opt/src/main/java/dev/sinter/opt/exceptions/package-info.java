/** Passes on exception handling. */
package dev.sinter.opt.exceptions;
