package io.gannet.bench;

import static io.gannet.bench.Group.AGGREGATION;
import static io.gannet.bench.Group.FILTER;
import static io.gannet.bench.Group.FULL_TEXT;
import static io.gannet.bench.Rows.json;

import io.gannet.common.Json;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.function.Function;

/**
 * The awkward cases: fields that are sparse, hold lists or have many distinct values, and the same
 * documents in an index that is worn by small refreshes, overwrites and deletes.
 */
record PlaceRows(Corpus places) {
  static final String WORN = "worn";

  private static final String FRESH = "places";

  List<Row> fresh() {
    return List.of(
        row(
            FULL_TEXT,
            FRESH,
            "names in any script",
            r ->
                json(
                    "{'query':{'multi_match':{'query':%s,'fields':['name^2','other_names']}}}",
                    value(r, "/other_names/2"))),
        row(
            FULL_TEXT,
            FRESH,
            "match with highlights and facets",
            r ->
                json(
                    "{'query':{'match':{'name':%s}},'highlight':{'fields':{'name':{}}},"
                        + "'aggs':{'a':{'terms':{'field':'country'}},'b':{'range':{'field':'population','ranges':[{'to':10000},{'from':10000}]}}}}",
                    value(r, "/name"))),
        row(
            FILTER,
            FRESH,
            "sorted by a sparse number",
            r -> json("{'query':%s,'sort':[{'elevation':'desc'},'number']}", term(r, "country"))),
        row(
            FILTER,
            FRESH,
            "sorted by a list of keywords",
            r -> json("{'query':%s,'sort':['other_names.keyword','number']}", term(r, "timezone"))),
        row(
            FILTER,
            FRESH,
            "nearest first",
            r ->
                json(
                    "{'query':%s,'sort':[{'_geo_distance':{'location':%s}},'number']}",
                    term(r, "country"), places.any(r).path("location"))),
        row(
            FILTER,
            FRESH,
            "missing field and must_not",
            r ->
                json(
                    "{'query':{'bool':{'filter':%s,'must_not':[{'exists':{'field':'district'}},%s]}},'track_total_hits':true}",
                    band(r), term(r, "kind"))),
        aggregate(
            FRESH,
            "terms of a list with 700,000 values",
            "{'terms':{'field':'other_names.keyword','shard_size':200,'order':{'_key':'asc'}}}"),
        aggregate(FRESH, "cardinality of names", "{'cardinality':{'field':'name.keyword'}}"),
        aggregate(
            FRESH,
            "three levels deep",
            "{'terms':{'field':'country','size':5,'shard_size':300},'aggs':{'b':{'terms':{'field':'kind','size':3,'shard_size':50},"
                + "'aggs':{'c':{'date_histogram':{'field':'modified','calendar_interval':'year','min_doc_count':1},'aggs':{'d':{'avg':{'field':'elevation'}}}}}}}}"));
  }

  List<Row> worn() {
    return List.of(
        new Row(
            Group.GET,
            "worn, mget of 20",
            20,
            r ->
                Call.of(
                    "POST",
                    "/worn/_mget",
                    json("{'ids':[%s]}", Rows.several(20, () -> Json.text(places.anyId(r)))))),
        row(
            FULL_TEXT,
            WORN,
            "match",
            r -> json("{'query':{'match':{'other_names':%s}}}", value(r, "/other_names/1"))),
        row(
            FILTER,
            WORN,
            "term and range",
            r ->
                json(
                    "{'query':{'bool':{'filter':[%s,{'range':{'population':{'gte':%s}}}]}}}",
                    term(r, "country"), value(r, "/population"))),
        row(
            FILTER,
            WORN,
            "newest first",
            r -> json("{'query':%s,'sort':[{'modified':'desc'},'number']}", band(r))),
        aggregate(
            WORN,
            "terms ordered by a sum",
            "{'terms':{'field':'region','shard_size':5000,'order':{'b':'desc'}},'aggs':{'b':{'sum':{'field':'population'}}}}"),
        row(
            AGGREGATION,
            WORN,
            "terms of everything",
            r ->
                json(
                    "{'size':0,'aggs':{'a':{'terms':{'field':'timezone','shard_size':500,'size':%s}}}}",
                    5 + r.nextInt(20))));
  }

  /**
   * Every bulk is refreshed. Then one document in five is written again, and one in ten deleted.
   */
  List<Call> wear() {
    String path = "/worn/_bulk?refresh=true";
    List<Call> calls = new ArrayList<>(places.bulks(path, places.size(), PlaceRows::named));
    calls.addAll(places.bulks(path, places.size(), line -> line % 5 == 1 ? named(line) : null));
    StringBuilder deletes = new StringBuilder();
    for (int line = 0; line < places.size(); line += 10) {
      deletes.append(json("{'delete':%s}\n", named(line)));
    }
    calls.add(Call.of("POST", path, deletes.toString()));
    return calls;
  }

  private static String named(int line) {
    return json("{'_id':'%s'}", Corpus.id(line));
  }

  private Row aggregate(String index, String name, String aggregation) {
    String key = aggregation.startsWith("{'cardinality") ? "estimate" : "a";
    return row(
        AGGREGATION,
        index,
        name,
        r -> json("{'size':0,'query':%s,'aggs':{'%s':%s}}", band(r), key, json(aggregation)));
  }

  private static Row row(Group group, String index, String name, Function<Random, String> body) {
    return new Row(group, index + ", " + name, 1, r -> Rows.search(index, body.apply(r)));
  }

  /** Five degrees of latitude, which hold about a tenth of the places. */
  private String band(Random random) {
    double south = places.any(random).path("latitude").asDouble();
    return json("{'range':{'latitude':{'gte':%s,'lt':%s}}}", south, south + 5);
  }

  private String term(Random random, String field) {
    return json("{'term':{'%s':%s}}", field, value(random, "/" + field));
  }

  private String value(Random random, String pointer) {
    return Rows.value(random, places, pointer);
  }
}
