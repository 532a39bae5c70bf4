/** What the runtime needs of Linux and the processor. Addresses are longs, and nothing here checks them. */
package dev.sinter.runtime.os;
