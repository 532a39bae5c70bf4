package dev.sinter.x64.instrument;

/** A machine pass, as the back end knows it. It is given all functions at once, on one thread. */
public interface Instrumenter {
    void run(Instrumentation program);
}
