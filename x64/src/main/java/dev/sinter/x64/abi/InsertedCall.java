package dev.sinter.x64.abi;

/**
 * What inserted code leaves on the store's stack for {@link Service#INSERTED_CALL}. It cannot use the slots, which may
 * hold the program's values; nor can it tell its image by the instance, which is the callee's around a call.
 */
public final class InsertedCall {
    /** How far above {@link StoreRecord#STACK_POINTER} the fields start. */
    public static final int DISTANCE = HostCall.BYTES;

    /** The address of the image's {@link InstrumentRecord}. */
    public static final int RECORD = 0;

    /** The index of a callee among the image's, or one of the two below. */
    public static final int TARGET = 8;

    /** Each argument is in the low bytes of a field. */
    public static final int ARGUMENTS = 16;

    /** Takes an event's word, as the image numbers its functions. */
    public static final int PROBE = -1;

    /** Takes an address and a length in the instance's first memory, and a mask of the bits that count in both. */
    public static final int CUSTOM_EVENT = -2;

    private InsertedCall() {}
}
