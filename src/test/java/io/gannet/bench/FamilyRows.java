package io.gannet.bench;

import static io.gannet.bench.Group.FETCH;
import static io.gannet.bench.Rows.json;

import java.util.Random;

/** A row for each further family of aggregation, and for each thing that a hit can show. */
record FamilyRows(Rows rows, Corpus text, Corpus packages) {
  void add() {
    metrics();
    buckets();
    hits();
  }

  private void metrics() {
    inMonth(
        "metrics, in a month",
        "{'a':{'extended_stats':{'field':'delay'}},'b':{'max':{'field':'distance'}},"
            + "'c':{'weighted_avg':{'value':{'field':'delay'},'weight':{'field':'distance'}}}}");
    inMonth("percentiles, in a month", "{'estimate':{'percentiles':{'field':'delay'}}}");
    inMonth("cardinality, in a month", "{'estimate':{'cardinality':{'field':'route'}}}");
    inMonth(
        "scripted sum, in a month",
        "{'a':{'sum':{'script':'doc.delay.value > 0 ? doc.delay.value * doc.distance.value :"
            + " 0'}}}");
  }

  private void buckets() {
    inMonth(
        "range and filters, in a month",
        "{'a':{'range':{'field':'distance','ranges':[{'to':500},{'from':500,'to':1500},{'from':1500}]}},"
            + "'b':{'filters':{'filters':{'late':{'term':{'status':'late'}},'texas':{'term':{'origin.state':'TX'}}}}}}");
    inMonth(
        "composite, in a month",
        "{'a':{'composite':{'size':100,'sources':[{'state':{'terms':{'field':'origin.state'}}},"
            + "{'status':{'terms':{'field':'status'}}}]}}}");
    rows.aggregate(
        "terms with top_hits, under a match",
        "packages",
        this::described,
        "{'terms':{'field':'section','shard_size':100},'aggs':{'b':{'top_hits':"
            + "{'size':3,'sort':[{'size':'desc'},'sha256'],'_source':['name']}}}}");
    rows.body(
        Group.AGGREGATION,
        "significant and rare terms, under a match",
        "packages",
        r ->
            json(
                "{'size':0,'query':%s,'aggs':{'a':{'significant_terms':{'field':'section','shard_size':100}},"
                    + "'b':{'rare_terms':{'field':'section'}}}}",
                described(r)));
    inMonth(
        "histogram with pipelines, in a month",
        "{'a':{'histogram':{'field':'distance','interval':250},'aggs':{'sum':{'sum':{'field':'delay'}},"
            + "'change':{'derivative':{'buckets_path':'sum'}},'total':{'cumulative_sum':{'buckets_path':'sum'}}}},"
            + "'b':{'max_bucket':{'buckets_path':'a>sum'}}}");
  }

  private void hits() {
    rows.body(
        Group.FULL_TEXT,
        "highlight",
        "text",
        r ->
            json(
                "{'query':%s,'highlight':{'fields':{'body':{'number_of_fragments':0}}}}",
                rows.match(r)));
    showing("source filtering", "'size':50,'_source':['name','version','tags']");
    showing(
        "fields and docvalue_fields",
        "'size':50,'_source':false,'fields':['name','description'],'docvalue_fields':['section','size']");
    showing(
        "script_fields",
        "'size':50,'script_fields':{'mb':{'script':'doc.installed_size.empty ? 0 :"
            + " doc.installed_size.value / 1024.0'}}");
    showing("explain", "'explain':true");
    showing("collapse", "'collapse':{'field':'section'},'sort':[{'size':'desc'},'sha256']");
    rows.body(
        FETCH,
        "term suggester",
        "text",
        r ->
            json(
                "{'size':0,'suggest':{'s':{'text':%s,'term':{'field':'body'}}}}",
                Rows.words(r, text, "body", 2).replace('e', 'a')));
  }

  private void inMonth(String name, String aggregations) {
    rows.body(
        Group.AGGREGATION,
        name,
        "events",
        r -> json("{'size':0,'query':%s,'aggs':%s}", rows.days(r, 30), json(aggregations)));
  }

  private void showing(String name, String members) {
    rows.body(FETCH, name, "packages", r -> json("{'query':%s,%s}", described(r), json(members)));
  }

  private String described(Random random) {
    return json("{'match':{'description':%s}}", Rows.words(random, packages, "description", 2));
  }
}
