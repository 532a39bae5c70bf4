/** Between the user's interfaces and method handles. */
package dev.sinter.runtime.bridge;
