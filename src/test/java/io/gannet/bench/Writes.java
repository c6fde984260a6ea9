package io.gannet.bench;

import java.io.IOException;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.IntStream;

/** The rows that write: bulks, the load command, single writes and updates. */
record Writes(Timing timing, Indices indices) {
  /** Enough to make both engines merge. */
  private static final int WARMING_DOCUMENTS = 500_000;

  private static final int GENERATED_DOCUMENTS = 300_000;
  private static final int REWRITTEN_DOCUMENTS = 100_000;
  private static final int CHECKED_IDS = 50_000;

  /** A smaller load is too brief to time in parts, so each turn repeats it. */
  private static final int LARGE_LOAD = 500_000;

  /** Turns this long hold a few refreshes. */
  private static final double REFRESHING_SECONDS = 2;

  /** Leaves each corpus in an index of its name. */
  void load(List<Corpus> corpora) throws IOException, InterruptedException {
    for (Servers servers : timing.engines()) {
      warm(servers, corpora);
    }
    for (Corpus corpus : corpora) {
      bulk(corpus.name(), corpus, corpus.size(), true);
    }
  }

  /** Nodes that share a machine each compile the same code, so a cluster is given longer. */
  private void warm(Servers servers, List<Corpus> corpora)
      throws IOException, InterruptedException {
    Indices own = new Indices(List.of(servers));
    List<List<Call>> loads =
        corpora.stream()
            .map(
                corpus -> corpus.bulks("warming", Math.min(corpus.size(), WARMING_DOCUMENTS), true))
            .toList();
    timing.warm(
        servers,
        6 * servers.size(),
        () -> {
          for (int each = 0; each < corpora.size(); each++) {
            own.create("warming", corpora.get(each));
            timing.only(servers).bulks("warming", loads.get(each));
            own.delete("warming");
          }
        });
  }

  void withGeneratedIds(Corpus corpus) throws IOException, InterruptedException {
    if (timing.wants(group(corpus) + ": " + name(corpus, false))) {
      bulk("generated", corpus, Math.min(corpus.size(), GENERATED_DOCUMENTS), false);
      indices.delete("generated");
    }
  }

  void rewrite(Rows rows, Corpus events) throws IOException, InterruptedException {
    List<Row> wanted = rows.writes(REWRITTEN_DOCUMENTS).stream().filter(timing::wants).toList();
    Row mixed = rows.searchWhileWriting(REWRITTEN_DOCUMENTS);
    if (wanted.isEmpty() && !timing.wants(mixed)) {
      return;
    }
    indices.create("written", events);
    timing.bulks("written", events.bulks("written", REWRITTEN_DOCUMENTS, true));
    if (timing.wants(mixed)) {
      timing.lasting(REFRESHING_SECONDS).requests(mixed);
    }
    for (Row row : wanted) {
      timing.lasting(1).requests(row);
    }
    indices.refresh("written");
    List<String> firstIds = IntStream.range(0, CHECKED_IDS).mapToObj(Corpus::id).toList();
    indices.requireCount("written", Map.of("ids", Map.of("values", firstIds)), firstIds.size());
    indices.delete("written");
  }

  private void bulk(String index, Corpus corpus, int count, boolean givenIds)
      throws IOException, InterruptedException {
    List<Call> calls = corpus.bulks(index, count, givenIds);
    List<Load.Sample> samples = timing.newSamples();
    int parts = count < LARGE_LOAD ? 1 : Timing.TURNS;
    for (int turn = 0; turn < Timing.TURNS; turn++) {
      int part = turn % parts;
      if (part == 0) {
        if (turn > 0) {
          indices.delete(index);
        }
        indices.create(index, corpus);
      }
      timing.bulks(
          index,
          calls.subList(calls.size() * part / parts, calls.size() * (part + 1) / parts),
          samples);
    }
    timing
        .report()
        .rate(
            group(corpus),
            name(corpus, givenIds),
            samples,
            _ -> (double) count * Timing.TURNS / parts);
    indices.requireCount(index, count);
  }

  /** The command, its own start included, against this benchmark's bulks of the same documents. */
  void loadCommand(Corpus corpus) throws IOException, InterruptedException {
    if (!timing.wants("command line: load")) {
      return;
    }
    Servers gannet = timing.engines().getFirst();
    Indices own = new Indices(List.of(gannet));
    List<Call> calls = corpus.bulks("loaded", corpus.size(), false);
    long bulkNanos = 0;
    long commandNanos = 0;
    for (int turn = 0; turn < Timing.TURNS; turn++) {
      own.create("loaded", corpus);
      bulkNanos += timing.only(gannet).bulks("loaded", calls).getFirst().nanos;
      own.delete("loaded");
      own.create("loaded", corpus);
      long start = System.nanoTime();
      gannet.command("load", "--index", "loaded", corpus.file().toString());
      commandNanos += System.nanoTime() - start;
      own.requireCount("loaded", corpus.size());
      own.delete("loaded");
      gannet.awaitQuiet();
    }
    System.out.printf(
        Locale.ROOT,
        "| command line | load, %s | %,.0f per s | %.2f of bulk's rate (goal: 0.8) | | | |%n",
        corpus.name(),
        1e9 * corpus.size() * Timing.TURNS / commandNanos,
        (double) bulkNanos / commandNanos);
  }

  private Group group(Corpus corpus) {
    if (timing.engines().getFirst().size() > 1) {
      return Group.REPLICATED_BULK;
    }
    return corpus.name().equals("text") ? Group.TEXT_BULK : Group.STRUCTURED_BULK;
  }

  private static String name(Corpus corpus, boolean givenIds) {
    return corpus.name() + (givenIds ? ", given ids" : ", generated ids");
  }
}
