package io.gannet.bench;

import java.io.IOException;
import java.util.function.UnaryOperator;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** One shard of events. The larger size repeats the smaller one's, under later ids and times. */
final class DocumentGrowth {
  private static final int PAGE = 1_000;
  private static final long MILLIS_BETWEEN_EVENTS = 10_000;
  private static final int HEAP_SAMPLES = 4;
  private static final Pattern CURSOR = Pattern.compile("\"(?:_scroll_id|pit_id)\":(\"[^\"]*\")");

  private final Growth.Costs costs;
  private final Servers node;
  private final int size;

  private DocumentGrowth(Growth.Costs costs, int size) {
    this.costs = costs;
    this.node = costs.node();
    this.size = size;
  }

  static void run(Growth.Costs costs, Corpus events, int distinct, int size)
      throws IOException, InterruptedException {
    new DocumentGrowth(costs, distinct).measure(events, distinct);
    new DocumentGrowth(costs, size).measure(events, distinct);
  }

  private void measure(Corpus events, int distinct) throws IOException, InterruptedException {
    node.ask(
        "PUT",
        "/events",
        "{\"settings\":{\"number_of_replicas\":0},\"mappings\":" + events.mappings() + "}");
    long loading = costs.cpuNanos(() -> load(events, Math.min(distinct, events.size())));
    costs.figures().put("load, with merges, CPU µs a document", loading / 1e3 / size);
    costs.figures().put("live heap after the load, MB", costs.census().heapMegabytes());

    scroll("scroll", "_doc");
    pointInTime("point in time", "_shard_doc");
    scroll("scroll by time", "@timestamp");
    pointInTime("point in time by time", "@timestamp");

    String lastDay =
        "\"query\":{\"range\":{\"@timestamp\":{\"gte\":%d}}}"
            .formatted(size * MILLIS_BETWEEN_EVENTS - 86_400_000);
    String stats =
        """
        "size":0,"aggs":{"states":{"terms":{"field":"origin.state"},
          "aggs":{"delay":{"stats":{"field":"delay"}}}}}\
        """;
    costs.search("match, top 10", "events", "{\"query\":{\"match\":{\"message\":\"san jose\"}}}");
    costs.search(
        "newest first, filtered",
        "events",
        "{\"query\":{\"term\":{\"origin.state\":\"TX\"}},\"sort\":{\"@timestamp\":\"desc\"}}");
    costs.search("terms with stats, last day", "events", "{" + lastDay + "," + stats + "}");
    costs.search("terms with stats, all", "events", "{" + stats + "}");
    costs.search(
        "date_histogram, filtered",
        "events",
        """
        {"size":0,"query":{"term":{"status":"late"}},
          "aggs":{"days":{"date_histogram":{"field":"@timestamp","calendar_interval":"day"}}}}\
        """);
    costs.figures().put("live heap after the searches, MB", costs.census().heapMegabytes());
    node.ask("DELETE", "/events", "");
  }

  private void load(Corpus events, int distinct) throws IOException, InterruptedException {
    try (Connection connection = new Connection(node.port(0))) {
      for (int first = 0; first < size; first += PAGE) {
        StringBuilder body = new StringBuilder();
        for (int line = first; line < Math.min(size, first + PAGE); line++) {
          body.append("{\"index\":{\"_id\":\"" + Corpus.id(line) + "\"}}\n")
              .append(
                  Growth.moved(events.lines().get(line % distinct), line * MILLIS_BETWEEN_EVENTS))
              .append('\n');
        }
        Growth.exchange(connection, Call.of("POST", "/events/_bulk", body.toString()));
      }
    }
    node.ask("POST", "/events/_refresh", "");
    node.ask("POST", "/events/_flush", "");
    node.awaitQuiet();
  }

  private void scroll(String name, String sort) throws IOException, InterruptedException {
    String last =
        export(
            name,
            "/events/_search?scroll=5m",
            "{\"size\":%d,\"sort\":\"%s\"}".formatted(PAGE, sort),
            "/_search/scroll?scroll=5m",
            page -> "{\"scroll_id\":" + cursor(page) + "}");
    node.ask("DELETE", "/_search/scroll", "{\"scroll_id\":" + cursor(last) + "}");
  }

  private void pointInTime(String name, String sort) throws IOException, InterruptedException {
    String start =
        "{\"size\":%d,\"track_total_hits\":false,\"sort\":\"%s\",\"pit\":{\"id\":"
            .formatted(PAGE, sort);
    String last =
        export(
            name,
            "/_search",
            start + node.ask("POST", "/events/_pit?keep_alive=10m", "").path("id") + "}}",
            "/_search",
            page -> {
              int values = page.lastIndexOf("\"sort\":[") + "\"sort\":".length();
              String after = page.substring(values, page.indexOf(']', values) + 1);
              return start + cursor(page) + "},\"search_after\":" + after + "}";
            });
    node.ask("DELETE", "/_pit", "{\"id\":" + cursor(last) + "}");
  }

  /** Reads every page, stopping at even steps to count the heap, and returns the last page. */
  private String export(
      String name, String firstPath, String firstBody, String path, UnaryOperator<String> nextBody)
      throws IOException, InterruptedException {
    node.ask("POST", "/_cache/clear", "");
    long nanos = 0;
    double heap = 0;
    long[] hits = {0};
    String[] page = {null};
    try (Connection connection = new Connection(node.port(0))) {
      for (int step = 1; step <= HEAP_SAMPLES; step++) {
        long until = (long) size * step / HEAP_SAMPLES;
        nanos +=
            costs.cpuNanos(
                () -> {
                  while (hits[0] < until) {
                    Growth.exchange(
                        connection,
                        page[0] == null
                            ? Call.of("POST", firstPath, firstBody)
                            : Call.of("POST", path, nextBody.apply(page[0])));
                    page[0] = connection.text(Integer.MAX_VALUE);
                    hits[0] += countHits(page[0]);
                  }
                });
        heap = Math.max(heap, costs.census().heapMegabytes());
      }
    }
    costs.figures().put(name + ", CPU µs a document", nanos / 1e3 / size);
    costs.figures().put(name + ", most live heap, MB", heap);
    return page[0];
  }

  private static int countHits(String page) throws IOException {
    int hits = 0;
    for (int at = 0; (at = page.indexOf("\"_source\"", at + 1)) > 0; ) {
      hits++;
    }
    if (hits == 0) {
      throw new IOException("an export ended early: " + page);
    }
    return hits;
  }

  private static String cursor(String page) {
    Matcher id = CURSOR.matcher(page);
    if (!id.find()) {
      throw new IllegalStateException("a page has no cursor");
    }
    return id.group(1);
  }
}
