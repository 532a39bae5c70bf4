package dev.sinter.driver;

import dev.sinter.discover.PluginJar;
import dev.sinter.edit.Conversation;
import dev.sinter.edit.MachineInvocation;
import dev.sinter.link.options.UserFiles;
import dev.sinter.machine.MachinePass;
import dev.sinter.machine.MachineProgram;
import dev.sinter.x64.instrument.Instrumenter;
import java.io.IOException;
import java.lang.reflect.InvocationTargetException;
import java.net.URLClassLoader;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.UnaryOperator;

/** Makes users' machine passes into what the back end runs. */
public final class MachinePasses {
    private MachinePasses() {}

    /** For code that will run in this JVM. What the pass throws comes out as it is, and what it says is logged. */
    public static Instrumenter embedded(MachinePass pass) {
        System.Logger log = System.getLogger(MachinePass.class.getName());
        Conversation user = new Conversation(
                Map.of(),
                note -> log.log(System.Logger.Level.INFO, note),
                warning -> log.log(System.Logger.Level.WARNING, warning));
        return added -> {
            try {
                PluginCode.enter(
                        MachineProgram.class, added, new MachineInvocation(pass, true, user, UnaryOperator.identity()));
            } catch (InvocationTargetException thrown) {
                if (thrown.getCause() instanceof Error error) {
                    throw error;
                }
                throw thrown.getCause() instanceof RuntimeException cause ? cause : new IllegalStateException(thrown);
            }
        };
    }

    /** In the JVM its class loader stays open, since its methods run with the program. */
    static Instrumenter of(PluginJar jar, Map<String, List<String>> options, boolean runsInJvm, Job.Messages messages) {
        PluginCode code = new PluginCode(jar);
        return added -> {
            try {
                URLClassLoader loader = code.open();
                try (URLClassLoader _ = runsInJvm ? null : loader) {
                    MachinePass pass = code.instantiate(loader, MachinePass.class);
                    Conversation user = code.conversation(options, messages);
                    PluginCode.enter(
                            MachineProgram.class, added, new MachineInvocation(pass, runsInJvm, user, code::blamed));
                }
            } catch (InvocationTargetException thrown) {
                throw code.failure(Objects.requireNonNull(thrown.getCause()));
            } catch (IOException cause) {
                throw UserFiles.cannotRead(jar.path(), cause);
            }
        };
    }
}
