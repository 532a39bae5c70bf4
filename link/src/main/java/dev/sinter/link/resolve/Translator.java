package dev.sinter.link.resolve;

import static java.util.Objects.requireNonNull;

import dev.sinter.bitcode.abi.Settings;
import dev.sinter.bitcode.abi.Translation;
import dev.sinter.ir.program.Workers;
import dev.sinter.link.input.Bitcode;
import dev.sinter.link.options.LinkOptions;
import dev.sinter.link.report.Diagnostics;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Translates the bitcode that is live, in parallel, and binds the symbols that the code turns out to need. */
final class Translator {
    private final Loader loader;
    private final LinkOptions options;
    private final Diagnostics diagnostics;
    private boolean hasTranslated;

    /** Chosen once, so that all functions agree. */
    private @Nullable Settings settings;

    Translator(Loader loader, LinkOptions options, Diagnostics diagnostics) {
        this.loader = loader;
        this.options = options;
        this.diagnostics = diagnostics;
    }

    /** Returns whether there was anything to do. If so, the files and symbols that it added may make more live. */
    boolean translateLive(Resolution resolution) {
        Settings chosen = settings != null ? settings : BitcodeSettings.choose(loader, options);
        settings = chosen;
        hasTranslated = false;
        Liveness.explore(resolution, options, diagnostics, wave -> translate(wave, chosen));
        return hasTranslated;
    }

    /** Symbols are added in the wave's order, so the link does not depend on the threads. */
    private void translate(List<Liveness.Place> wave, Settings chosen) {
        hasTranslated = true;
        Translation[] translations = new Translation[wave.size()];
        int threads = options.optimisation().threads();
        Workers.forEach(
                wave.size(), threads > 0 ? threads : Runtime.getRuntime().availableProcessors(), i -> {
                    Liveness.Place place = wave.get(i);
                    translations[i] = bitcodeOf(place)
                            .translate(
                                    place.piece(),
                                    diagnostics::display,
                                    chosen,
                                    options.output().earlyStripping().keepsDwarf());
                });
        for (int i = 0; i < translations.length; i++) {
            Liveness.Place place = wave.get(i);
            bitcodeOf(place).complete(place.piece(), translations[i], symbol -> loader.use(place.unit(), symbol));
        }
    }

    private static Bitcode bitcodeOf(Liveness.Place place) {
        return requireNonNull(place.unit().file().bitcode());
    }
}
