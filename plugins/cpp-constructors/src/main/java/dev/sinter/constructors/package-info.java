/**
 * Runs static constructors during the link.
 *
 * <p>It runs in most links, and the JVM's start-up cache holds no lambdas of a plugin's, so this package has none.
 */
package dev.sinter.constructors;
