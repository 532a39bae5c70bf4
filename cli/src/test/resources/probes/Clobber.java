import dev.sinter.machine.*;

/** Calls clobber.c before every instruction or, with the option "blocks", at the start of every block. */
public class Clobber implements MachinePass {
    @Override
    public void run(MachineProgram program) {
        Callee clobber = program.cFunction("clobber", double.class);
        for (MachineFunction function : program.functions()) {
            if (program.option("blocks").isPresent()) {
                function.blocks().forEach(block -> block.atStart().call(clobber, Operand.of(1.5)));
            } else {
                function.instructions().forEach(each -> each.before().call(clobber, Operand.of(1.5)));
            }
        }
    }
}
