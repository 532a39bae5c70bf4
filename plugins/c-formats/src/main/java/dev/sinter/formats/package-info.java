/**
 * Removes the parts of the C library's {@code printf} and {@code scanf} that no format in the program asks for.
 *
 * <p>It runs in most links, and the JVM's start-up cache holds no lambdas of a plugin's, so this package has none.
 */
package dev.sinter.formats;
