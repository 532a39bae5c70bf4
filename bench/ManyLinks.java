import dev.sinter.cli.Main;

/**
 * Makes many links in one JVM, for bench/measure. Each line of input is a command with tabs between its words. The first
 * that fails ends the JVM.
 */
void main() {
    new BufferedReader(new InputStreamReader(System.in, StandardCharsets.UTF_8))
            .lines()
            .forEach(line -> Main.main(line.split("\t")));
}
