package io.gannet.aggregation.bucket;

import io.gannet.aggregation.core.AggregationContext;
import io.gannet.aggregation.core.Block;
import io.gannet.aggregation.core.Partial;
import io.gannet.aggregation.core.Style;
import io.gannet.aggregation.core.ValueSource;
import io.gannet.common.GannetException;
import java.io.IOException;
import java.util.Arrays;
import java.util.List;
import org.apache.lucene.index.LeafReaderContext;
import org.apache.lucene.search.BooleanClause.Occur;
import org.apache.lucene.search.BooleanQuery;
import org.apache.lucene.search.Query;
import org.jspecify.annotations.Nullable;

/** Counts terms among the matches, then in the background, and keeps the shard's best. */
final class SignificantTermsAggregator extends GroupingAggregator {
  private final SignificantTerms terms;
  private final ValueSource source;
  private final ValueSource.@Nullable Test filter;
  private final Query background;
  private final OwnerCounts subsets;

  SignificantTermsAggregator(
      SignificantTerms terms, AggregationContext context, ValueSource source, int owners)
      throws IOException {
    super(context, List.of(source), owners, terms.children(), terms.thresholds().shardSize());
    if (source.style().kind() == Style.Kind.DOUBLE) {
      throw GannetException.illegalArgument(
          "[significant_terms] cannot be used on the floating point field ["
              + terms.values().field()
              + "]");
    }
    this.terms = terms;
    this.source = source;
    filter = terms.filter().bind(source, context);
    subsets = new OwnerCounts(context);
    Query everything = context.everything(terms.nestedPath());
    io.gannet.query.Query narrowing = terms.background();
    background =
        narrowing == null
            ? everything
            : new BooleanQuery.Builder()
                .add(everything, Occur.FILTER)
                .add(context.queries().compileWithin(terms.nestedPath(), narrowing), Occur.FILTER)
                .build();
  }

  @Override
  public void collect(Block block) throws IOException {
    subsets.add(block);
    super.collect(block);
  }

  @Override
  public boolean collectWhole(LeafReaderContext segment) throws IOException {
    boolean done = super.collectWhole(segment);
    subsets.add(0, done ? segment.reader().numDocs() : 0);
    return done;
  }

  @Override
  public Partial[] build(int[] owners) throws IOException {
    Census census = Census.of(context, source, background);
    context.charge(8L * groups.index().limit());
    double[] scores = new double[groups.index().limit()];
    int[][] chosen = groups.bucketsOf(owners);
    for (int i = 0; i < owners.length; i++) {
      int[] candidates = groups.passing(chosen[i], filter);
      int count = 0;
      for (int bucket : candidates) {
        int documents = groups.index().count(bucket);
        if (documents >= terms.thresholds().shardMinDocCount()) {
          candidates[count++] = bucket;
          double score =
              terms
                  .significance()
                  .score(
                      documents,
                      (double) subsets.of(owners[i]),
                      census.count(groups.value(bucket, 0)),
                      (double) census.documents());
          scores[bucket] = Double.isNaN(score) ? 0 : score;
        }
      }
      int[] best =
          Best.of(
              candidates,
              count,
              terms.thresholds().shardSize(),
              (a, b) ->
                  scores[a] == scores[b] ? groups.compare(a, b) : scores[a] > scores[b] ? -1 : 1);
      chosen[i] = Best.sorted(best, groups::compare);
    }
    List<List<Bucket>> built = buckets(chosen);
    for (int i = 0; i < owners.length; i++) {
      List<Bucket> buckets = built.get(i);
      for (int at = 0; at < buckets.size(); at++) {
        buckets.set(at, buckets.get(at).withTally(census.count(groups.value(chosen[i][at], 0))));
      }
    }
    Partial[] found = new Partial[owners.length];
    Arrays.setAll(
        found,
        i ->
            new SignificantTerms.Found(
                source.style(), subsets.of(owners[i]), census.documents(), built.get(i)));
    return found;
  }
}
