package io.gannet.bench;

import io.gannet.common.Json;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;

/** The rows for keeping indices up: reindex, update by query and index creation. */
record Upkeep(Timing timing, Corpus corpus, Indices indices) {
  private static final int DOCUMENTS = 30_000;
  private static final int INDICES = 10;
  private static final int TURNS = 3;
  private static final Group GROUP = Group.UPKEEP;

  private interface Step {
    void run() throws IOException, InterruptedException;
  }

  void run() throws IOException, InterruptedException {
    boolean copies = timing.wants(GROUP + ": reindex");
    boolean updates = timing.wants(GROUP + ": update by query");
    if (copies || updates) {
      indices.create("upkeep-old", corpus);
      timing.bulks("upkeep-old", corpus.bulks("upkeep-old", DOCUMENTS, true));
      if (copies) {
        reindex();
      }
      if (updates) {
        updateByQuery();
      }
      indices.delete("upkeep-old");
    }
    if (timing.wants(GROUP + ": create an index")) {
      createIndices();
    }
  }

  private void reindex() throws IOException, InterruptedException {
    String body = "{\"source\":{\"index\":\"upkeep-old\"},\"dest\":{\"index\":\"upkeep-new\"}}";
    time(
        "reindex",
        DOCUMENTS,
        () -> indices.create("upkeep-new", corpus),
        List.of(Call.of("POST", "/_reindex?refresh=true", body)),
        () -> {
          indices.requireCount("upkeep-new", DOCUMENTS);
          indices.delete("upkeep-new");
        });
  }

  private void updateByQuery() throws IOException, InterruptedException {
    String body = "{\"script\":\"ctx._source.passes = (ctx._source.passes ?: 0) + 1\"}";
    for (Servers servers : timing.engines()) {
      servers.ask(
          "PUT", "/upkeep-old/_mapping", "{\"properties\":{\"passes\":{\"type\":\"long\"}}}");
    }
    time(
        "update by query",
        DOCUMENTS,
        () -> {},
        List.of(Call.of("POST", "/upkeep-old/_update_by_query?refresh=true", body)),
        () -> {});
    indices.requireCount("upkeep-old", Map.of("term", Map.of("passes", 1 + TURNS)), DOCUMENTS);
  }

  /** Each answer comes once the index's primary can take writes. */
  private void createIndices() throws IOException, InterruptedException {
    int replicas = timing.engines().getFirst().size() > 1 ? 1 : 0;
    String body =
        Json.text(
            Map.of(
                "settings", Map.of("number_of_replicas", replicas), "mappings", corpus.mappings()));
    List<String> names = IntStream.range(0, INDICES).mapToObj(n -> "upkeep-" + n).toList();
    time(
        "create an index",
        1,
        () -> {},
        names.stream().map(name -> Call.of("PUT", "/" + name, body)).toList(),
        () -> indices.delete(String.join(",", names)));
  }

  /** One turn to warm up, then the engines take timed turns at the calls. */
  private void time(String name, int operations, Step before, List<Call> calls, Step after)
      throws IOException, InterruptedException {
    List<Servers> engines = timing.engines();
    List<Load.Sample> samples = timing.newSamples();
    for (int turn = 0; turn <= TURNS; turn++) {
      before.run();
      for (int engine = 0; engine < engines.size(); engine++) {
        Load.Sample sample = turn == 0 ? new Load.Sample() : samples.get(engine);
        Timing.once(engines.get(engine), 1, calls, sample);
        engines.get(engine).awaitQuiet();
      }
      after.run();
    }
    timing.report().rate(GROUP, name, samples, sample -> (double) sample.requests * operations);
  }
}
