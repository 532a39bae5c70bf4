/** What the back end gives a host: code, data, and the tables to instantiate it and walk its stack. */
package dev.sinter.x64.image;
