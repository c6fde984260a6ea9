package io.gannet.bench;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.function.ToDoubleFunction;
import org.apache.lucene.util.IOUtils;

/** Runs mixed work for a long time, and exits with 1 if a write is lost or anything leaks. */
public final class Soak {
  private static final String USAGE =
      """
      bench/soak [--option value]...
        --seconds 1200             how long the work lasts
        --warm 60                  seconds of the same work before the first count
        --rest 75                  seconds of quiet before each count; idle threads end after 60
        --nodes 3                  with more than one, every shard has a replica
        --seed 1                   draws other requests
        --port 19000               the first of four ports a node
        --gannet launcher/gannet   Gannet's launcher
      """;

  /** Something that a node holds, and by how much it may end above its beginning. */
  private record Holding(String name, ToDoubleFunction<Census> amount, double slack) {}

  private static final List<Holding> HOLDINGS =
      List.of(
          // The Raft log grows until its next snapshot, and tables keep the size of their peak.
          new Holding("heap after a collection, MB", Census::heapMegabytes, 4),
          // Periodic work keeps one or more threads of a pool alive, as it happens to fall.
          new Holding("threads", Census::threads, 3),
          new Holding("open files and sockets", Census::files, 2),
          new Holding("mapped files", Census::mappedFiles, 0),
          objects("open readers", "org.apache.lucene.index.StandardDirectoryReader"),
          objects("open segments", "org.apache.lucene.index.SegmentCoreReaders"),
          objects("index writers", "org.apache.lucene.index.IndexWriter"));

  private Soak() {}

  private static Holding objects(String name, String className) {
    return new Holding(name, census -> census.live(className).objects(), 0);
  }

  public static void main(String[] args) throws Exception {
    Arguments options = new Arguments(USAGE, args);
    Path folder = Files.createTempDirectory("gannet-soak");
    Duration rest = Duration.ofSeconds(options.number("--rest"));
    boolean level;
    try (Servers servers =
        new Servers(
            "gannet",
            options.text("--gannet"),
            folder,
            options.number("--port"),
            options.number("--nodes"))) {
      System.out.println("The nodes' data and logs are in " + folder + " until the soak passes.\n");
      servers.start();
      SoakWork work = new SoakWork(servers, options.number("--seed"));
      work.run(Duration.ofSeconds(options.number("--warm")));
      List<Census> before = atRest(servers, work, rest);
      long cpuBefore = servers.cpuNanos();
      Map<String, Long> done = work.run(Duration.ofSeconds(options.number("--seconds")));
      double cores = (servers.cpuNanos() - cpuBefore) / 1e9 / options.number("--seconds");
      System.out.printf("Done, on %.2f of a core: %s%n%n", cores, done);
      level = compare(before, atRest(servers, work, rest));
      work.checkEveryDocument();
      servers.close();
      servers.start();
      servers.awaitGreen();
      work.checkEveryDocument();
      System.out.println("\nEvery acknowledged write is there, before and after kill -9.");
    }
    if (level) {
      IOUtils.rm(folder);
    }
    System.exit(level ? 0 : 1);
  }

  private static List<Census> atRest(Servers servers, SoakWork work, Duration rest)
      throws IOException, InterruptedException {
    work.compact();
    Thread.sleep(rest);
    List<Census> counts = new ArrayList<>();
    for (int node = 0; node < servers.size(); node++) {
      counts.add(Census.of(servers, node));
    }
    return counts;
  }

  /** Sums over the nodes, since the balancer may have moved copies between them. */
  private static boolean compare(List<Census> before, List<Census> after) {
    System.out.println(
        "| all nodes together | before | after | may grow by | |\n|---|---|---|---|---|");
    boolean level = true;
    for (Holding holding : HOLDINGS) {
      double first = before.stream().mapToDouble(holding.amount).sum();
      double last = after.stream().mapToDouble(holding.amount).sum();
      double slack = holding.slack * before.size();
      boolean leaks = last > first + slack;
      level &= !leaks;
      System.out.printf(
          "| %s | %.0f | %.0f | %.0f | %s |%n",
          holding.name, first, last, slack, leaks ? "LEAK" : "level");
    }
    System.out.println("\nThe classes that grew most:");
    ToDoubleFunction<String> growth = name -> bytes(after, name) - bytes(before, name);
    after.stream()
        .flatMap(census -> census.classes().keySet().stream())
        .distinct()
        .sorted(Comparator.comparingDouble(growth).reversed())
        .limit(12)
        .forEach(
            name -> System.out.printf("%,12.0f bytes  %s%n", growth.applyAsDouble(name), name));
    return level;
  }

  private static double bytes(List<Census> counts, String className) {
    return counts.stream().mapToLong(census -> census.live(className).bytes()).sum();
  }
}
