package dev.sinter.cli;

import dev.sinter.driver.Job;
import dev.sinter.ir.program.Workers;
import dev.sinter.opt.rulebook.RuleBook;
import dev.sinter.prover.Claim;
import dev.sinter.prover.Claims;
import dev.sinter.prover.Findings;
import dev.sinter.prover.ProofCache;
import dev.sinter.prover.Prover;
import dev.sinter.prover.SelectionClaims;
import dev.sinter.prover.Verdict;
import dev.sinter.rules.typed.SelectionRule;
import dev.sinter.wasm.io.InputException;
import dev.sinter.wasm.io.Source;
import dev.sinter.x64.select.SelectionRules;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** {@code sinter rules verify}. */
@Command(
        name = "verify",
        description = "Prove rules and analyses with Z3, and print a counterexample for each wrong one.",
        customSynopsis = "sinter rules verify [OPTION]... [FILE]...",
        sortOptions = false)
final class VerifyCommand implements Commands.Action {
    @Parameters(
            paramLabel = "FILE",
            description =
                    "A rule file (default: the standard rules and analyses, and the selection rules for integers).")
    List<Path> files = new ArrayList<>();

    @Option(
            names = "--cache",
            paramLabel = "FILE",
            description = "Keep proofs in FILE (default: ~/.cache/sinter/proofs).")
    Path cacheFile = ProofCache.defaultFile();

    @Option(names = "--no-cache", description = "Prove everything anew, and keep nothing.")
    boolean noCache;

    @Option(names = "--threads", paramLabel = "N", description = "Work on N threads (default: all processors).")
    int threads = Runtime.getRuntime().availableProcessors();

    @Override
    public int run(Console console) {
        OptimiserFlags.checkThreads(threads);
        List<Claim> claims = files.isEmpty() ? standardClaims() : claimsIn(Job.read(files), console);
        ProofCache cache = noCache ? ProofCache.none() : ProofCache.open(cacheFile);
        Verdict[] verdicts = new Verdict[claims.size()];
        Workers.forEach(claims.size(), threads, i -> verdicts[i] = Prover.decide(claims.get(i), cache));
        Findings findings = new Findings(List.of(verdicts));
        console.print(findings.report());
        if (!findings.areAllProofs()) {
            throw new InputException("not every rule is proven");
        }
        return Main.SUCCESS;
    }

    private static List<Claim> claimsIn(List<Source> sources, Console console) {
        List<Source> selecting = sources.stream().filter(SelectionRule::areIn).toList();
        List<Claim> claims = new ArrayList<>(Claims.addedBy(
                sources.stream().filter(source -> !selecting.contains(source)).toList()));
        List<SelectionRule> rules = SelectionRules.read(selecting);
        claims.addAll(SelectionClaims.of(rules));
        rules.stream()
                .filter(rule -> !SelectionClaims.isOnIntegers(rule))
                .map(SelectionRule::name)
                .distinct()
                .forEach(name ->
                        console.print("left out: " + name + " selects for floats or vectors, which the model lacks\n"));
        return claims;
    }

    private static List<Claim> standardClaims() {
        List<Claim> claims = new ArrayList<>(Claims.of(RuleBook.standardFiles()));
        claims.addAll(SelectionClaims.of(SelectionRules.read()));
        return claims;
    }
}
