package io.gannet.bench;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.Map;
import org.apache.lucene.util.IOUtils;

/** Does the same jobs at two sizes, each on a fresh node, and prints their costs side by side. */
public final class Growth {
  private static final String USAGE =
      """
      bench/growth [--option value]...
        --shards 150               the smaller number of shards; 0 leaves that table out
        --documents 300000         the smaller number of documents; 0 leaves that table out
        --times 10                 how much larger the other size is
        --corpora target/corpora   where the events corpus is, or will be made
        --port 19000               the first of four ports
        --gannet launcher/gannet   Gannet's launcher
      """;

  private interface Jobs {
    /** A run at the smaller size, which is not recorded, has let the compilers work first. */
    void run(Costs costs, Corpus events, int warmUpSize, int size) throws Exception;
  }

  private Growth() {}

  public static void main(String[] args) throws Exception {
    Arguments options = new Arguments(USAGE, args);
    NodeLoss.print();
    System.out.println();
    compare("shards", ShardGrowth::run, options);
    compare("documents", DocumentGrowth::run, options);
  }

  private static void compare(String unit, Jobs jobs, Arguments options) throws Exception {
    int small = options.number("--" + unit);
    int large = small * options.number("--times");
    if (small == 0) {
      return;
    }
    Corpus events = Corpus.read(Path.of(options.text("--corpora")), "events");
    Map<String, Double> few = measure(jobs, events, small, small, options);
    Map<String, Double> many = measure(jobs, events, small, large, options);
    System.out.printf(
        "| | %,d %s | %,d %s | ratio |%n|---|---|---|---|%n", small, unit, large, unit);
    few.forEach(
        (name, cost) ->
            System.out.printf(
                "| %s | %s | %s | %.1f |%n",
                name, rounded(cost), rounded(many.get(name)), many.get(name) / cost));
    System.out.println();
  }

  private static String rounded(double value) {
    return (value < 10 ? "%.2f" : value < 100 ? "%.1f" : "%,.0f").formatted(value);
  }

  private static Map<String, Double> measure(
      Jobs jobs, Corpus events, int warmUpSize, int size, Arguments options) throws Exception {
    Path folder = Files.createTempDirectory("gannet-growth");
    Map<String, Double> figures = new LinkedHashMap<>();
    try (Servers node =
        new Servers("gannet", options.text("--gannet"), folder, options.number("--port"), 1)) {
      node.start();
      jobs.run(new Costs(node, figures), events, warmUpSize, size);
    } catch (IOException e) {
      throw new IOException("the node's data and log are in " + folder, e);
    }
    IOUtils.rm(folder);
    return figures;
  }

  /** Work whose cost is measured. */
  interface Job {
    void run() throws IOException, InterruptedException;
  }

  /** The figures of one node. A later figure replaces an earlier one of the same name. */
  record Costs(Servers node, Map<String, Double> figures) {
    private static final long SHORTEST_CPU_NANOS = 1_000_000_000;

    /** The node's CPU for the job, without its compilers' threads. */
    long cpuNanos(Job job) throws IOException, InterruptedException {
      long before = node.cpuNanos() - node.compilerNanos();
      job.run();
      return node.cpuNanos() - node.compilerNanos() - before;
    }

    /** Notes the CPU of a search, which is repeated until the system's clock can resolve it. */
    void search(String name, String index, String body) throws IOException, InterruptedException {
      Call call = Call.of("POST", "/" + index + "/_search?request_cache=false", body);
      try (Connection connection = new Connection(node.port(0))) {
        // The first opens what it reads.
        exchange(connection, call);
        for (int repeats = 4; ; repeats *= 2) {
          int count = repeats;
          long nanos =
              cpuNanos(
                  () -> {
                    for (int i = 0; i < count; i++) {
                      exchange(connection, call);
                    }
                  });
          if (nanos >= SHORTEST_CPU_NANOS) {
            figures.put(name + ", CPU ms", nanos / 1e6 / count);
            return;
          }
        }
      }
    }

    Census census() throws IOException, InterruptedException {
      return Census.of(node, 0);
    }
  }

  /** As {@link Connection#ask}, but leaves the answer unparsed in the connection. */
  static void exchange(Connection connection, Call call) throws IOException {
    connection.begin(call);
    boolean sent = connection.write();
    while (!sent || !connection.read()) {
      sent = sent || connection.write();
    }
  }

  /** An event of the corpus, moved to another time. Each line starts with its timestamp. */
  static String moved(String event, long epochMillis) {
    return "{\"@timestamp\":" + epochMillis + event.substring(event.indexOf(','));
  }
}
