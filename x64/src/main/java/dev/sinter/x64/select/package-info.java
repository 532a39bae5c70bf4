/**
 * Instruction selection. The rules in {@code src/main/rules} choose the code for operations, conditions and addresses;
 * Java does control flow, calls, and what needs fixed registers.
 *
 * <p>One walk goes backward through the function, so an instruction is reached after all its users. By then it is known
 * which bits of its register they read. If they read none, because it is dead or they have done its work themselves, it
 * gets no code. In the bits that are read, a register holds its value, with zeros above an i32.
 */
package dev.sinter.x64.select;
