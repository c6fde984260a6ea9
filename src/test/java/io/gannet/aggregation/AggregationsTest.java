package io.gannet.aggregation;

import static io.gannet.testing.Documents.json;
import static io.gannet.testing.Documents.quoted;
import static io.gannet.testing.Eventually.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.gannet.testing.Documents;
import io.gannet.testing.Reply;
import io.gannet.testing.TestCluster;
import io.gannet.testing.TestNode;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

/** The answers, worked out by hand, of each kind of aggregation over a few sales on two nodes. */
class AggregationsTest {
  private static final String MONTHS =
      "'date_histogram':{'field':'at','calendar_interval':'month'}";

  private static TestCluster cluster;
  private static TestNode node;

  @BeforeAll
  static void start() {
    cluster = TestCluster.start(2);
    node = cluster.node(0);
    Documents.create(
        node,
        "sales",
        4,
        """
        'item':{'type':'keyword'},'price':{'type':'double'},'units':{'type':'integer'},
        'at':{'type':'date'},'from':{'type':'ip'},'note':{'type':'text'},'ages':{'type':'integer_range'},
        'parts':{'type':'nested','properties':{'colour':{'type':'keyword'}}}\
        """);
    Documents.add(
        node,
        "sales",
        0,
        List.of(
            "{'item':'hat','price':10,'units':1,'at':'2024-01-05','from':'10.0.0.1','note':'wool','parts':[{'colour':'red'},{'colour':'red'}]}",
            "{'item':'hat','price':20,'units':3,'at':'2024-01-20','from':'10.0.0.200','note':'wool','parts':[{'colour':'blue'}]}",
            "{'item':'bag','price':50,'units':1,'at':'2024-02-10','from':'10.0.1.1','ages':{'gte':5,'lt':25}}",
            "{'item':'bag','price':30,'units':2,'at':'2024-04-01','parts':[{'colour':'red'}],'ages':[{'gte':12,'lte':13},{'gte':18,'lte':31}]}",
            "{'item':'map','price':40,'units':1,'at':'2024-04-30'}"));
  }

  @AfterAll
  static void stop() {
    cluster.close();
  }

  private static Reply search(String path, String query, String aggregations) {
    return node.post(
        path, quoted("{'size':0,'query':%s,'aggs':{%s}}".formatted(query, aggregations)));
  }

  private static JsonNode answer(String aggregation) {
    return search("/sales/_search", "{'match_all':{}}", "'a':{" + aggregation + "}")
        .ok()
        .at("/aggregations/a");
  }

  /** One member of each bucket; "-" where it is absent. */
  private static List<String> each(JsonNode aggregation, String pointer) {
    return aggregation.path("buckets").valueStream().map(b -> b.at(pointer).asText("-")).toList();
  }

  @Test
  void termsAreOrderedByASubAggregationAndFiltered() {
    JsonNode byPrice =
        answer(
            """
            'terms':{'field':'item','exclude':'m.*','order':{'cheap>price.max':'desc'}},
            'aggs':{'cheap':{'filter':{'range':{'price':{'lt':45}}},
                             'aggs':{'price':{'stats':{'field':'price'}}}}}\
            """);
    assertThat(each(byPrice, "/key")).containsExactly("bag", "hat");
    assertThat(each(byPrice, "/cheap/price/max")).containsExactly("30.0", "20.0");
    assertThat(
            each(
                answer("'multi_terms':{'terms':[{'field':'item'},{'field':'units'}],'size':2}"),
                "/key_as_string"))
        .containsExactly("bag|1", "bag|2");
    assertThat(each(answer("'rare_terms':{'field':'item'}"), "/key")).containsExactly("map");
  }

  @Test
  void multiTermsListsTheCombinationsThatDidNotMatch() {
    String pairs =
        "'a':{'multi_terms':{'terms':[{'field':'item'},{'field':'units'}],'min_doc_count':0}}";
    JsonNode found =
        search(
                "/sales/_search?pre_filter_shard_size=1",
                "{'range':{'at':{'gte':'2024-04-15'}}}",
                pairs + ",'by':{'terms':{'field':'item'},'aggs':{" + pairs + "}}")
            .ok();
    assertThat(found.at("/_shards/skipped").asInt()).isZero();
    JsonNode all = found.at("/aggregations/a");
    assertThat(each(all, "/key_as_string"))
        .containsExactly("map|1", "bag|1", "bag|2", "hat|1", "hat|3");
    assertThat(each(all, "/doc_count")).containsExactly("1", "0", "0", "0", "0");
    assertThat(each(found.at("/aggregations/by/buckets/0/a"), "/key_as_string"))
        .startsWith("map|1");
  }

  @Test
  void aPatternCannotFilterAddressesAndANumberInADateRangeIsAnEpoch() {
    String addresses = "'a':{'terms':{'field':'from','exclude':'10.*'}}";
    assertThat(search("/sales/_search", "{'match_all':{}}", addresses).status()).isEqualTo(400);
    assertThat(node.post("/sales/_search", quoted("{'query':{'range':{'at':{'gte':2025}}}}")).ids())
        .hasSize(5);
  }

  @Test
  void shardsWithoutMatchesStillCountWhereTheyMust() {
    JsonNode found =
        search(
                "/sales/_search?pre_filter_shard_size=1",
                "{'range':{'price':{'gte':50}}}",
                """
                'all':{'global':{},'aggs':{'units':{'sum':{'field':'units'}}}},
                'f':{'filter':{'match_all':{}},'aggs':{'t':{'terms':{'field':'item','min_doc_count':0}}}}\
                """)
            .ok()
            .path("aggregations");
    assertThat(found.path("all")).isEqualTo(json("{'doc_count':5,'units':{'value':8.0}}"));
    assertThat(each(found.at("/f/t"), "/key")).containsExactly("bag", "hat", "map");
    assertThat(each(found.at("/f/t"), "/doc_count")).containsExactly("1", "0", "0");
  }

  @Test
  void dateHistogramsFollowZonesOffsetsAndBounds() {
    JsonNode months =
        answer(
            """
            'date_histogram':{'field':'at','calendar_interval':'1M','time_zone':'America/New_York',
              'format':'yyyy-MM-dd','extended_bounds':{'min':'2023-12-31','max':'2024-05-01'}}\
            """);
    assertThat(each(months, "/key_as_string")).startsWith("2023-12-01").endsWith("2024-05-01");
    assertThat(each(months, "/doc_count")).containsExactly("0", "2", "1", "1", "1", "0");
    JsonNode shifted =
        answer("'date_histogram':{'field':'at','calendar_interval':'quarter','offset':'+10d'}");
    assertThat(each(shifted, "/key_as_string")).startsWith("2023-10-11T00:00:00.000Z");
    assertThat(each(shifted, "/doc_count")).containsExactly("1", "3", "1");
    JsonNode automatic = answer("'auto_date_histogram':{'field':'at','buckets':2}");
    assertThat(automatic.path("interval").asText()).isEqualTo("3M");
    assertThat(each(automatic, "/doc_count")).containsExactly("3", "2");
  }

  @Test
  void rangesOfEveryKind() {
    assertThat(
            answer("'ip_range':{'field':'from','ranges':[{'mask':'10.0.0.0/25'}]}").path("buckets"))
        .isEqualTo(
            json("[{'key':'10.0.0.0/25','from':'10.0.0.0','to':'10.0.0.128','doc_count':1}]"));
    JsonNode dates =
        answer(
            "'date_range':{'field':'at','format':'yyyy-MM','ranges':[{'from':'2024-02'},{'to':'2024-02'}]}");
    assertThat(each(dates, "/key")).containsExactly("*-2024-02", "2024-02-*");
    assertThat(each(dates, "/doc_count")).containsExactly("2", "3");
    assertThat(each(answer("'histogram':{'field':'ages','interval':10}"), "/doc_count"))
        .containsExactly("1", "2", "2", "1");
  }

  @Test
  void nestedObjectsAreCountedAndLeadBackToTheirDocuments() {
    JsonNode parts =
        answer(
            """
            'nested':{'path':'parts'},'aggs':{'colours':{'terms':{'field':'parts.colour'},
              'aggs':{'sales':{'reverse_nested':{},'aggs':{'price':{'sum':{'field':'price'}}}}}}}\
            """);
    assertThat(parts.path("doc_count").asInt()).isEqualTo(4);
    assertThat(each(parts.path("colours"), "/doc_count")).containsExactly("3", "1");
    assertThat(each(parts.path("colours"), "/sales/doc_count")).containsExactly("2", "1");
    assertThat(each(parts.path("colours"), "/sales/price/value")).containsExactly("40.0", "20.0");
  }

  @Test
  void significantTermsOfASample() {
    JsonNode sample =
        search(
                "/sales/_search",
                "{'match':{'note':'wool'}}",
                "'a':{'sampler':{},'aggs':{'s':{'significant_terms':{'field':'item','min_doc_count':1}}}}")
            .ok()
            .at("/aggregations/a/s");
    assertThat(sample)
        .isEqualTo(
            json(
                "{'doc_count':2,'bg_count':5,'buckets':[{'key':'hat','doc_count':2,'score':1.5,'bg_count':2}]}"));
  }

  @Test
  void metrics() {
    assertThat(answer("'weighted_avg':{'value':{'field':'price'},'weight':{'field':'units'}}"))
        .isEqualTo(json("{'value':27.5}"));
    assertThat(answer("'percentiles':{'field':'price','percents':[0,50,62.5,100]}"))
        .isEqualTo(json("{'values':{'0.0':10.0,'50.0':30.0,'62.5':35.0,'100.0':50.0}}"));
    assertThat(answer("'percentile_ranks':{'field':'price','values':[5,30,60]}"))
        .isEqualTo(json("{'values':{'5.0':0.0,'30.0':50.0,'60.0':100.0}}"));
    assertThat(answer("'median_absolute_deviation':{'field':'price'}"))
        .isEqualTo(json("{'value':10.0}"));
    JsonNode spread = answer("'extended_stats':{'field':'price'}");
    assertThat(spread.path("variance").asDouble()).isEqualTo(200);
    assertThat(spread.path("variance_sampling").asDouble()).isEqualTo(250);
    assertThat(answer("'avg':{'field':'unmapped'}")).isEqualTo(json("{'value':null}"));
  }

  @Test
  void topDocumentsAreMergedAcrossShards() {
    JsonNode hits =
        answer("'top_hits':{'from':1,'size':2,'sort':[{'price':'desc'}],'_source':false}");
    assertThat(hits.at("/hits/total/value").asInt()).isEqualTo(5);
    assertThat(hits.findValuesAsText("_id")).containsExactly("4", "3");
    assertThat(
            answer(
                "'top_metrics':{'sort':{'at':'desc'},'metrics':[{'field':'price'},{'field':'item'}]}"))
        .isEqualTo(
            json(
                "{'top':[{'sort':['2024-04-30T00:00:00.000Z'],'metrics':{'price':40.0,'item':'map'}}]}"));
  }

  @Test
  void pipelinesRunInTheOrderOfTheirInputs() {
    JsonNode months =
        answer(
            MONTHS
                + """
                ,'aggs':{'change':{'derivative':{'buckets_path':'total'}},
                  'total':{'cumulative_sum':{'buckets_path':'price'}},
                  'lagged':{'serial_diff':{'buckets_path':'price','lag':2}},
                  'price':{'sum':{'field':'price'}}}\
                """);
    assertThat(each(months, "/total/value")).containsExactly("30.0", "80.0", "80.0", "150.0");
    assertThat(each(months, "/change/value")).containsExactly("-", "50.0", "-", "-");
    assertThat(each(months, "/lagged/value")).containsExactly("-", "-", "-", "20.0");
    JsonNode best =
        answer(
            MONTHS
                + """
                ,'aggs':{'price':{'sum':{'field':'price'}},
                  'best':{'bucket_sort':{'sort':[{'price':'desc'}],'from':1}}}\
                """);
    assertThat(each(best, "/price/value")).containsExactly("50.0", "30.0");
  }

  @Test
  void scriptsGiveValues() {
    assertThat(answer("'sum':{'script':'doc.price.value * doc.units.value'}").path("value").asInt())
        .isEqualTo(220);
    assertThat(
            answer(
                "'max':{'field':'price','script':{'source':'_value *"
                    + " params.rate','params':{'rate':2}}}"))
        .isEqualTo(json("{'value':100.0}"));
    assertThat(answer("'min':{'script':'params._source.price + _score'}"))
        .isEqualTo(json("{'value':11.0}"));
    String lastLetters = "'script':'doc.item.value.substring(1)'";
    assertThat(
            each(answer("'terms':{" + lastLetters + ",'order':{'_key':'asc'},'size':2}"), "/key"))
        .containsExactly("ag", "ap");
    JsonNode page =
        answer(
            "'composite':{'sources':[{'k':{'terms':{"
                + lastLetters
                + ",'order':'desc'}}}],'after':{'k':'at'}}");
    assertThat(each(page, "/key/k")).containsExactly("ap", "ag");
    JsonNode shifted =
        answer(
            "'date_histogram':{'script':'doc.at.value.plusDays(1)','calendar_interval':'month'}");
    assertThat(each(shifted, "/doc_count")).containsExactly("2", "1", "0", "1", "1");
    assertThat(
            each(
                answer("'histogram':{'script':'doc.price.value / 2','interval':10}"), "/doc_count"))
        .containsExactly("1", "2", "2");
  }

  @Test
  void scriptsOverBuckets() {
    JsonNode months =
        answer(
            MONTHS
                + """
                ,'aggs':{'price':{'sum':{'field':'price'}},
                  'mean':{'moving_fn':{'buckets_path':'price','window':2,'script':'MovingFunctions.unweightedAvg(values)'}},
                  'each':{'bucket_script':{'buckets_path':{'p':'price','n':'_count'},'script':'params.p / params.n'}},
                  'dear':{'bucket_selector':{'buckets_path':{'e':'each'},'script':'params.e > 20'}}}\
                """);
    assertThat(each(months, "/each/value")).containsExactly("50.0", "35.0");
    assertThat(each(months, "/mean/value")).containsExactly("30.0", "40.0");
  }

  @Test
  void clustersFollowTheGaps() {
    JsonNode clusters = answer("'variable_width_histogram':{'field':'units','buckets':3}");
    assertThat(each(clusters, "/key")).containsExactly("1.0", "2.0", "3.0");
    assertThat(each(answer("'variable_width_histogram':{'field':'at','buckets':2}"), "/doc_count"))
        .containsExactly("3", "2");
  }

  @Test
  void joinsLeadToChildrenAndBack() {
    Documents.create(
        node,
        "forum",
        1,
        "'link':{'type':'join','relations':{'question':'answer'}},'tag':{'type':'keyword'}");
    Documents.bulk(
        node,
        "forum",
        """
        {'index':{'_id':'1'}}
        {'link':'question','tag':['java','jvm']}
        {'index':{'_id':'2'}}
        {'link':'question','tag':'java'}
        {'index':{'_id':'3','routing':'1'}}
        {'link':{'name':'answer','parent':'1'}}
        {'index':{'_id':'4','routing':'1'}}
        {'link':{'name':'answer','parent':'1'}}
        {'index':{'_id':'5','routing':'2'}}
        {'link':{'name':'answer','parent':'2'}}
        """);
    JsonNode tags =
        search(
                "/forum/_search",
                "{'match_all':{}}",
                """
                'a':{'terms':{'field':'tag'},'aggs':{'answers':{'children':{'type':'answer'},
                  'aggs':{'questions':{'parent':{'type':'answer'}}}}}}\
                """)
            .ok()
            .at("/aggregations/a");
    assertThat(each(tags, "/answers/doc_count")).containsExactly("3", "2");
    assertThat(each(tags, "/answers/questions/doc_count")).containsExactly("2", "1");
  }

  @Test
  void typedKeysAndMetaAtEveryDepth() {
    JsonNode found =
        search(
                "/sales/_search?typed_keys=true",
                "{'match_all':{}}",
                """
                'u':{'terms':{'field':'units'},'aggs':{'p':{'terms':{'field':'price'}},'m':{'max':{'field':'price'}}}},
                'top':{'max_bucket':{'buckets_path':'u>m'},'meta':{'x':1}}\
                """)
            .ok()
            .path("aggregations");
    assertThat(found.at("/lterms#u/buckets/0/dterms#p/buckets").size()).isEqualTo(3);
    assertThat(found.path("bucket_metric_value#top"))
        .isEqualTo(json("{'value':50.0,'keys':['1'],'meta':{'x':1}}"));
  }

  @Test
  void aCenturyOfSecondsIsRefusedAndLeavesNothingCharged() {
    String century =
        "'a':{'date_histogram':{'field':'at','fixed_interval':'1s','extended_bounds':{'min':'1950','max':'2050'}}}";
    // The column cache rightly keeps the field, so it is filled first.
    String uncached = "/sales/_search?request_cache=false";
    search(uncached, "{'match_all':{}}", "'a':{" + MONTHS + "}").ok();
    search(uncached, "{'match_all':{}}", "'a':{" + MONTHS + "}").ok();
    long before = node.node().budget().used();
    search(uncached, "{'match_all':{}}", century).error(400, "too_many_buckets_exception");
    eventually(() -> assertThat(node.node().budget().used()).isLessThanOrEqualTo(before));
  }

  @Test
  void aFullMemoryBudgetRefusesTheSearch() {
    long all = node.node().budget().limit() - 20_000;
    node.node().budget().force(all);
    try {
      search(
              "/sales/_search?allow_partial_search_results=false",
              "{'match_all':{}}",
              "'a':{" + MONTHS + "}")
          .error(429, "circuit_breaking_exception");
    } finally {
      node.node().budget().release(all);
    }
    assertThat(each(answer(MONTHS), "/doc_count")).hasSize(4);
  }

  @Test
  void theHashesOfAFieldsTermsAreCharged() {
    Documents.create(node, "codes", 1, "'code':{'type':'keyword'}");
    List<Integer> many = IntStream.range(0, 100_000).boxed().toList();
    Documents.add(node, "codes", 0, List.of("{'code':0}", "{'code':" + many + "}"));
    String path = "/codes/_search?allow_partial_search_results=false&request_cache=false";
    String first = "{'ids':{'values':['0']}}";
    long most = node.node().budget().limit() - 500_000;
    node.node().budget().force(most);
    try {
      search(path, first, "'a':{'value_count':{'field':'code'}}").ok();
      search(path, first, "'a':{'cardinality':{'field':'code'}}")
          .error(429, "circuit_breaking_exception");
    } finally {
      node.node().budget().release(most);
      node.delete("/codes").ok();
    }
  }

  @Test
  void badRequestsAreRefusedByName() {
    List<List<String>> cases =
        List.of(
            List.of("'trems':{'field':'item'}", "did you mean [terms]"),
            List.of("'terms':{'field':'item','sise':3}", "did you mean [size]"),
            List.of("'terms':{'field':'item','size':0}", "[size] must be greater than 0"),
            List.of("'terms':{'field':'note'}", "Fielddata is disabled"),
            List.of("'terms':{'field':'item','order':{'x':'asc'}}", "order path [x]"),
            List.of("'terms':{'field':'item','include':'('}", "Invalid pattern"),
            List.of("'avg':{'field':'item'}", "not supported for aggregation [avg]"),
            List.of("'avg':{'field':'price'},'aggs':{'b':{'global':{}}}", "sub-aggregations"),
            List.of("'missing':{'field':'item'},'aggs':{'b':{'global':{}}}", "top level"),
            List.of(
                "'date_histogram':{'field':'at','calendar_interval':'2d'}", "calendar interval"),
            List.of(
                "'date_histogram':{'field':'at','fixed_interval':'1h','time_zone':'Mars'}", "Mars"),
            List.of("'histogram':{'field':'price','interval':0}", "[interval] must be >0"),
            List.of("'histogram':{'field':'price','interval':1e-300}", "too many buckets"),
            List.of("'derivative':{'buckets_path':'_count'}", "as parent"),
            List.of("'sum_bucket':{'buckets_path':'nothing>x'}", "No aggregation found"));
    for (List<String> each : cases) {
      Reply reply = search("/sales/_search", "{'match_all':{}}", "'a':{" + each.getFirst() + "}");
      assertThat(reply.status()).as(reply.text()).isEqualTo(400);
      assertThat(reply.text()).contains(each.getLast());
    }
  }
}
