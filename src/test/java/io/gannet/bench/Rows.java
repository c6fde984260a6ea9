package io.gannet.bench;

import static io.gannet.bench.Group.AGGREGATION;
import static io.gannet.bench.Group.FILTER;
import static io.gannet.bench.Group.FULL_TEXT;
import static io.gannet.bench.Group.GET;
import static io.gannet.bench.Group.SEARCH_OPTIONS;
import static io.gannet.bench.Group.WRITE;
import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.databind.JsonNode;
import io.gannet.common.Json;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Random;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Stream;

/** The requests of the benchmark. Every word and value in them is drawn from the data. */
final class Rows {
  static final int DAYS = 150;

  private static final int REWRITTEN = 200;

  private final Corpus text;
  private final Corpus events;
  private final Corpus packages;
  private final List<Row> rows = new ArrayList<>();

  Rows(Corpus text, Corpus events, Corpus packages) {
    this.text = text;
    this.events = events;
    this.packages = packages;
  }

  List<Row> reads() {
    gets();
    fullText();
    filtersAndSorts();
    aggregations();
    searchOptions();
    new FamilyRows(this, text, packages).add();
    rows.addAll(new QueryRows(text, events, packages).all());
    return rows;
  }

  /** These go to {@code written}, which holds the first {@code existing} events. */
  List<Row> writes(int existing) {
    return List.of(
        new Row(
            WRITE,
            "single index",
            1,
            r -> Call.of("PUT", "/written/_doc/" + events.anyId(r), Json.text(events.any(r)))),
        new Row(
            WRITE,
            "single update",
            1,
            r ->
                Call.of(
                    "POST",
                    "/written/_update/" + Corpus.id(r.nextInt(existing)) + "?retry_on_conflict=9",
                    json("{'doc':{'delay':%s},'detect_noop':false}", r.nextInt(999)))),
        new Row(WRITE, "bulk of overwrites", REWRITTEN, r -> overwrites(r, existing, REWRITTEN)),
        new Row(
            WRITE,
            "bulk of updates",
            REWRITTEN,
            r ->
                bulk(
                    REWRITTEN,
                    () ->
                        json(
                            "{'update':{'_id':'%s','retry_on_conflict':9}}\n"
                                + "{'doc':{'delay':%s},'detect_noop':false}\n",
                            Corpus.id(r.nextInt(existing)), r.nextInt(999)))));
  }

  /**
   * One request in 20 overwrites 50 documents, so every refresh brings new segments and deletes.
   */
  Row searchWhileWriting(int existing) {
    return new Row(
        WRITE,
        "search while writing",
        1,
        r ->
            r.nextInt(20) == 0
                ? overwrites(r, existing, 50)
                : search(
                    "written",
                    json(
                        "{'query':%s,'sort':[{'@timestamp':'desc'}],'aggs':{'a':{'terms':{'field':'route'}}}}",
                        term(r, "origin.state"))));
  }

  private Call overwrites(Random random, int existing, int count) {
    return bulk(
        count,
        () ->
            json(
                "{'index':{'_id':'%s'}}\n%s\n",
                Corpus.id(random.nextInt(existing)), events.lines().get(random.nextInt(existing))));
  }

  private static Call bulk(int count, Supplier<String> item) {
    return Call.of("POST", "/written/_bulk", Stream.generate(item).limit(count).collect(joining()));
  }

  Row lastDay() {
    Instant day =
        Instant.parse(
                events
                    .lines()
                    .getFirst()
                    .replaceAll(".*?(\\d{4}-\\d\\d-\\d\\d)T.*", "$1T00:00:00Z"))
            .plus(Duration.ofDays(DAYS - 1));
    return new Row(
        Group.DAILY_INDICES,
        "last day of 150 daily indices",
        1,
        r ->
            search(
                "day-*",
                json(
                    "{'query':{'bool':{'filter':[{'range':{'@timestamp':{'gte':'%s'}}},%s]}},'sort':[{'@timestamp':'desc'}]}",
                    day.plusSeconds(r.nextInt(3_600)), term(r, "origin.state"))));
  }

  private void gets() {
    rows.add(new Row(GET, "get, text", 1, r -> Call.of("GET", "/text/_doc/" + text.anyId(r))));
    rows.add(
        new Row(GET, "get, events", 1, r -> Call.of("GET", "/events/_doc/" + events.anyId(r))));
    rows.add(
        new Row(
            GET,
            "mget of 50, packages",
            50,
            r ->
                Call.of(
                    "POST",
                    "/packages/_mget",
                    json("{'ids':[%s]}", several(50, () -> Json.text(packages.anyId(r)))))));
  }

  private void fullText() {
    query(
        FULL_TEXT,
        "match, one word",
        "text",
        r -> json("{'match':{'body':%s}}", words(r, text, "body", 1)));
    query(FULL_TEXT, "match, three words", "text", this::match);
    query(
        FULL_TEXT,
        "match, all of two words",
        "packages",
        r ->
            json(
                "{'match':{'description':{'query':%s,'operator':'and'}}}",
                words(r, packages, "description", 2)));
    query(
        FULL_TEXT,
        "match_phrase",
        "text",
        r -> json("{'match_phrase':{'body':%s}}", words(r, text, "body", 2)));
    query(
        FULL_TEXT,
        "bool of match, title and filter",
        "text",
        r ->
            json(
                "{'bool':{'must':%s,'should':{'match':{'title':%s}},'filter':{'range':{'length':{'gte':%s}}}}}",
                match(r), words(r, text, "title", 1), text.any(r).path("length")));
  }

  private void filtersAndSorts() {
    body(FILTER, "match_all", "events", r -> json("{'from':%s}", r.nextInt(100)));
    // Only as a filter do the engines agree: the peer gives a keyword term no BM25 score.
    query(FILTER, "term", "events", r -> json("{'bool':{'filter':%s}}", term(r, "route")));
    query(
        FILTER,
        "terms",
        "packages",
        r ->
            json("{'terms':{'depends':[%s]}}", several(5, () -> value(r, packages, "/depends/0"))));
    query(
        FILTER,
        "ids",
        "events",
        r -> json("{'ids':{'values':[%s]}}", several(10, () -> Json.text(events.anyId(r)))));
    query(
        FILTER,
        "prefix",
        "packages",
        r ->
            json(
                "{'prefix':{'name':%s}}",
                value(r, packages, "/name").replaceAll("^(\".{5}).+", "$1\"")));
    query(
        FILTER,
        "exists and term",
        "packages",
        r ->
            json(
                "{'bool':{'filter':[{'exists':{'field':'tags'}},{'term':{'maintainer.keyword':%s}}]}}",
                value(r, packages, "/maintainer")));
    query(FILTER, "range of a day", "events", r -> days(r, 1));
    query(
        FILTER,
        "range of numbers",
        "events",
        r ->
            json(
                "{'range':{'delay':{'gte':%s,'lt':%s}}}",
                30 + r.nextInt(200), 230 + r.nextInt(200)));
    query(
        FILTER,
        "bool of three filters",
        "events",
        r ->
            json(
                "{'bool':{'filter':[%s,%s,{'range':{'delay':{'gte':%s}}}]}}",
                term(r, "origin.code"), days(r, 7), r.nextInt(60)));
    body(
        FILTER,
        "newest first, filtered",
        "events",
        r -> json("{'query':%s,'sort':[{'@timestamp':'desc'}]}", term(r, "route")));
    body(
        FILTER,
        "largest first, in a month",
        "events",
        r -> json("{'query':%s,'sort':[{'delay':'desc'},{'distance':'asc'}]}", days(r, 30)));
    body(
        FILTER,
        "search_after on a keyword",
        "packages",
        r -> json("{'sort':['name'],'search_after':[%s]}", value(r, packages, "/name")));
    body(
        FILTER,
        "track_total_hits",
        "text",
        r -> json("{'query':%s,'track_total_hits':true}", match(r)));
    rows.add(
        new Row(
            FILTER,
            "count",
            1,
            r ->
                Call.of(
                    "POST",
                    "/events/_count",
                    json(
                        "{'query':{'bool':{'filter':[%s,%s]}}}",
                        term(r, "origin.state"), days(r, 30)))));
  }

  private void aggregations() {
    aggregate("terms, in a month", "events", r -> days(r, 30), "{'terms':{'field':'origin.code'}}");
    aggregate(
        "terms of a list, under a match",
        "packages",
        r -> json("{'match':{'description':%s}}", words(r, packages, "description", 2)),
        "{'terms':{'field':'tags'}}");
    aggregate(
        "terms with stats, in a month",
        "events",
        r -> days(r, 30),
        "{'terms':{'field':'destination.state'},'aggs':{'b':{'stats':{'field':'delay'}}}}");
    aggregate(
        "date_histogram, filtered",
        "events",
        r -> json("{'bool':{'should':[%s,%s]}}", term(r, "origin.code"), term(r, "route")),
        "{'date_histogram':{'field':'@timestamp','calendar_interval':'day'}}");
    aggregate(
        "date_histogram, in a week",
        "events",
        r -> days(r, 7),
        "{'date_histogram':{'field':'@timestamp','fixed_interval':'3h'}}");
    aggregate("stats, in a month", "events", r -> days(r, 30), "{'stats':{'field':'distance'}}");
  }

  private void searchOptions() {
    rows.add(
        new Row(
            SEARCH_OPTIONS,
            "dfs_query_then_fetch",
            1,
            r ->
                Call.of(
                    "POST",
                    "/text/_search?search_type=dfs_query_then_fetch",
                    json("{'query':%s}", match(r)))));
    rows.add(
        new Row(
            SEARCH_OPTIONS,
            "msearch of 10",
            10,
            r ->
                Call.of(
                    "POST",
                    "/text/_msearch",
                    Stream.generate(() -> json("{}\n{'query':%s}\n", match(r)))
                        .limit(10)
                        .collect(joining()))));
    body(
        FILTER,
        "from 9000",
        "events",
        r -> json("{'query':%s,'sort':[{'@timestamp':'desc'}],'from':9000}", days(r, 10)));
  }

  void aggregate(String name, String index, Function<Random, String> query, String aggregation) {
    body(
        AGGREGATION,
        name,
        index,
        r -> json("{'size':0,'query':%s,'aggs':{'a':%s}}", query.apply(r), json(aggregation)));
  }

  private void query(Group group, String name, String index, Function<Random, String> query) {
    body(group, name, index, r -> json("{'query':%s}", query.apply(r)));
  }

  void body(Group group, String name, String index, Function<Random, String> body) {
    rows.add(new Row(group, name, 1, r -> search(index, body.apply(r))));
  }

  static Call search(String index, String body) {
    return Call.of("POST", "/" + index + "/_search", body);
  }

  String match(Random random) {
    return json("{'match':{'body':%s}}", words(random, text, "body", 3));
  }

  String term(Random random, String field) {
    return json("{'term':{'%s':%s}}", field, value(random, events, "/" + field.replace('.', '/')));
  }

  String days(Random random, int count) {
    Instant start = Instant.parse(events.any(random).path("@timestamp").asText());
    return json(
        "{'range':{'@timestamp':{'gte':'%s','lt':'%s'}}}",
        start, start.plus(Duration.ofDays(count)));
  }

  static String value(Random random, Corpus corpus, String pointer) {
    return Json.text(
        Stream.generate(() -> corpus.any(random).at(pointer))
            .filter(JsonNode::isValueNode)
            .findFirst()
            .orElseThrow());
  }

  /**
   * Words that follow each other in some document, so common ones come up as often as they occur.
   */
  static String words(Random random, Corpus corpus, String field, int count) {
    while (true) {
      List<String> words =
          Arrays.stream(
                  corpus.any(random).path(field).asText().toLowerCase(Locale.ROOT).split("[^a-z]+"))
              .filter(word -> !word.isEmpty())
              .toList();
      if (words.size() >= count) {
        int first = random.nextInt(words.size() - count + 1);
        return Json.text(String.join(" ", words.subList(first, first + count)));
      }
    }
  }

  static String several(int count, Supplier<String> draw) {
    return Stream.generate(draw).limit(count).collect(joining(","));
  }

  /** Fills a template whose single quotes stand for double ones. */
  @SuppressWarnings("AnnotateFormatMethod")
  static String json(String template, Object... values) {
    return template.replace('\'', '"').formatted(values);
  }
}
