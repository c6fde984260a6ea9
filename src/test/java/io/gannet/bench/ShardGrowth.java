package io.gannet.bench;

import java.io.IOException;
import java.time.Duration;

/** Daily indices of one shard and 100 events each, written in five bulks. */
final class ShardGrowth {
  private static final long DAY_MILLIS = Duration.ofDays(1).toMillis();
  private static final int BULKS = 5;
  private static final int EVENTS_PER_SHARD_AND_BULK = 20;
  private static final int IDLE_SECONDS = 20;

  /** A shard watches its timers for two minutes after a write. */
  private static final Duration REST = Duration.ofSeconds(122);

  private ShardGrowth() {}

  static void run(Growth.Costs costs, Corpus events, int warmUpShards, int shards)
      throws IOException, InterruptedException {
    Servers node = costs.node();
    node.ask(
        "PUT",
        "/_cluster/settings",
        "{\"persistent\":{\"cluster.max_shards_per_node\":" + shards + "}}");
    fillAndSearch(costs, events, warmUpShards);
    for (int day = 0; day < warmUpShards; day++) {
      node.ask("DELETE", "/day-" + day, "");
    }
    fillAndSearch(costs, events, shards);
    node.ask("POST", "/_flush", "");
    Thread.sleep(REST);
    long idle = costs.cpuNanos(() -> Thread.sleep(Duration.ofSeconds(IDLE_SECONDS)));
    costs.figures().put("idle, CPU ms a second", idle / 1e6 / IDLE_SECONDS);
    Census census = costs.census();
    costs.figures().put("live heap at rest, MB", census.heapMegabytes());
    costs.figures().put("threads", (double) census.threads());
    costs.figures().put("open files", (double) census.files());
    costs.figures().put("mapped files", (double) census.mappedFiles());

    node.close();
    node.start();
    costs.figures().put("restart to first search, CPU s with compilers", node.cpuNanos() / 1e9);
    long found = node.ask("GET", "/_count", "").path("count").asLong();
    if (found != (long) shards * BULKS * EVENTS_PER_SHARD_AND_BULK) {
      throw new IOException("after the restart there are " + found + " documents");
    }
  }

  private static void fillAndSearch(Growth.Costs costs, Corpus events, int shards)
      throws IOException, InterruptedException {
    Servers node = costs.node();
    String definition =
        "{\"settings\":{\"number_of_replicas\":0},\"mappings\":" + events.mappings() + "}";
    long creating =
        costs.cpuNanos(
            () -> {
              for (int day = 0; day < shards; day++) {
                node.ask("PUT", "/day-" + day, definition);
              }
            });
    costs.figures().put("create an index, CPU ms", creating / 1e6 / shards);
    long loading =
        costs.cpuNanos(
            () -> {
              for (int bulk = 0; bulk < BULKS; bulk++) {
                node.ask("POST", "/_bulk?refresh", acrossAll(events, shards, bulk));
              }
            });
    costs
        .figures()
        .put("bulk to every shard, and refresh, CPU ms a shard", loading / 1e6 / shards / BULKS);
    node.awaitQuiet();
    costs.figures().put("live heap after the bulks, MB", costs.census().heapMegabytes());
    String terms = "\"aggs\":{\"states\":{\"terms\":{\"field\":\"origin.state\"}}}";
    costs.search(
        "search of the last day",
        "day-*",
        "{\"query\":{\"range\":{\"@timestamp\":{\"gte\":%d}}},%s}"
            .formatted((shards - 1) * DAY_MILLIS, terms));
    costs.search("search of one index by name", "day-0", "{" + terms + "}");
    costs.search(
        "search of all",
        "day-*",
        "{\"query\":{\"match\":{\"message\":\"chicago\"}}," + terms + "}");
  }

  private static String acrossAll(Corpus events, int shards, int bulk) {
    StringBuilder body = new StringBuilder();
    for (int i = 0; i < shards * EVENTS_PER_SHARD_AND_BULK; i++) {
      int day = i % shards;
      int line = bulk * shards * EVENTS_PER_SHARD_AND_BULK + i;
      body.append("{\"index\":{\"_index\":\"day-" + day + "\"}}\n")
          .append(Growth.moved(events.lines().get(line % events.size()), day * DAY_MILLIS + line))
          .append('\n');
    }
    return body.toString();
  }
}
