/** What the library and the command line share. It is no part of the public API. */
package dev.sinter.driver;
