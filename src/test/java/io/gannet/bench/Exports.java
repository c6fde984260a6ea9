package io.gannet.bench;

import static io.gannet.bench.Rows.json;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import java.util.HashSet;
import java.util.Set;

/** The rows that read a whole index again and again. Each request counts for a page. */
record Exports(Timing timing, Corpus corpus) {
  private static final int PAGE = 1_000;
  private static final String LAST_PAGE = "\"hits\":[]";

  void run() throws IOException, InterruptedException {
    String scroll = "scroll, " + corpus.name();
    if (timing.wants(Group.EXPORT + ": " + scroll)) {
      checkScroll(timing.engines().getFirst());
      timing.alternate(Group.EXPORT, scroll, 1, PAGE, _ -> scroll());
    }
    // These leave no core idle, so preparing a page early gains nothing.
    String two = "two scrolls at once, " + corpus.name();
    if (timing.wants(Group.EXPORT + ": " + two)) {
      timing.alternate(Group.EXPORT, two, 2, PAGE, _ -> scroll());
    }
    String pointInTime = "point in time, " + corpus.name();
    if (timing.wants(Group.EXPORT + ": " + pointInTime)) {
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
    String search =
        json(
            "{'size':%s,'track_total_hits':false,'sort':['_shard_doc'],'pit':{'id':%s,'keep_alive':'1m'}",
            PAGE, opened.path(servers.isGannet() ? "id" : "pit_id"));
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

  private void checkScroll(Servers gannet) throws IOException {
    Set<String> ids = new HashSet<>();
    long hits = 0;
    JsonNode page =
        gannet.ask(
            "POST",
            "/" + corpus.name() + "/_search?scroll=1m",
            json("{'size':%s,'sort':'_doc','_source':false}", PAGE));
    while (!page.at("/hits/hits").isEmpty()) {
      hits += page.at("/hits/hits").size();
      ids.addAll(page.findValuesAsText("_id"));
      page =
          gannet.ask(
              "POST",
              "/_search/scroll?scroll=5s",
              json("{'scroll_id':%s}", page.path("_scroll_id")));
    }
    if (hits != corpus.size() || ids.size() != hits) {
      throw new IOException(
          "the scroll of " + corpus.name() + " gave " + ids.size() + " ids in " + hits + " hits");
    }
  }
}
