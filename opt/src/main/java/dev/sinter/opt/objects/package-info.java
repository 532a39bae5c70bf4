/** Passes on garbage-collected structures and arrays, and on the references to them. */
package dev.sinter.opt.objects;
