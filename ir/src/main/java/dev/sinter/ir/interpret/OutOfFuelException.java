package dev.sinter.ir.interpret;

/** The interpreter gave up. Unlike a trap, this says nothing about what the program would have done. */
public final class OutOfFuelException extends RuntimeException {
    OutOfFuelException(long fuel) {
        super("the call did not end within " + fuel + " instructions");
    }
}
