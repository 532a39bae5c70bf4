package dev.sinter.driver;

import dev.sinter.discover.PluginJar;
import dev.sinter.edit.Invocation;
import dev.sinter.edit.Workbench;
import dev.sinter.ir.program.DataSymbol;
import dev.sinter.ir.program.History;
import dev.sinter.ir.program.IndexSpace;
import dev.sinter.ir.program.Program;
import dev.sinter.link.options.UserFiles;
import dev.sinter.link.output.ProducersRecord;
import dev.sinter.link.saved.MergedProgram;
import dev.sinter.plugin.Context;
import dev.sinter.plugin.Plugin;
import java.io.IOException;
import java.lang.reflect.InvocationTargetException;
import java.net.URLClassLoader;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;

/** Runs a plugin on a program, and records that it has. */
final class PluginRunner {
    private final PluginJar jar;
    private final List<PluginJar> successors;
    private final Job.Messages messages;

    /** {@code successors} are the plugins that will run after it. */
    PluginRunner(PluginJar jar, List<PluginJar> successors, Job.Messages messages) {
        this.jar = jar;
        this.successors = successors;
        this.messages = messages;
    }

    /** Returns the program that the plugin returned. */
    Workbench run(Workbench bench, char level, Map<String, List<String>> options) {
        PluginCode code = new PluginCode(jar);
        try (URLClassLoader loader = code.open()) {
            Invocation invocation = new Invocation(
                    code.instantiate(loader, Plugin.class),
                    bench,
                    level,
                    successors.isEmpty(),
                    code.conversation(options, messages));
            Workbench result = (Workbench) Objects.requireNonNull(PluginCode.enter(Context.class, invocation));
            conclude(result, result.takeEdited() || !result.equals(bench));
            return result;
        } catch (InvocationTargetException thrown) {
            throw code.failure(Objects.requireNonNull(thrown.getCause()));
        } catch (IOException cause) {
            throw UserFiles.cannotRead(jar.path(), cause);
        }
    }

    private void conclude(Workbench result, boolean isChanged) {
        Program program = result.program();
        program.history().plugins().add(jar.name());
        program.history().passes().add(jar.name());
        releaseSymbols(program);
        MergedProgram link = result.link();
        if (isChanged) {
            ProducersRecord.addPlugin(program, jar.name());
        }
        if (isChanged && link != null) {
            result.setLink(link.compacted("the plugin " + jar.name(), messages::warn));
        }
    }

    /** They were kept only so that plugins could find them. */
    private void releaseSymbols(Program program) {
        Set<String> done = new HashSet<>(jar.symbols());
        for (PluginJar successor : successors) {
            successor.symbols().forEach(done::remove);
        }
        List<History.Loan> loans = program.history().loans();
        Set<String> names = new HashSet<>();
        for (History.Loan loan : List.copyOf(loans)) {
            if (done.contains(loan.symbol()) && loans.remove(loan) && !loan.isKeptAnyway()) {
                names.add(loan.member());
            }
        }
        for (History.Loan loan : loans) {
            names.remove(loan.member());
        }
        for (int function = 0; function < program.functions().size(); function++) {
            String name = program.functions().get(function).name();
            if (name != null && names.contains(name) && !program.isLaidOut()) {
                program.kept(IndexSpace.FUNCTION).clear(function);
            }
        }
        for (DataSymbol symbol : program.dataSymbols()) {
            if (symbol instanceof DataSymbol.InObject place && names.contains(place.name())) {
                program.kept(IndexSpace.OBJECT).clear(place.object());
            }
        }
    }
}
