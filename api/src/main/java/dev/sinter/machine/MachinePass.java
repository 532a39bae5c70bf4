package dev.sinter.machine;

/**
 * A pass over a program's functions after register allocation. As a plugin, its class is public, has a public
 * constructor without parameters, and its manifest says {@code Sinter-Point: machine}.
 */
@FunctionalInterface
public interface MachinePass {
    /**
     * Runs once for each compilation. It sees the code as the allocator left it, without what other passes insert.
     *
     * @throws dev.sinter.plugin.PluginException to refuse the program or an option with a message for the user
     */
    void run(MachineProgram program);
}
