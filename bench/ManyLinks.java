import dev.sinter.cli.Main;
import java.lang.management.ManagementFactory;

/**
 * Makes many links in one JVM, several at once, for bench/measure. Each line of input is a command with tabs between its
 * words, and each line of output the processor time that one took, in nanoseconds. The first that fails ends the JVM.
 */
void main() throws InterruptedException, ExecutionException {
    try (ExecutorService threads = Executors.newFixedThreadPool(Runtime.getRuntime().availableProcessors())) {
        List<Future<Long>> times = new BufferedReader(new InputStreamReader(System.in, StandardCharsets.UTF_8))
                .lines()
                .map(line -> threads.submit(() -> timed(line.split("\t"))))
                .toList();
        for (Future<Long> time : times) {
            IO.println(time.get());
        }
    }
}

long timed(String[] command) {
    long start = ManagementFactory.getThreadMXBean().getCurrentThreadCpuTime();
    Main.main(command);
    return ManagementFactory.getThreadMXBean().getCurrentThreadCpuTime() - start;
}
