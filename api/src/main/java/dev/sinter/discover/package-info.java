/** Finds plugins and decides which of them run, from their manifests alone. */
package dev.sinter.discover;
