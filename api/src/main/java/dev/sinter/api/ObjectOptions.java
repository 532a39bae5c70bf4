package dev.sinter.api;

import static java.util.Objects.requireNonNull;

import dev.sinter.driver.Job;
import dev.sinter.driver.NativeJob;
import dev.sinter.driver.Stages;
import dev.sinter.elf.NativeObject;
import dev.sinter.elf.header.Prefix;
import dev.sinter.wasm.io.Source;
import dev.sinter.x64.Settings;
import dev.sinter.x64.abi.Bounds;
import dev.sinter.x64.image.Image;

/** How to compile to x86-64 objects. Immutable. */
public final class ObjectOptions {
    private final Prefix prefix;
    private final int partitions;
    private final Level level;
    private final boolean hasExplicitBounds;
    private final boolean namesFunctions;

    private ObjectOptions(
            Prefix prefix, int partitions, Level level, boolean hasExplicitBounds, boolean namesFunctions) {
        this.prefix = prefix;
        this.partitions = partitions;
        this.level = level;
        this.hasExplicitBounds = hasExplicitBounds;
        this.namesFunctions = namesFunctions;
    }

    /**
     * One object at {@link Level#O2}, with guard pages and the functions' names.
     *
     * @param prefix what the header's identifiers start with, before an underscore
     */
    public static ObjectOptions named(String prefix) {
        if (!Prefix.isValid(prefix)) {
            throw new IllegalArgumentException(
                    "'" + prefix + "' is not a C identifier that starts with a letter, and not with the word sinter");
        }
        return new ObjectOptions(new Prefix(prefix), 1, Level.O2, false, true);
    }

    /** Sets how many objects share the code, from 1 to 1,024. */
    public ObjectOptions withPartitions(int partitions) {
        if (partitions < 1 || partitions > NativeObject.MAX_PARTITIONS) {
            throw new IllegalArgumentException(
                    "there must be from 1 to " + NativeObject.MAX_PARTITIONS + " partitions, not " + partitions);
        }
        return new ObjectOptions(prefix, partitions, level, hasExplicitBounds, namesFunctions);
    }

    /** Sets how hard to optimise the machine code. That leaves the session's program as it is. */
    public ObjectOptions withLevel(Level level) {
        return new ObjectOptions(prefix, partitions, requireNonNull(level), hasExplicitBounds, namesFunctions);
    }

    /** Sets whether code checks each access to a 32-bit memory, and so needs no guard pages and no signal handler. */
    public ObjectOptions withExplicitBounds(boolean hasExplicitBounds) {
        return new ObjectOptions(prefix, partitions, level, hasExplicitBounds, namesFunctions);
    }

    /** Sets whether functions have symbols, and their own names in call stacks. */
    public ObjectOptions withFunctionNames(boolean namesFunctions) {
        return new ObjectOptions(prefix, partitions, level, hasExplicitBounds, namesFunctions);
    }

    NativeObject compile(Job job, byte[] module) {
        Source file = new Source(prefix.text() + ".wasm", module);
        Settings settings =
                new Settings(job.options(level.flag()), hasExplicitBounds ? Bounds.EXPLICIT : Bounds.GUARD, false);
        Image image = NativeJob.forHost(job, file, namesFunctions, Stages.NONE).compile(settings, partitions);
        return NativeObject.of(
                image, file.name(), prefix, namesFunctions, settings.options().threads());
    }
}
