/** Static constructors that run during the link. */
module dev.sinter.constructors {
    requires dev.sinter.api;
}
