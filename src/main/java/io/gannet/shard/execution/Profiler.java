package io.gannet.shard.execution;

import io.gannet.common.JsonOut;
import java.io.IOException;
import java.util.Map;
import java.util.TreeMap;
import org.apache.lucene.index.Term;
import org.apache.lucene.sandbox.search.QueryProfilerIndexSearcher;
import org.apache.lucene.sandbox.search.QueryProfilerResult;
import org.apache.lucene.search.BoostQuery;
import org.apache.lucene.search.CollectionStatistics;
import org.apache.lucene.search.Query;
import org.apache.lucene.search.ScoreMode;
import org.apache.lucene.search.TermQuery;
import org.apache.lucene.search.TermStatistics;
import org.apache.lucene.search.Weight;
import org.apache.lucene.util.BytesRef;

/** Times each query of a shard's search, and reports in the shape of Elasticsearch's profile. */
final class Profiler extends QueryProfilerIndexSearcher {
  private final ShardSearcher shard;
  private final long startNanos;
  private boolean rewriting;

  Profiler(ShardSearcher shard) {
    super(shard.getIndexReader());
    this.shard = shard;
    startNanos = shard.task().clock().nanos();
    setSimilarity(shard.getSimilarity());
    setQueryCache(null);
  }

  /** A join runs a search while it is rewritten, and Lucene's timer cannot be started twice. */
  @Override
  public Query rewrite(Query query) throws IOException {
    if (rewriting) {
      return shard.rewriteUntimed(query);
    }
    rewriting = true;
    try {
      return super.rewrite(query);
    } finally {
      rewriting = false;
    }
  }

  @Override
  public Weight createWeight(Query query, ScoreMode mode, float boost) throws IOException {
    // A boost weighs its query itself, without coming back here.
    Query weighed = query instanceof BoostQuery boosted ? boosted.getQuery() : query;
    return weighed instanceof TermQuery term && term.getTermStates() != null
        ? shard.asBlendedTerm(() -> super.createWeight(query, mode, boost))
        : super.createWeight(query, mode, boost);
  }

  @Override
  public TermStatistics termStatistics(Term term, int docFreq, long totalTermFreq)
      throws IOException {
    return shard.termStatistics(term, docFreq, totalTermFreq);
  }

  @Override
  public CollectionStatistics collectionStatistics(String field) throws IOException {
    return shard.collectionStatistics(field);
  }

  /** A query appears once for each pass that ran it. */
  BytesRef report() {
    JsonOut out = new JsonOut(2048).array().object().array("query");
    getProfileResult().forEach(query -> write(out, query));
    out.end().field("rewrite_time", getRewriteTime()).array("collector").object();
    out.field("name", "QueryPhase").field("reason", "search_query_phase");
    out.field("time_in_nanos", shard.task().clock().nanos() - startNanos);
    return out.end().end().end().end().finish();
  }

  private static void write(JsonOut out, QueryProfilerResult query) {
    Map<String, Long> breakdown = new TreeMap<>(query.getTimeBreakdown());
    for (var segments : query.getAggregatedQueryLeafBreakdowns()) {
      segments.getTimeBreakdown().forEach((step, value) -> breakdown.merge(step, value, Long::sum));
    }
    out.object().field("type", query.getQueryName()).field("description", query.getDescription());
    out.field("time_in_nanos", query.getTotalTime()).name("breakdown").any(breakdown);
    if (!query.getProfiledChildren().isEmpty()) {
      out.array("children");
      query.getProfiledChildren().forEach(child -> write(out, child));
      out.end();
    }
    out.end();
  }
}
