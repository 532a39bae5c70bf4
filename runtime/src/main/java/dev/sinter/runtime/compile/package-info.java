/** From a module's bytes to its image, by way of the compiler or the cache. */
package dev.sinter.runtime.compile;
