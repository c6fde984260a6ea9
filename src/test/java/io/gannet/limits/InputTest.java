package io.gannet.limits;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.gannet.query.QueryParser;
import io.gannet.testing.Reply;
import io.gannet.testing.TestCluster;
import io.gannet.testing.TestNode;
import java.net.http.HttpRequest.BodyPublishers;
import java.util.List;
import java.util.Map;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Untidy requests work, broken ones name their fault, and each limit names itself. */
class InputTest {
  private static TestCluster cluster;
  private static TestNode node;

  @BeforeAll
  static void start() {
    cluster = TestCluster.start(1);
    node = cluster.node(0);
    post("/in/_doc/1", "{'d':'2000-01-01','n':1,'s':'a','b':true}").ok();
    post("/in/_doc/2?refresh", "{'d':'2024-01-01','n':2,'s':'b','b':false}").ok();
  }

  @AfterAll
  static void stop() {
    cluster.close();
  }

  @Test
  void valuesAreTakenAsPeopleWriteThem() {
    post("/loose/_doc/0", "{'d':'2000-01-01','n':1,'b':false}").ok();
    post("/loose/_doc/1", "{'d':'2020-01-01 10:00:00','n':'9007199254740993','b':'true'}").ok();
    post("/loose/_doc/2?refresh", "{'d':-5000,'n':9007199254740992}").ok();
    for (String query :
        new String[] {
          "{'term':{'n':9007199254740993}}",
          "{'term':{'b':'true'}}",
          "{'term':{'d':'2020-01-01T10:00:00Z'}}"
        }) {
      assertThat(post("/loose/_search", "{'size':'5','query':" + query + "}").ids())
          .containsExactly("1");
    }
    assertThat(post("/loose/_search", "{'query':{'range':{'d':{'lt':'1970-01-01'}}}}").ids())
        .containsExactly("2");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "\u00ef\u00bb\u00bf{}\r\n{'size':1}\r\n{}\r\n{'size':2}",
        "\n{'size':1}\n\n{'size':2}\n",
        "\n{}\n{'size':1}\n\n{}\n{'size':2}\n\n\n",
        "{'index':'in'}\n\n{'size':1}\r\n\r\n\r\n{'index':'in'}\n\n{'size':2}\n",
        "{}\n{'size':1}\n\n{}\n"
      })
  void aMultiSearchMayBeLaidOutFreely(String body) {
    JsonNode responses = post("/in/_msearch", body).ok().path("responses");
    assertThat(responses).extracting(each -> each.at("/hits/hits").size()).containsExactly(1, 2);
  }

  @Test
  void aBrokenBodyNamesThePlace() {
    refused(post("/in/_doc/x", "{'s':'a\u00ff'}"), "[1:8]", "UTF-8");
    refused(post("/in/_doc/x", "{'s':1,'s':2}"), "[1:8]", "Duplicate");
    refused(post("/in/_doc/x", "{'s':1} x"), "[1:9]");
    refused(post("/in/_doc/x", "{'d':'2021-02-30'}"), "[1:6]", "2021-02-30");
    refused(post("/in/_search", "{'size':1,'size':2}"), "[1:", "Duplicate");
    refused(post("/in/_search", "{} {}"), "[1:");
    refused(search("{'term':{'s':'\u00ff'}}"), "[1:", "UTF-8");
    refused(search("{'term':{'s':'\u00c0\u00af'}}"), "byte [23]", "UTF-8");
    refused(post("/in/_bulk", "{'index':{'_id':'\u00c0\u00af'}}\n{}\n"), "line [1]", "UTF-8");
    refused(post("/in/_bulk", "{'index':{}}\n{}\n{'index':{}}\n"), "line [3]");
  }

  @Test
  void joinedFilesMayEachStartWithAByteOrderMark() {
    String file = "\u00ef\u00bb\u00bf{'index':{}}\r\n{}\r\n";
    assertThat(post("/loose/_bulk", file + file).ok().findValuesAsText("status"))
        .containsExactly("201", "201");
  }

  @Test
  void aBrokenMultiSearchNamesItsLine() {
    Reply reply = post("/in/_msearch", "{}\n{}\n\n{}\n{'size':1\n");
    refused(reply, "line [5]", "[1:10]");
    assertThat(reply.text()).doesNotContain("REDACTED");
  }

  @Test
  void whatCouldNotBeReadBackIsNotStored() {
    for (String key : List.of("\\ud800", "a\\udc00", "k".repeat(60_000))) {
      refused(post("/loose/_doc", "{'o':{'" + key + "':1}}"), "[1:7]", "field name");
    }
    post("/loose/_doc", "{'\\ud83d\\ude00\\ufffd':1}").ok();
    node.put("/dates", "{\"mappings\":{\"properties\":{\"d\":{\"type\":\"date\"}}}}").ok();
    refused(post("/dates/_doc", "{'d':'+292278995-01-01'}"), "too far from 1970");
  }

  @Test
  void aQueryNested5000DeepIsRefused() {
    refused(search(nested(5000)), "nesting depth", "1000");
    refused(search(nested(31)), "nested", "30");
    search(nested(29)).ok();
    limit(
        300,
        n ->
            search(
                "{'query_string':{'default_field':'s','query':'"
                    + IntStream.range(0, n)
                        .mapToObj(i -> i % 2 == 0 ? "(a AND " : "(c OR ")
                        .collect(joining())
                    + "b"
                    + ")".repeat(n)
                    + "'}}"),
        "300");
    String brackets = "(".repeat(200_000) + "a" + ")".repeat(200_000);
    refused(search("{'query_string':{'query':'" + brackets + "'}}"), "300");
    String script = "(".repeat(5000) + "a" + ")".repeat(5000);
    refused(search("{'script':{'script':'" + script + "'}}"), "nested");
  }

  @Test
  void theDeepestDocumentCanBeStoredChangedAndRead() {
    node.put(
            "/abyss",
            "{'mappings':{'dynamic':false,'properties':{'f':{'type':'flattened','depth_limit':2000},'n':{'type':'long'}}}}"
                .replace('\'', '"'))
        .ok();
    limit(1000, n -> post("/abyss/_doc/1", "{'o':" + objects(n - 1) + "}"), "1000");
    limit(1000, n -> post("/abyss/_doc/2", "{'f':" + objects(n - 1) + "}"), "1000");
    limit(1000, n -> post("/abyss/_doc/3", "{'n':" + arrays(n - 1, "1") + "}"), "1000");
    limit(1000, n -> post("/abyss/_mapping", "{'_meta':" + objects(n - 1) + "}"), "1000");
    post("/abyss/_update/1?refresh", "{'doc':{'n':2,'o':" + objects(998) + "}}").ok();
    node.get("/_cluster/state?pretty").ok();
    for (String options :
        List.of(
            "'size':3",
            "'_source':{'excludes':['*.b']},'fields':['*',{'field':'o.*','include_unmapped':true}]",
            "'query':{'term':{'f':'1'}},'highlight':{'fields':{'*':{}}}",
            "'aggs':{'t':{'top_hits':{}}}")) {
      for (String shown : List.of("", "?pretty&filter_path=**._source")) {
        assertThat(post("/abyss/_search" + shown, "{" + options + "}").ok().findValues("_source"))
            .isNotEmpty();
      }
    }
    for (String deep : List.of(objects(997), arrays(997, "1"), arrays(1097, "1"))) {
      for (String body : List.of("{'size':%s}", "{'sort':%s}", "{'query':{'term':{'n':%s}}}")) {
        refused(post("/abyss/_search", body.formatted(deep)), "error");
        assertThat(post("/abyss/_msearch", "{}\n" + body.formatted(deep)).text())
            .contains("\"status\":400");
      }
    }
    String properties = "{'properties':{'a':".repeat(499) + "{}" + "}}".repeat(499);
    refused(post("/abyss/_mapping", properties), "depth");
  }

  @Test
  void indentingADeepDocumentDoesNotFillTheHeap() {
    post("/in-depth/_doc/1", "{'n':" + arrays(999, "1,".repeat(100_000) + "1") + "}").ok();
    Reply pretty = node.get("/in-depth/_source/1?pretty");
    assertThat(pretty.text().length()).isLessThan(20 << 20);
    assertThat(pretty.ok().equals(node.get("/in-depth/_source/1").ok())).isTrue();
  }

  @Test
  void aPatternIsRefusedBeforeItsAutomatonIsBuilt() {
    for (String pattern :
        List.of("((a{1000}){1000}){1000}", "(a?){40000}", "(a{997})*&(a{991})*&(a{983})*")) {
      refused(search("{'regexp':{'s':'" + pattern + "'}}"), "too large", "50000");
      refused(
          search("{'query_string':{'lenient':false,'query':'s:/" + pattern + "/'}}"), "too large");
      refused(
          post(
              "/in/_search",
              "{'aggs':{'a':{'terms':{'field':'_index','include':'" + pattern + "'}}}}"),
          "too large");
      refused(
          post(
              "/_analyze",
              "{'text':'a','tokenizer':{'type':'simple_pattern','pattern':'" + pattern + "'}}"),
          "too large");
    }
    search("{'regexp':{'s':'[a-z]{1,63}(-[a-z]{1,63}){0,20}'}}").ok();
    refused(search("{'wildcard':{'s':'" + "a".repeat(3_000_000) + "'}}"), "50000");
    refused(search("{'range':{'s':{'gte':'" + "a".repeat(3_000_000) + "'}}}"), "50000");
  }

  @Test
  void aRunOfStarsIsOneStar() {
    node.put("/stars", "{\"mappings\":{\"properties\":{\"k\":{\"type\":\"keyword\"}}}}").ok();
    post("/stars/_doc/1", "{'k':'a*b'}").ok();
    post("/stars/_doc/2?refresh", "{'k':'acb'}").ok();
    String query = "{'query':{'wildcard':{'k':'a%sb'}}}";
    assertThat(post("/stars/_search", query.formatted("*".repeat(40_000))).ids()).hasSize(2);
    assertThat(post("/stars/_search", query.formatted("\\\\***")).ids()).containsExactly("1");
  }

  @Test
  void aHistogramOf24YearsInSecondsIsRefused() {
    refused(
        post(
            "/in/_search", "{'aggs':{'h':{'date_histogram':{'field':'d','fixed_interval':'1s'}}}}"),
        "search.max_buckets");
  }

  @Test
  void eachLimitAdmitsItsDefaultAndNoMore() {
    limit(65_536, n -> search("{'terms':{'n':[" + list(n, i -> "" + i) + "]}}"), "max_terms_count");
    limit(10_000, n -> post("/in/_search", "{'size':" + n + "}"), "max_result_window");
    limit(1000, n -> search("{'regexp':{'s':'" + "a".repeat(n) + "'}}"), "max_regex_length");
    limit(
        QueryParser.MAX_CLAUSES - 1,
        n -> search("{'bool':{'should':[" + list(n, i -> "{'term':{'s':'" + i + "'}}") + "]}}"),
        "maxClauseCount is set to " + QueryParser.MAX_CLAUSES);
    limit(
        1000,
        n -> post("/wide" + n + "/_doc", "{" + list(n, i -> "'f" + i + "':1") + "}"),
        "total fields");
    limit(
        20,
        n -> post("/deep" + n + "/_doc", "{'a':".repeat(n) + "1" + "}".repeat(n)),
        "mapping depth");
    limit(
        QueryParser.MAX_CLAUSES,
        n -> search("{'match_phrase':{'s':'" + "z ".repeat(n) + "'}}"),
        "maxClauseCount");
    limit(512, n -> post("/loose/_doc/" + "i".repeat(n), "{}"), "512");
    limit(
        100,
        n ->
            node.put(
                "/nests" + n,
                "{\"mappings\":{\"properties\":{"
                    + list(n, i -> "\"f" + i + "\":{\"type\":\"nested\"}")
                    + "}}}"),
        "nested fields");
  }

  @Test
  void theRescoreWindowFollowsTheResultWindow() {
    node.put("/window", "{\"settings\":{\"max_result_window\":20000}}").ok();
    String query = "'query':{'rescore_query':{'match_all':{}}}";
    limit(
        20_000,
        n -> post("/window/_search", "{'rescore':{'window_size':" + n + "," + query + "}}"),
        "max_rescore_window");
  }

  @Test
  void aFuzzyTermMayBeAsLongAsMemoryAllows() {
    String path = "abcdefg/".repeat(40);
    node.put("/paths", "{\"mappings\":{\"properties\":{\"p\":{\"type\":\"keyword\"}}}}").ok();
    post("/paths/_doc/1?refresh", "{'p':'" + path + "'}").ok();
    String query = "{'query':{'fuzzy':{'p':'%s'}}}";
    assertThat(post("/paths/_search", query.formatted("x" + path)).ids()).containsExactly("1");
    assertThat(post("/paths/_search", query.formatted(path.repeat(1000))).text())
        .contains("a long fuzzy term", "PERMANENT");
  }

  @Test
  void anAdjacencyMatrixTakesAThousandFilters() {
    for (int n = 0; n < 3; n++) {
      post("/matrix/_doc?refresh", "{'n':" + n + "}").ok();
    }
    String filters =
        list(1024, i -> "'%d':{'range':{'n':{'gte':%d,'lte':%d}}}".formatted(i, i, i + 1));
    JsonNode buckets =
        post(
                "/matrix/_search",
                "{'aggs':{'a':{'adjacency_matrix':{'filters':{"
                    + filters
                    + "}},'aggs':{'s':{'sum':{'field':'n'}}}}}}")
            .ok()
            .at("/aggregations/a/buckets");
    assertThat(
            buckets
                .valueStream()
                .map(
                    bucket ->
                        bucket.path("key").asText()
                            + "="
                            + bucket.path("doc_count")
                            + ","
                            + bucket.at("/s/value")))
        .containsExactly("0=2,1.0", "0&1=1,1.0", "1=2,3.0", "1&2=1,2.0", "2=1,2.0");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "'tokenizer':{'type':'pattern','pattern':'%s'}",
        "'tokenizer':'keyword','char_filter':[{'type':'pattern_replace','pattern':'%s'}]",
        "'tokenizer':'keyword','filter':[{'type':'pattern_replace','pattern':'%s'}]",
        "'tokenizer':'keyword','filter':[{'type':'pattern_capture','patterns':['%s']}]",
        "'tokenizer':'keyword','filter':[{'type':'keyword_marker','keywords_pattern':'%s'}]"
      })
  void aRunawayPatternIsStopped(String chain) {
    String body = "{" + chain + ",'text':'%s'}";
    refused(post("/_analyze", body.formatted("(.*a){25}x", "a".repeat(60))), "backtracks");
    refused(post("/_analyze", body.formatted("(a|bb)*x", "a".repeat(200_000))), "(a|bb)*x");
    post("/_analyze", body.formatted("(.*a){25}x", "aaa")).ok();
  }

  @Test
  void aFilterCannotLengthenATextWithoutEnd() {
    String mapping = "{'type':'mapping','mappings':['a => %s']}";
    String replace = "{'type':'pattern_replace','pattern':'a','replacement':'%s'}";
    String body = "{'tokenizer':'keyword','%s':[%s],'text':'%s','explain':%b}";
    String many = "a".repeat(5_000);
    for (boolean explain : List.of(false, true)) {
      Map.of(
              body.formatted("char_filter", mapping.formatted(many), many.repeat(20), explain),
              "lengthen",
              body.formatted(
                  "char_filter",
                  (mapping.formatted("aaaa") + ",").repeat(19) + mapping.formatted("b"),
                  many,
                  explain),
              "lengthen",
              body.formatted("char_filter", replace.formatted(many), many.repeat(20), explain),
              "replacement",
              body.formatted("filter", replace.formatted(many), many.repeat(6), explain),
              "replacement")
          .forEach((request, cause) -> refused(post("/_analyze", request), cause));
    }
    String words =
        "{'tokenizer':'whitespace','filter':[%s],'text':'%s'}"
            .formatted(replace.formatted(many), "a ".repeat(3_000));
    refused(post("/_analyze", words), "replacement");
    JsonNode tokens =
        post("/_analyze", body.formatted("char_filter", mapping.formatted(many), "aba", false))
            .ok();
    assertThat(tokens.findValuesAsText("token")).containsExactly(many + "b" + many);
    assertThat(tokens.findValuesAsText("end_offset")).containsExactly("3");
  }

  @Test
  void thePatternTokenizerSplitsOrCaptures() {
    String body = "{'tokenizer':{'type':'pattern',%s},'text':',ab,,c-d'}";
    JsonNode split = post("/_analyze", body.formatted("'pattern':','")).ok();
    assertThat(split.findValuesAsText("token")).containsExactly("ab", "c-d");
    assertThat(split.findValuesAsText("start_offset")).containsExactly("1", "5");
    JsonNode groups = post("/_analyze", body.formatted("'pattern':',([a-z])?','group':1")).ok();
    assertThat(groups.findValuesAsText("token")).containsExactly("a", "c");
    refused(post("/_analyze", body.formatted("'pattern':',','group':1")), "group");
  }

  private static void limit(int most, IntFunction<Reply> request, String name) {
    request.apply(most).ok();
    refused(request.apply(most + 1), name);
  }

  private static void refused(Reply reply, String... words) {
    assertThat(reply.status()).as(reply.text()).isEqualTo(400);
    assertThat(reply.text()).contains(words);
  }

  private static String list(int count, IntFunction<String> item) {
    return IntStream.range(0, count).mapToObj(item).collect(joining(","));
  }

  private static String objects(int depth) {
    return "{'a':".repeat(depth) + "1" + "}".repeat(depth);
  }

  private static String arrays(int depth, String values) {
    return "[".repeat(depth) + values + "]".repeat(depth);
  }

  private static String nested(int depth) {
    return "{'bool':{'must':".repeat(depth) + "{'match_all':{}}" + "}}".repeat(depth);
  }

  private static Reply search(String query) {
    return post("/in/_search", "{'query':" + query + "}");
  }

  /** Each character is one byte, so that a test can send what is not UTF-8. */
  private static Reply post(String path, String body) {
    return node.send(
        node.request(path)
            .header("Content-Type", "application/json")
            .POST(BodyPublishers.ofByteArray(body.replace('\'', '"').getBytes(ISO_8859_1))));
  }
}
