/** A link that has been stopped before layout, and the file in which it waits. */
package dev.sinter.link.saved;
