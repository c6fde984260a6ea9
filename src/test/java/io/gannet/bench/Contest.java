package io.gannet.bench;

import com.fasterxml.jackson.databind.JsonNode;
import io.gannet.common.Json;
import java.io.IOException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * The course of the benchmark for one cluster size: start, load, check, read, write, kill, check.
 */
final class Contest {
  private static final int CHECKED_REQUESTS = 30;
  private static final int LOGGED_DOCUMENTS = 5_000;
  private static final int DAILY_SAMPLE = 5;

  private final Timing timing;
  private final List<Servers> engines;
  private final Servers gannet;
  private final Corpus text;
  private final Corpus events;
  private final Corpus packages;
  private final Corpus places;
  private final Indices indices;
  private final Map<Call, JsonNode> peersAnswers = new LinkedHashMap<>();
  private int differences;

  private interface Measure {
    double of(Servers servers) throws IOException, InterruptedException;
  }

  Contest(Timing timing, Corpus text, Corpus events, Corpus packages, Corpus places) {
    this.timing = timing;
    this.engines = timing.engines();
    this.gannet = engines.getFirst();
    this.text = text;
    this.events = events;
    this.packages = packages;
    this.places = places;
    this.indices = new Indices(engines);
  }

  /** Returns the number of answers that differed. */
  int run() throws IOException, InterruptedException {
    cost("launch to first search", "s", Contest::launch);
    cost("idle memory of a node", "MB", Servers::residentMegabytesPerNode);
    Writes writes = new Writes(timing, indices);
    if (!indices.exists(places.name())) {
      writes.load(List.of(events, text, packages, places));
      indices.flush();
      cost("disk, four corpora", "MB", Contest::diskMegabytes);
    }
    writes.withGeneratedIds(events);
    writes.withGeneratedIds(text);
    writes.loadCommand(events);
    Rows rows = new Rows(text, events, packages);
    for (Row row : rows.reads()) {
      read(row);
    }
    readPlaces();
    new Exports(timing, events).run();
    new Exports(timing, text).run();
    writes.rewrite(rows, events);
    new Upkeep(timing, events, indices).run();
    if (timing.wants(rows.lastDay())) {
      loadDays();
      read(rows.lastDay());
    }
    readRelated();
    if (timing.wants(AsyncRows.WHOLE) || timing.wants(AsyncRows.FIRST)) {
      loadDays();
      AsyncRows.run(gannet, timing);
    }
    timing.report().summarize();
    if (!peersAnswers.isEmpty()) {
      checkAfterKill();
    }
    return differences;
  }

  private static double launch(Servers servers) throws IOException, InterruptedException {
    long nanos = servers.start();
    servers.awaitGreen();
    Thread.sleep(5_000);
    servers.awaitQuiet();
    return nanos / 1e9;
  }

  private static double diskMegabytes(Servers servers) throws IOException, InterruptedException {
    servers.awaitQuiet();
    return servers.diskMegabytes();
  }

  private void readPlaces() throws IOException, InterruptedException {
    PlaceRows rows = new PlaceRows(places);
    for (Row row : rows.fresh()) {
      read(row);
    }
    if (rows.worn().stream().anyMatch(timing::wants) && !indices.exists(PlaceRows.WORN)) {
      indices.create(PlaceRows.WORN, places);
      for (Servers servers : engines) {
        Timing.once(servers, 1, rows.wear(), new Load.Sample());
        servers.awaitQuiet();
      }
    }
    for (Row row : rows.worn()) {
      read(row);
    }
  }

  private void readRelated() throws IOException, InterruptedException {
    List<Row> wanted = RelatedRows.all(packages).stream().filter(timing::wants).toList();
    if (!wanted.isEmpty() && !indices.exists(RelatedRows.INDEX)) {
      Corpus related = RelatedRows.corpus(packages);
      indices.create(related.name(), related);
      timing.bulks(related.name(), RelatedRows.bulks(related));
    }
    for (Row row : wanted) {
      read(row);
    }
  }

  private void loadDays() throws IOException, InterruptedException {
    List<String> days =
        events.lines().stream().map(Contest::dailyIndex).distinct().limit(Rows.DAYS).toList();
    if (indices.exists(days.getLast())) {
      return;
    }
    for (String day : days) {
      indices.create(day, events, 1);
    }
    timing.bulks(
        "day-*",
        events.bulks(
            "/_bulk",
            events.size(),
            line -> {
              String day = dailyIndex(events.lines().get(line));
              return line % DAILY_SAMPLE == 0 && day.compareTo(days.getLast()) <= 0
                  ? Json.text(Map.of("_index", day, "_id", Corpus.id(line)))
                  : null;
            }));
  }

  private static String dailyIndex(String event) {
    int date = event.indexOf("\"@timestamp\":\"") + "\"@timestamp\":\"".length();
    return "day-" + event.substring(date, date + "2001-01-01".length());
  }

  private void read(Row row) throws IOException, InterruptedException {
    if (!timing.wants(row)) {
      return;
    }
    List<Call> checked = row.calls(engines.size() > 1 ? CHECKED_REQUESTS : 0, timing.seed());
    for (Call call : checked) {
      peersAnswers.put(call, engines.getLast().ask(0, call));
    }
    timing.requests(row);
    // Now the caches are warm, as they were while timed. After the kill they are cold.
    for (Call call : checked) {
      if (!agrees(call) || !matchesOnPeer(call)) {
        break;
      }
    }
  }

  /** Where hits tie, each engine may choose its own, so the peer is asked whether ours match. */
  private boolean matchesOnPeer(Call call) throws IOException {
    List<JsonNode> ids =
        gannet.ask(0, call).at("/hits/hits").valueStream().map(hit -> hit.path("_id")).toList();
    JsonNode query = ids.isEmpty() ? null : Json.parse(call.body()).get("query");
    if (query == null) {
      return true;
    }
    String path = call.line().replaceAll(".* |_search.*", "") + "_count";
    String both = Rows.json("{'query':{'bool':{'filter':[%s,{'ids':{'values':%s}}]}}}", query, ids);
    if (engines.getLast().ask("POST", path, both).path("count").asInt() == ids.size()) {
      return true;
    }
    System.err.println("DIFFERENT: not all of " + ids + " match " + call);
    differences++;
    return false;
  }

  private void checkAfterKill() throws IOException, InterruptedException {
    // These are only in the log, so they show whether it is replayed.
    gannet.ask(
        "PUT", "/logged", Json.text(Map.of("settings", Map.of("number_of_shards", gannet.size()))));
    for (Call bulk : text.bulks("logged", LOGGED_DOCUMENTS, true)) {
      gannet.ask(0, bulk);
    }
    engines.forEach(Servers::close);
    double seconds = gannet.start() / 1e9;
    new Indices(List.of(gannet)).requireCount("logged", LOGGED_DOCUMENTS);
    gannet.ask("DELETE", "/logged", "");
    for (Call call : peersAnswers.keySet()) {
      agrees(call);
    }
    System.out.printf(
        "%n%,d requests were put to every Gannet node, before and after kill -9 of all (back in"
            + " %.1f s); %d answers differed from the peer's.%n",
        peersAnswers.size(), seconds, differences);
  }

  private boolean agrees(Call call) throws IOException {
    for (int node = 0; node < gannet.size(); node++) {
      String difference = Answers.difference(gannet.ask(node, call), peersAnswers.get(call), call);
      if (difference != null) {
        System.err.println("DIFFERENT on node " + node + ": " + call + "\n  at " + difference);
        differences++;
        return false;
      }
    }
    return true;
  }

  private void cost(String name, String unit, Measure measure)
      throws IOException, InterruptedException {
    List<Double> values = new ArrayList<>();
    for (Servers servers : engines) {
      values.add(measure.of(servers));
    }
    timing.report().cost(name, unit, values);
  }
}
