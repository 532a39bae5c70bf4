package dev.sinter.link;

import dev.sinter.ir.program.Program;
import dev.sinter.link.size.SizeJson;
import dev.sinter.link.size.SizeTables;
import dev.sinter.link.size.Sizes;
import dev.sinter.wasm.io.Source;

/** What {@code sinter size} tells of one module, in each of its forms. */
public final class SizeReport {
    private final Sizes sizes;

    SizeReport(Sizes sizes) {
        this.sizes = sizes;
    }

    /** The report on a finished module, given its file and the unchanged program that was read from it. */
    public static SizeReport of(Source file, Program program) {
        return new SizeReport(new Sizes(file, program, null, true));
    }

    /** Tables of the module's parts, and of its first {@code limit} input files and items. */
    public String tables(int limit, boolean byRetained) {
        return SizeTables.overview(sizes, limit, byRetained);
    }

    /** The chain that keeps each function or piece of data with this name. It is an error if there is none. */
    public String why(String name) {
        return SizeTables.why(sizes, name);
    }

    public String json() {
        return SizeJson.json(sizes);
    }

    public String html() {
        return SizeJson.page(sizes);
    }
}
