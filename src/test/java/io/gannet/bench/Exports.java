package io.gannet.bench;

import static io.gannet.bench.Rows.json;

import com.fasterxml.jackson.databind.JsonNode;
import io.gannet.common.Json;
import java.io.IOException;
import java.util.HashMap;
import java.util.Map;

/** The rows that read a whole index again and again. Each request counts for a page. */
record Exports(Timing timing, Corpus corpus) {
  private static final int PAGE = 1_000;
  private static final String LAST_PAGE = "\"hits\":[]";

  void run() throws IOException, InterruptedException {
    String scroll = "scroll, " + corpus.name();
    if (timing.wants(Group.EXPORT + ": " + scroll)) {
      check(scroll());
      timing.alternate(Group.EXPORT, scroll, 1, PAGE, _ -> scroll());
    }
    // These leave no core idle, so preparing a page early gains nothing.
    String two = "two scrolls at once, " + corpus.name();
    if (timing.wants(Group.EXPORT + ": " + two)) {
      timing.alternate(Group.EXPORT, two, 2, PAGE, _ -> scroll());
    }
    String pointInTime = "point in time, " + corpus.name();
    if (timing.wants(Group.EXPORT + ": " + pointInTime)) {
      check(pointInTime(timing.engines().getFirst()));
      timing.alternate(Group.EXPORT, pointInTime, 1, PAGE, this::pointInTime);
    }
  }

  private Load.Script scroll() {
    Call first =
        Call.of(
            "POST",
            "/" + corpus.name() + "/_search?scroll=1m",
            json("{'size':%s,'sort':['_doc']}", PAGE));
    return (answered, overdue) -> {
      String start = answered == null ? "" : answered.text(2_000);
      int id = start.indexOf("\"_scroll_id\":");
      if (id < 0) {
        return overdue ? null : first;
      }
      String member = start.substring(id + 2, start.indexOf('"', start.indexOf(":\"", id) + 2) + 1);
      return overdue || start.contains(LAST_PAGE)
          ? Call.of("DELETE", "/_search/scroll", "{\"" + member + "}")
          : Call.of("POST", "/_search/scroll", "{\"scroll\":\"1m\",\"" + member + "}");
    };
  }

  private Load.Script pointInTime(Servers servers) throws IOException {
    String path = servers.isGannet() ? "/_pit" : "/_search/point_in_time";
    JsonNode opened = servers.ask("POST", "/" + corpus.name() + path + "?keep_alive=1m", "");
    // The peer seeks only under _doc, which is as good as _shard_doc in a single shard.
    String order = servers.isGannet() || servers.size() > 1 ? "_shard_doc" : "_doc";
    String search =
        json(
            "{'size':%s,'track_total_hits':false,'sort':['%s'],'pit':{'id':%s,'keep_alive':'1m'}",
            PAGE, order, opened.path(servers.isGannet() ? "id" : "pit_id"));
    return (answered, overdue) -> {
      if (overdue) {
        return null;
      }
      String end = answered == null ? LAST_PAGE : answered.lastText(100);
      if (end.contains(LAST_PAGE)) {
        return Call.of("POST", "/_search", search + "}");
      }
      int sort = end.lastIndexOf('[');
      return Call.of(
          "POST",
          "/_search",
          search + ",\"search_after\":" + end.substring(sort, end.indexOf(']', sort) + 1) + "}");
    };
  }

  /** Walks Gannet's index once with the timed requests: each document must come once, whole. */
  private void check(Load.Script script) throws IOException {
    Map<String, Integer> sources = new HashMap<>();
    long hits = 0;
    try (Connection connection = new Connection(timing.engines().getFirst().port(0))) {
      JsonNode page = connection.ask(script.next(null, false)).at("/hits/hits");
      for (;
          !page.isEmpty();
          page = connection.ask(script.next(connection, false)).at("/hits/hits")) {
        hits += page.size();
        page.forEach(hit -> sources.put(hit.path("_id").asText(), hit.path("_source").hashCode()));
      }
    }
    for (int line = 0; line < corpus.size(); line++) {
      Integer expected = Json.parse(corpus.lines().get(line)).hashCode();
      if (hits != corpus.size() || !expected.equals(sources.get(Corpus.id(line)))) {
        throw new IOException(
            "an export of " + corpus.name() + " gave " + hits + " hits, and not line " + line);
      }
    }
  }
}
