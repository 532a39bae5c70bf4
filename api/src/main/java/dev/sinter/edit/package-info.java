/** Editing a program by index: what the public plugin interface is made of. */
package dev.sinter.edit;
