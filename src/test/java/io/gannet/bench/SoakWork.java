package io.gannet.bench;

import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import java.util.concurrent.CompletionService;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorCompletionService;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.stream.IntStream;

/** The soak's requests, and a model of what was acknowledged. Any surprise throws. */
final class SoakWork {
  private static final int IDS = 5_000;
  private static final long FIRST_MILLIS = 1_700_000_000_000L;
  private static final String MAPPINGS =
      """
      "mappings":{"properties":{"n":{"type":"long"},"at":{"type":"date"},
        "tag":{"type":"keyword"},"text":{"type":"text"}}}\
      """;

  /** Runs for many seconds unless it is stopped. */
  private static final String ENDLESS =
      """
      {"query":{"script":{"script":"double x = doc['n'].value; \
      for (int i = 0; i < 200000; i++) { x = Math.sin(x + i) } return x > 2"}}}
      """;

  private final Servers servers;
  private final Random random;
  private final int replicas;

  /** The {@code n} of every document by id. Its lock is held while a write is unanswered. */
  private final Map<String, Long> model = new HashMap<>();

  private long lastValue;
  private int lastIndex;

  private interface Step {
    void run() throws IOException, InterruptedException;
  }

  /** One client, which repeats its step at a fixed rate. */
  private record Client(String name, int everyMillis, Step step) {}

  SoakWork(Servers servers, long seed) throws IOException, InterruptedException {
    this.servers = servers;
    random = new Random(seed);
    replicas = servers.size() > 1 ? 1 : 0;
    create("soak", 3);
    servers.awaitGreen();
    bulk(2 * IDS);
  }

  /** Returns how often each step ran. */
  Map<String, Long> run(Duration length) throws InterruptedException, ExecutionException {
    List<Client> clients =
        List.of(
            new Client("bulks of 50", 500, () -> bulk(50)),
            new Client("single writes", 250, this::writeOne),
            new Client("gets", 250, this::get),
            new Client("searches", 200, this::search),
            new Client("aggregations", 500, () -> ask("POST", "/soak/_search", aggregations())),
            new Client("scrolls", 5_000, this::scroll),
            new Client("points in time", 5_000, this::pointInTime),
            new Client("abandoned cursors", 3_000, this::abandonCursors),
            new Client("async searches", 3_000, this::searchAsync),
            new Client("cancellations", 5_000, this::cancel),
            new Client("disconnects", 2_000, this::disconnect),
            new Client("indices created and deleted", 5_000, this::passingIndex));
    ExecutorService threads = Executors.newCachedThreadPool(Thread.ofPlatform().daemon().factory());
    CompletionService<Map.Entry<String, Long>> ended = new ExecutorCompletionService<>(threads);
    long end = System.nanoTime() + length.toNanos();
    for (Client client : clients) {
      var _ = ended.submit(() -> Map.entry(client.name, repeat(client, end)));
    }
    Map<String, Long> counts = new TreeMap<>();
    while (counts.size() < clients.size()) {
      Map.Entry<String, Long> count = ended.take().get();
      counts.put(count.getKey(), count.getValue());
    }
    threads.shutdown();
    return counts;
  }

  private static long repeat(Client client, long end) throws IOException, InterruptedException {
    long count = 0;
    for (long start; (start = System.nanoTime()) < end; count++) {
      client.step.run();
      Thread.sleep(Duration.ofMillis(client.everyMillis).minusNanos(System.nanoTime() - start));
    }
    return count;
  }

  /** Leaves one segment in each shard, so that two counts are of the same shape. */
  void compact() throws IOException {
    ask("POST", "/soak/_forcemerge?max_num_segments=1", "");
    ask("POST", "/soak/_refresh", "");
    ask("POST", "/soak/_flush", "");
  }

  /** Reads every id from the primaries, and searches the copies of each node. */
  void checkEveryDocument() throws IOException {
    String ids = IntStream.range(0, IDS).mapToObj(id -> "\"" + id + "\"").collect(joining(","));
    Map<String, Long> got = new HashMap<>();
    for (JsonNode each : ask("POST", "/soak/_mget", "{\"ids\":[" + ids + "]}").path("docs")) {
      if (each.path("found").asBoolean()) {
        note(got, each);
      }
    }
    expect(model, got, "mget");
    ask("POST", "/soak/_refresh", "");
    for (int node = 0; node < servers.size(); node++) {
      Map<String, Long> found = new HashMap<>();
      notePage(
          found, servers.ask(node, Call.of("GET", "/soak/_search?preference=_local&size=" + IDS)));
      expect(model, found, "a search on node " + node);
    }
  }

  private void create(String index, int shards) throws IOException {
    ask(
        "PUT",
        "/" + index,
        "{\"settings\":{\"number_of_shards\":%d,\"number_of_replicas\":%d},%s}"
            .formatted(shards, replicas, MAPPINGS));
  }

  private String document(long n) {
    return "{\"n\":%d,\"at\":%d,\"tag\":\"t%d\",\"text\":\"%s\"}"
        .formatted(n, FIRST_MILLIS + random.nextInt(2_000_000_000), random.nextInt(200), words(12));
  }

  private String words(int count) {
    return random.ints(count, 0, 500).mapToObj(word -> "w" + word).collect(joining(" "));
  }

  private String anyId() {
    return String.valueOf(random.nextInt(IDS));
  }

  private void bulk(int size) throws IOException {
    synchronized (model) {
      StringBuilder body = new StringBuilder();
      for (int i = 0; i < size; i++) {
        String id = anyId();
        String target = "\":{\"_id\":\"" + id + "\"}}\n";
        switch (model.containsKey(id) ? random.nextInt(4) : 0) {
          case 0 -> {
            model.put(id, ++lastValue);
            body.append("{\"index" + target + document(lastValue) + "\n");
          }
          case 1 -> {
            model.put(id, ++lastValue);
            body.append("{\"update" + target + "{\"doc\":{\"n\":" + lastValue + "}}\n");
          }
          case 2 -> {
            model.merge(id, 1L, Long::sum);
            body.append("{\"update" + target + "{\"script\":\"ctx._source.n += 1\"}\n");
          }
          default -> {
            model.remove(id);
            body.append("{\"delete" + target);
          }
        }
      }
      ask("POST", "/soak/_bulk", body.toString());
    }
  }

  private void writeOne() throws IOException {
    synchronized (model) {
      String id = anyId();
      if (random.nextInt(4) == 0 && model.remove(id) != null) {
        ask("DELETE", "/soak/_doc/" + id, "");
      } else {
        model.put(id, ++lastValue);
        ask("PUT", "/soak/_doc/" + id, document(lastValue));
      }
    }
  }

  private void get() throws IOException {
    synchronized (model) {
      String id = anyId();
      JsonNode got = ask("POST", "/soak/_mget", "{\"ids\":[\"" + id + "\"]}");
      if (got.at("/docs/0/_source/n").asLong(-1) != model.getOrDefault(id, -1L)) {
        throw new IOException("[" + id + "] should have " + model.get(id) + ": " + got);
      }
    }
  }

  private void search() throws IOException {
    ask(
        "POST",
        "/soak/_search" + (random.nextInt(5) == 0 ? "?search_type=dfs_query_then_fetch" : ""),
        """
        {"query":{"bool":{"must":{"match":{"text":"%s"}},"filter":{"prefix":{"tag":"t%d"}}}},
          "sort":"%s","highlight":{"fields":{"text":{}}}}\
        """
            .formatted(words(3), random.nextInt(10), random.nextBoolean() ? "_score" : "at"));
  }

  private String aggregations() {
    return """
    {"size":0,"query":{"range":{"n":{"gte":%d}}},"aggs":{
      "tags":{"terms":{"field":"tag"},"aggs":{"n":{"percentiles":{"field":"n"}}}},
      "days":{"date_histogram":{"field":"at","calendar_interval":"day"},
        "aggs":{"tags":{"cardinality":{"field":"tag"}}}}}}\
    """
        .formatted(random.nextInt(IDS));
  }

  /** An export must show the documents as they were at its start, while writes go on. */
  private void scroll() throws IOException, InterruptedException {
    Map<String, Long> expected;
    JsonNode page;
    synchronized (model) {
      expected = refreshed();
      page = ask("POST", "/soak/_search?scroll=1m&size=1000&_source=n", "");
    }
    Map<String, Long> found = new HashMap<>();
    while (notePage(found, page)) {
      Thread.sleep(300);
      page = ask("POST", "/_search/scroll?scroll=1m", scrollId(page));
    }
    ask("DELETE", "/_search/scroll", scrollId(page));
    expect(expected, found, "a scroll");
  }

  private static String scrollId(JsonNode page) {
    return "{\"scroll_id\":" + page.path("_scroll_id") + "}";
  }

  private void pointInTime() throws IOException, InterruptedException {
    Map<String, Long> expected;
    JsonNode id;
    synchronized (model) {
      expected = refreshed();
      id = ask("POST", "/soak/_pit?keep_alive=1m", "").path("id");
    }
    Map<String, Long> found = new HashMap<>();
    for (String after = ""; ; Thread.sleep(300)) {
      JsonNode page =
          ask(
              "POST",
              "/_search",
              "{\"size\":1000,\"_source\":\"n\",\"sort\":\"at\",\"pit\":{\"id\":%s}%s}"
                  .formatted(id, after));
      id = page.path("pit_id");
      if (!notePage(found, page)) {
        break;
      }
      JsonNode hits = page.at("/hits/hits");
      after = ",\"search_after\":" + hits.path(hits.size() - 1).path("sort");
    }
    ask("DELETE", "/_pit", "{\"id\":" + id + "}");
    expect(expected, found, "a point in time");
  }

  private Map<String, Long> refreshed() throws IOException {
    ask("POST", "/soak/_refresh", "");
    return new HashMap<>(model);
  }

  private void abandonCursors() throws IOException {
    ask("POST", "/soak/_search?scroll=5s&sort=at", "");
    ask("POST", "/soak/_pit?keep_alive=5s", "");
  }

  /** Either reads a result and deletes it, or deletes a search that is still running. */
  private void searchAsync() throws IOException {
    boolean ends = random.nextInt(3) > 0;
    String path =
        "/_async_search/"
            + ask(
                    "POST",
                    "/soak/_async_search?keep_on_completion&wait_for_completion_timeout=0s",
                    ends ? aggregations() : ENDLESS)
                .path("id")
                .asText();
    if (ends) {
      JsonNode result = ask("GET", path + "?wait_for_completion_timeout=1m", "");
      if (result.path("is_partial").asBoolean(true)) {
        throw new IOException("an async search did not end whole: " + result);
      }
    }
    ask("DELETE", path, "");
  }

  /** Only this step sends an {@code _msearch}, so it cancels nobody else's work. */
  private void cancel() throws IOException {
    try (Connection connection = new Connection(anyPort())) {
      connection.begin(Call.of("POST", "/soak/_msearch", "{}\n" + ENDLESS));
      connection.write();
      long end = System.nanoTime() + Duration.ofMinutes(1).toNanos();
      while (ask("POST", "/_tasks/_cancel?actions=*/msearch", "").path("nodes").isEmpty()) {
        if (System.nanoTime() > end) {
          throw new IOException("the search to be cancelled was never listed");
        }
      }
      ByteBuffer answer = ByteBuffer.allocate(1 << 12);
      if (connection.channel.read(answer) < 0) {
        throw new IOException("a cancelled search got no answer");
      }
    }
  }

  /** Goes away during a search, an upload or a large answer. */
  private void disconnect() throws IOException, InterruptedException {
    int kind = random.nextInt(3);
    byte[] request =
        switch (kind) {
          case 0 -> Call.of("POST", "/soak/_search", ENDLESS).bytes();
          case 1 -> Call.of("POST", "/soak/_bulk", "{\"index\":{}}\n{}\n".repeat(9_000)).bytes();
          default -> Call.of("GET", "/soak/_search?size=" + IDS).bytes();
        };
    try (Connection connection = new Connection(anyPort())) {
      connection.channel.write(ByteBuffer.wrap(request, 0, request.length / (kind == 1 ? 2 : 1)));
      Thread.sleep(random.nextInt(20));
    }
  }

  /** The index goes while a cursor is open on it and its last writes are not yet refreshed. */
  private void passingIndex() throws IOException {
    String index = "passing-" + ++lastIndex;
    create(index, 1);
    List<String> lines = new ArrayList<>();
    for (int n = 0; n < 20; n++) {
      lines.add("{\"index\":{}}\n" + document(n));
    }
    ask("POST", "/" + index + "/_bulk?refresh", String.join("\n", lines));
    JsonNode page = ask("POST", "/" + index + "/_search?scroll=5s&size=5", "");
    if (page.at("/hits/total/value").asInt() != lines.size()) {
      throw new IOException("[" + index + "] lost documents: " + page);
    }
    ask("POST", "/" + index + "/_doc", "{\"field" + lastIndex + "\":1}");
    ask("DELETE", "/" + index, "");
  }

  /** False for the empty page that ends an export. */
  private static boolean notePage(Map<String, Long> found, JsonNode page) throws IOException {
    for (JsonNode hit : page.at("/hits/hits")) {
      note(found, hit);
    }
    return !page.at("/hits/hits").isEmpty();
  }

  private static void note(Map<String, Long> found, JsonNode hit) throws IOException {
    if (found.put(hit.path("_id").asText(), hit.at("/_source/n").asLong()) != null) {
      throw new IOException("a document came twice: " + hit);
    }
  }

  private static void expect(Map<String, Long> expected, Map<String, Long> found, String what)
      throws IOException {
    if (!found.equals(expected)) {
      throw new IOException(
          "%s gave %d documents for %d, and not these: %s"
              .formatted(
                  what,
                  found.size(),
                  expected.size(),
                  expected.entrySet().stream()
                      .filter(each -> !each.getValue().equals(found.get(each.getKey())))
                      .limit(10)
                      .toList()));
    }
  }

  private int anyPort() {
    return servers.port(random.nextInt(servers.size()));
  }

  private JsonNode ask(String method, String path, String body) throws IOException {
    return servers.ask(random.nextInt(servers.size()), Call.of(method, path, body));
  }
}
