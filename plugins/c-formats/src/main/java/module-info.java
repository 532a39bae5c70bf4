/** Smaller printf and scanf for C. */
module dev.sinter.formats {
    requires dev.sinter.api;
    requires static org.jspecify;
}
