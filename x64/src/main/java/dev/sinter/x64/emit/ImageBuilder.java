package dev.sinter.x64.emit;

import dev.sinter.x64.expand.ModulePlan;
import dev.sinter.x64.image.Image;
import dev.sinter.x64.image.Origins;
import java.util.List;

/** Joins functions and routines into an image. */
public final class ImageBuilder {
    private ImageBuilder() {}

    /** The functions are in the order of their symbols. */
    public static Image build(List<FunctionCode> functions, ModulePlan plan, Origins origins) {
        throw new UnsupportedOperationException();
    }
}
