/** Runs static constructors during the link. */
package dev.sinter.constructors;
