/**
 * Expansion spells out in SSA all that touches an instance, so that selection sees only what a processor has.
 * References are i64, there are no tuples, and besides control flow and pure operations on numbers only these remain:
 *
 * <ul>
 *   <li>Division, remainder and trapping truncation, with operands for which the processor's instruction is right.
 *   <li>Loads, stores and atomics other than and, or, xor, wait and notify; none has a symbol, and any check has been
 *       made. The offset is signed and fits 32 bits. The address is an i64 or an unsigned i32. For {@link
 *       Expander#AT_INSTANCE} in the place of a memory, it counts from the instance; for {@link Expander#ABSOLUTE},
 *       from 0.
 *   <li>{@code instance}; {@code instance.get} and {@code instance.set} of the field at the immediate; and {@code
 *       instance.constant} for a field that no longer changes.
 *   <li>{@code code.address}, {@code call} and {@code return_call}, with a symbol as the immediate.
 *   <li>{@code call_address} and {@code return_call_address}, of the code, its instance, then the arguments.
 *   <li>{@code trap_if} and {@code unreachable}, with the ordinal of a trap's kind as the immediate; and {@code poll}.
 *   <li>{@code threw}, between a call and the branch that tests it. It says whether the call ended in an exception, and
 *       the call's result exists only if not.
 * </ul>
 *
 * <p>Arguments fit the argument registers, and there is at most one result. A call whose extra word is {@link
 * Expander#CHANGES_INSTANCE} may return with another instance in r15, so the caller restores its own.
 */
package dev.sinter.x64.expand;
