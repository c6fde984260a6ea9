package io.gannet.bench;

import java.io.IOException;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * How a row is timed: each engine is warmed, then they take turns on an otherwise quiet machine.
 */
record Timing(
    List<Servers> engines,
    Report report,
    Pattern wanted,
    double seconds,
    int longestWarmSeconds,
    long seed) {
  static final int TURNS = 3;
  private static final int CONNECTIONS = 6;
  private static final int BULK_CONNECTIONS = 3;
  private static final int DISTINCT_REQUESTS = 4_000;
  private static final int DISTINCT_WRITES = 40_000;

  /** An engine is warm once its compilers use less than this much of a core. */
  private static final double QUIET_COMPILER_SHARE = 0.1;

  boolean wants(Object row) {
    return wanted.matcher(row.toString()).find();
  }

  /** What a row sends to one engine. */
  interface Scripts {
    Load.Script of(Servers servers) throws IOException;
  }

  /** Work that warms an engine. */
  interface Exercise {
    void run() throws IOException, InterruptedException;
  }

  /** The same, with turns at least this long. */
  Timing lasting(double least) {
    return new Timing(engines, report, wanted, Math.max(seconds, least), longestWarmSeconds, seed);
  }

  Timing only(Servers servers) {
    return new Timing(List.of(servers), report, wanted, seconds, longestWarmSeconds, seed);
  }

  void requests(Row row) throws IOException, InterruptedException {
    List<Call> calls =
        row.calls(
            row.group() == Group.WRITE ? DISTINCT_WRITES / row.operations() : DISTINCT_REQUESTS,
            seed);
    alternate(
        row.group(),
        row.name(),
        CONNECTIONS,
        row.operations(),
        _ -> {
          Iterator<Call> endless =
              Stream.iterate(0, at -> (at + 1) % calls.size()).map(calls::get).iterator();
          return (_, overdue) -> overdue ? null : endless.next();
        });
  }

  List<Load.Sample> newSamples() {
    return engines.stream().map(_ -> new Load.Sample()).toList();
  }

  List<Load.Sample> bulks(String index, List<Call> calls) throws IOException, InterruptedException {
    List<Load.Sample> samples = newSamples();
    bulks(index, calls, samples);
    return samples;
  }

  /** Sends each engine the bulks, and times them until the documents can be searched. */
  void bulks(String index, List<Call> calls, List<Load.Sample> samples)
      throws IOException, InterruptedException {
    for (int engine = 0; engine < engines.size(); engine++) {
      Servers servers = engines.get(engine);
      Load.Sample sample = samples.get(engine);
      once(servers, BULK_CONNECTIONS, calls, sample);
      Load.Sample refresh = new Load.Sample();
      once(servers, 1, List.of(Call.of("POST", "/" + index + "/_refresh")), refresh);
      sample.nanos += refresh.nanos;
      // Merges that outlast the turn still count as CPU.
      long before = servers.cpuNanos();
      servers.awaitQuiet();
      sample.cpuNanos += refresh.cpuNanos + servers.cpuNanos() - before;
    }
  }

  static void once(Servers servers, int connections, List<Call> calls, Load.Sample sample)
      throws IOException {
    Iterator<Call> rest = calls.iterator();
    Load.run(servers, connections, 0, (_, _) -> rest.hasNext() ? rest.next() : null, sample);
  }

  void alternate(Group group, String name, int connections, int operations, Scripts source)
      throws IOException, InterruptedException {
    List<Load.Script> scripts = new ArrayList<>();
    for (Servers servers : engines) {
      Load.Script script = source.of(servers);
      scripts.add(script);
      // Few connections leave the compilers a core, so that they finish sooner.
      warm(
          servers,
          1,
          () ->
              Load.run(
                  servers, Math.min(connections, servers.size()), 0.5, script, new Load.Sample()));
      Load.run(servers, connections, seconds / 2, script, new Load.Sample());
      servers.awaitQuiet();
    }
    List<Load.Sample> samples = newSamples();
    for (int turn = 0; turn < TURNS; turn++) {
      for (int engine = 0; engine < engines.size(); engine++) {
        Load.run(
            engines.get(engine), connections, seconds, scripts.get(engine), samples.get(engine));
        engines.get(engine).awaitQuiet();
      }
    }
    report.rate(group, name, samples, sample -> (double) sample.requests * operations);
  }

  /** Repeats the exercise until the compilers are quiet, or for so many times the usual limit. */
  void warm(Servers servers, int patience, Exercise exercise)
      throws IOException, InterruptedException {
    long end = System.nanoTime() + (long) (patience * longestWarmSeconds * 1e9);
    double compilingShare;
    do {
      long start = System.nanoTime();
      long before = servers.compilerNanos();
      exercise.run();
      compilingShare = (double) (servers.compilerNanos() - before) / (System.nanoTime() - start);
    } while (compilingShare >= QUIET_COMPILER_SHARE && System.nanoTime() < end);
  }
}
