/** Checks of memory accesses at run time. */
module dev.sinter.safety {
    requires dev.sinter.api;
}
