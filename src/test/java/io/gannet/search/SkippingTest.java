package io.gannet.search;

import static io.gannet.search.Fixtures.FIELDS;
import static io.gannet.search.Fixtures.createIndex;
import static io.gannet.search.Fixtures.each;
import static io.gannet.search.Fixtures.json;
import static io.gannet.search.Fixtures.load;
import static io.gannet.search.Fixtures.range;
import static io.gannet.search.Fixtures.search;
import static io.gannet.search.Fixtures.shards;
import static io.gannet.search.Fixtures.total;
import static io.gannet.testing.Eventually.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.gannet.testing.Reply;
import io.gannet.testing.TestCluster;
import io.gannet.testing.TestNode;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Random;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

/** Skipping a shard may change the speed of a search and nothing else. */
class SkippingTest {
  private static final String FORCED = "/_search?pre_filter_shard_size=1";
  private static final String NEVER = "/_search?pre_filter_shard_size=100000";
  private static final String LAST_DAY = "'query':{'range':{'at':{'gte':'2024-01-03'}}}";

  private static TestCluster cluster;
  private static TestNode node;

  @BeforeAll
  static void start() {
    cluster = TestCluster.start(3);
    node = cluster.node(0);
    for (int day = 1; day <= 3; day++) {
      String source = "{'at':'2024-01-0%dT12:00:00Z','tag':'day%d'}".formatted(day, day);
      createIndex(cluster, "day-" + day, 1, 0);
      load(node, "day-" + day, 4, _ -> source);
    }
  }

  @AfterAll
  static void stop() {
    cluster.close();
  }

  @Test
  void theThresholdDecidesAndTheProfileSaysWhy() {
    Reply reply = search(node, "/day-*" + FORCED, "{'profile':true," + LAST_DAY + "}");
    assertThat(reply.ok().path("_shards").toString())
        .isEqualTo(json("{'total':3,'successful':3,'skipped':2,'failed':0}"));
    assertThat(each(reply, "/profile/skipped_shards", "/index")).containsExactly("day-1", "day-2");
    assertThat(each(reply, "/profile/skipped_shards", "/reason"))
        .allMatch(why -> why.contains("[at]"));
    assertThat(each(reply, "/profile/shards", "/index")).containsExactly("day-3");
    assertThat(each(reply, "/profile/phases", "/name")).contains("plan", "query", "reduce");
    for (String off : List.of("/_search", "/_search?pre_filter_shard_size=3")) {
      assertThat(shards(search(node, "/day-*" + off, "{" + LAST_DAY + "}"), "skipped")).isZero();
    }
  }

  @Test
  void aRangeThatAQueryStringRequiresSkipsShards() {
    String body = "{'query':{'query_string':{'query':'at:>=2024-01-03 %s tag:day%d'}}}";
    Reply both = search(node, "/day-*" + FORCED, body.formatted("AND", 3));
    assertThat(shards(both, "skipped")).isEqualTo(2);
    assertThat(both.ids()).hasSize(4);
    assertThat(search(node, "/day-*" + FORCED, body.formatted("OR", 1)).ids()).hasSize(8);
  }

  @Test
  void skippingNeverChangesAnAnswerAndAWiderPatternNeverFindsLess() {
    Random random = new Random(20240103);
    for (String index : List.of("a1", "a2", "a3", "b1", "b2")) {
      int base = random.nextInt(200);
      createIndex(cluster, index, 1 + random.nextInt(3), random.nextInt(2));
      load(node, index, 1 + random.nextInt(25), _ -> randomDocument(random, base));
    }
    int skipped = 0;
    for (int round = 0; round < 120; round++) {
      String body =
          "{'query':%s,'size':100,%s'aggs':{'t':{'terms':{'field':'tag'}},'s':{'stats':{'field':'n'}}}}"
              .formatted(randomQuery(random, 2), random.nextBoolean() ? "'sort':'n'," : "");
      TestNode via = cluster.node(round % 3);
      String type = random.nextBoolean() ? "" : "&search_type=dfs_query_then_fetch";
      Reply forced = search(via, "/a*,b*" + FORCED + type, body);
      Reply never = search(via, "/a*,b*" + NEVER + type, body);
      assertThat(forced.ok().path("hits")).as(body).isEqualTo(never.ok().path("hits"));
      assertThat(forced.ok().path("aggregations"))
          .as(body)
          .isEqualTo(never.ok().path("aggregations"));
      assertThat(total(forced))
          .as(body)
          .isGreaterThanOrEqualTo(total(search(via, "/a*" + FORCED, body)));
      assertThat(shards(never, "skipped")).isZero();
      skipped += shards(forced, "skipped");
    }
    assertThat(skipped).isGreaterThan(100);
  }

  private static String randomDocument(Random random, int base) {
    String number = random.nextInt(5) == 0 ? "" : "'n':" + (base + random.nextInt(40)) + ",";
    return "{%s'at':%d,'tag':'t%d'}"
        .formatted(number, base + random.nextInt(40), random.nextInt(4));
  }

  private static String randomQuery(Random random, int depth) {
    int low = random.nextInt(260);
    return switch (random.nextInt(depth == 0 ? 4 : 7)) {
      case 0, 1, 2 ->
          "{'range':{'%s':{'%s':%d,'%s':%d%s}}}"
              .formatted(
                  low % 2 == 0 ? "n" : "at",
                  random.nextBoolean() ? "gt" : "gte",
                  low,
                  random.nextBoolean() ? "lt" : "lte",
                  low + random.nextInt(60),
                  low % 2 == 0 ? "" : ",'format':'epoch_millis'");
      case 3 -> "{'term':{'tag':'t%d'}}".formatted(random.nextInt(5));
      default -> {
        List<String> roles = new ArrayList<>(List.of("must", "filter", "should", "must_not"));
        Collections.shuffle(roles, random);
        yield "{'bool':{'%s':[%s,%s],'%s':%s}}"
            .formatted(
                roles.get(0),
                randomQuery(random, depth - 1),
                randomQuery(random, depth - 1),
                roles.get(1),
                randomQuery(random, depth - 1));
      }
    };
  }

  @Test
  void anIdleShardIsNotJudgedByItsOldBounds() {
    createIndex(cluster, "idle", 2, 1, "'refresh_interval':'50ms',", FIELDS);
    load(node, "idle", 10, id -> "{'n':" + id + "}");
    String beyond = "{'query':{'range':{'n':{'gt':100}}}}";
    assertThat(shards(search(node, "/idle" + FORCED, beyond), "skipped")).isEqualTo(2);
    node.put("/idle/_doc/new", json("{'n':200}")).ok();
    eventually(
        () -> assertThat(search(node, "/idle" + FORCED, beyond).ids()).containsExactly("new"));
  }

  @Test
  void boundsAreReadInEachIndexsOwnUnitAndUnknownBoundsHideNothing() {
    Map.of(
            "millis", "'when':{'type':'date'}",
            "nanos", "'when':{'type':'date_nanos'}",
            "alias", "'real':{'type':'date'},'when':{'type':'alias','path':'real'}",
            "unmapped", "'real':{'type':'date'}")
        .forEach(
            (kind, fields) -> {
              createIndex(cluster, "kind-" + kind, 1, 0, "", fields);
              String field = fields.contains("real") ? "real" : "when";
              load(node, "kind-" + kind, 1, _ -> "{'" + field + "':'2024-05-05T10:00:00Z'}");
            });
    String body = "{'query':{'bool':{'%s':{'range':{'when':{'gte':'%s'}}}}}}";
    assertThat(indices(search(node, "/kind-*" + FORCED, body, "filter", "2024-05-05")))
        .containsExactly("kind-alias", "kind-millis", "kind-nanos");
    assertThat(indices(search(node, "/kind-*" + FORCED, body, "must_not", "2024-05-05")))
        .containsExactly("kind-unmapped");
    assertThat(indices(search(node, "/kind-*" + FORCED, body, "filter", "2024-05-06"))).isEmpty();
    assertThat(indices(search(node, "/kind-*" + FORCED, body, "must_not", "2024-05-06")))
        .hasSize(4);
  }

  private static List<String> indices(Reply reply) {
    assertThat(shards(reply, "failed")).isZero();
    return each(reply, "/hits/hits", "/_index");
  }

  @Test
  void aSkipHidesNoError() {
    String body =
        "{'query':{'bool':{'filter':[{'range':{'at':{'gte':'2030'}}},{'range':{'n':{'gt':'x'}}}]}}}";
    assertThat(search(node, "/day-*" + FORCED, body).status()).isEqualTo(400);
  }

  @Test
  void roundingInATimeZoneIsTheSameForSkippingAndMatching() {
    // Lisbon's clocks went forward on this day, which was 23 hours long.
    long start = Instant.parse("2024-03-31T00:00:00Z").toEpochMilli();
    long end = Instant.parse("2024-03-31T23:00:00Z").toEpochMilli();
    long[] moments = {start - 1, start, end - 1, end};
    for (int i = 0; i < moments.length; i++) {
      String source = "{'n':%d,'at':%d}".formatted(i, moments[i]);
      createIndex(cluster, "lisbon-" + i, 1, 0);
      load(node, "lisbon-" + i, 1, _ -> source);
    }
    String body =
        "{'query':{'range':{'at':{'%s':'2024-03-31T12:00:00||/d','time_zone':'Europe/Lisbon'}}}}";
    Map.of("lt", range(0, 1), "lte", range(0, 3), "gte", range(1, 4), "gt", range(3, 4))
        .forEach(
            (operator, expected) -> {
              Reply reply = search(node, "/lisbon-*" + FORCED, body, operator);
              assertThat(each(reply, "/hits/hits", "/_source/n")).as(operator).isEqualTo(expected);
              assertThat(shards(reply, "skipped")).isEqualTo(4 - expected.size());
            });
  }

  @Test
  void aggregationsThatNeedEveryShardPreventSkippingAtAnyDepth() {
    String body = "{" + LAST_DAY + ",'aggs':{'a':%s}}";
    String zeros = json("{'terms':{'field':'tag','min_doc_count':0}}");
    Reply top = search(node, "/day-*" + FORCED, body, zeros);
    assertThat(each(top, "/aggregations/a/buckets", "/doc_count")).containsExactly("4", "0", "0");
    Reply nested =
        search(
            node,
            "/day-*" + FORCED,
            body,
            json("{'filter':{'match_all':{}},'aggs':{'z':%s}}", zeros));
    assertThat(each(nested, "/aggregations/a/z/buckets", "/key"))
        .containsExactly("day3", "day1", "day2");
    Reply global = search(node, "/day-*" + FORCED, body, json("{'global':{}}"));
    assertThat(global.ok().at("/aggregations/a/doc_count").asInt()).isEqualTo(12);
    assertThat(List.of(top, nested, global)).allMatch(reply -> shards(reply, "skipped") == 0);
  }

  @Test
  void aSuggesterPreventsSkipping() {
    String body = "{" + LAST_DAY + ",'suggest':{'s':{'text':'dayx','term':{'field':'tag'}}}}";
    Reply reply = search(node, "/day-*" + FORCED, body);
    assertThat(each(reply, "/suggest/s/0/options", "/text"))
        .containsExactly("day1", "day2", "day3");
    assertThat(shards(reply, "skipped")).isZero();
  }

  @Test
  void indicesThatAreDefinedAlikeKeepTheirOwnLimitsAndAnalyzers() {
    String definition =
        "{'settings':{'max_terms_count':%d,'analysis.analyzer.default.type':'%s'},'mappings':{'properties':{'at':{'type':'date'},'t':{'type':'text'}}}}";
    node.put("/alike-1", Fixtures.json(definition, 9, "standard")).ok();
    node.put("/alike-2", Fixtures.json(definition, 1, "standard")).ok();
    node.put("/alike-3", Fixtures.json(definition, 9, "keyword")).ok();
    for (int index = 1; index <= 3; index++) {
      node.put("/alike-" + index + "/_doc/" + index + "?refresh", "{\"at\":\"2020\",\"t\":\"A b\"}")
          .ok();
    }
    assertThat(search(node, "/alike-*/_search", "{'query':{'match':{'t':'a'}}}").ids())
        .containsExactlyInAnyOrder("1", "2");
    Reply reply =
        search(
            node,
            "/alike-*" + FORCED,
            "{'query':{'bool':{'filter':[{'range':{'at':{'gte':'2030'}}},{'terms':{'t':['a','b']}}]}}}");
    assertThat(reply.json().at("/error/failed_shards").findValuesAsText("index"))
        .containsExactly("alike-2");
    node.delete("/alike-1,alike-2,alike-3").ok();
  }

  @Test
  void emptyAggregationsAreDueWhenNoShardCanMatch() {
    String body =
        "{'query':{'range':{'at':{'gte':'2030-01-01'}}},'aggs':{'t':{'terms':{'field':'tag'}}}}";
    Reply reply = search(node, "/day-*" + FORCED, body);
    assertThat(reply.ok().at("/aggregations/t/buckets").toString()).isEqualTo("[]");
    assertThat(shards(reply, "skipped")).isEqualTo(2);
  }

  @Test
  void documentsWithoutTheSortFieldArePagedLikeAnyOther() {
    createIndex(cluster, "sparse", 10, 0);
    load(node, "sparse", 8, id -> (id < 5 ? "{'n':" + id + "," : "{") + "'tag':'t" + id + "'}");
    Map.of("asc", range(0, 8), "desc", List.of("4", "3", "2", "1", "0", "5", "6", "7"))
        .forEach(
            (order, expected) -> {
              String first = "{'size':1,'sort':[{'n':'" + order + "'},'tag']";
              List<String> after = new ArrayList<>();
              List<String> scrolled = new ArrayList<>();
              Reply page = search(node, "/sparse" + FORCED, first + "}");
              Reply scroll = search(node, "/sparse" + FORCED + "&scroll=1m", first + "}");
              for (int i = 0; i <= 8; i++) {
                assertThat(List.of(total(page), total(scroll))).containsOnly(8L);
                after.addAll(page.ids());
                scrolled.addAll(scroll.ids());
                JsonNode last = page.ok().at("/hits/hits/0/sort");
                if (i < 8) {
                  page = search(node, "/sparse" + FORCED, first + ",'search_after':%s}", last);
                  scroll = node.get("/_search/scroll/" + scroll.ok().path("_scroll_id").asText());
                }
              }
              assertThat(after).isEqualTo(expected).isEqualTo(scrolled);
            });
  }
}
