package io.gannet.aggregation.bucket;

import io.gannet.aggregation.core.AggregationContext;
import io.gannet.aggregation.core.BucketIndex;
import io.gannet.aggregation.core.Partial;
import io.gannet.aggregation.core.ValueSource;
import java.io.IOException;
import java.util.Arrays;
import java.util.List;
import java.util.function.IntBinaryOperator;
import org.jspecify.annotations.Nullable;

/** Finds a shard's top terms, and how wrong leaving out the others can make a count. */
final class TermsAggregator extends GroupingAggregator {
  private final Terms terms;
  private final Thresholds thresholds;
  private final List<ValueSource> sources;
  private final ValueSource.@Nullable Test filter;

  TermsAggregator(Terms terms, AggregationContext context, List<ValueSource> sources, int owners)
      throws IOException {
    super(
        context,
        sources,
        owners,
        terms.children(),
        terms.order().needsChildren() ? MANY : terms.thresholds().shardSize());
    this.terms = terms;
    this.thresholds = terms.thresholds();
    this.sources = sources;
    this.filter = terms.filter().bind(sources.getFirst(), context);
  }

  @Override
  public Partial[] build(int[] owners) throws IOException {
    int[][] candidates = groups.bucketsOf(owners);
    for (int i = 0; i < owners.length; i++) {
      candidates[i] = groups.passing(candidates[i], filter);
    }
    if (thresholds.minDocCount() == 0) {
      addUnmatched(owners, candidates);
    }
    IntBinaryOperator order = terms.order().inShard(this, concatenate(candidates));
    long[] otherDocs = new long[owners.length];
    long[] errors = new long[owners.length];
    int[][] chosen = new int[owners.length][];
    for (int i = 0; i < owners.length; i++) {
      context.checkpoint();
      int[] frequent = candidates[i].clone();
      int count = 0;
      for (int bucket : candidates[i]) {
        int documents = groups.index().count(bucket);
        otherDocs[i] += documents;
        if (documents >= thresholds.shardMinDocCount()) {
          frequent[count++] = bucket;
        }
      }
      int[] best = best(frequent, count, order);
      for (int bucket : best) {
        otherDocs[i] -= groups.index().count(bucket);
      }
      errors[i] = error(best, count < candidates[i].length);
      chosen[i] = Best.sorted(best, groups::compare);
    }
    List<List<Bucket>> built = buckets(chosen);
    Partial[] found = new Partial[owners.length];
    for (int i = 0; i < owners.length; i++) {
      long error = errors[i];
      List<Bucket> buckets = built.get(i);
      buckets.replaceAll(bucket -> error > 0 ? bucket.withTally(error) : bucket);
      found[i] = new Terms.Found(styles, buckets, otherDocs[i], error, 1);
    }
    return found;
  }

  /** The buckets to return. If some are left out for their count, the worst kept comes last. */
  private int[] best(int[] buckets, int count, IntBinaryOperator order) {
    int wanted = thresholds.shardSize();
    if (count < wanted) {
      return Arrays.copyOf(buckets, count);
    } else if (terms.order().startsWithKey()
        && groups.listsByKey()
        && thresholds.minDocCount() > 0) {
      int from = terms.order().criteria().getFirst().ascending() ? 0 : count - wanted;
      return Arrays.copyOfRange(buckets, from, from + wanted);
    }
    return Best.of(buckets, count, wanted, order);
  }

  /** The most documents that a term which is not among the best can have here. */
  private long error(int[] best, boolean droppedRare) {
    if (best.length < thresholds.shardSize() || terms.order().startsWithKey()) {
      return droppedRare ? thresholds.shardMinDocCount() - 1 : 0;
    }
    return terms.order().startsWithLargestCount()
        ? groups.index().count(best[best.length - 1])
        : Terms.UNKNOWN_ERROR;
  }

  /**
   * Adds empty buckets for terms of documents that did not match. Empty buckets differ only by key,
   * so only the least and the greatest few can be among the best.
   */
  private void addUnmatched(int[] owners, int[][] candidates) throws IOException {
    Groups visible = Census.of(context, sources, context.everything(terms.nestedPath())).groups();
    int[] all = visible.passing(visible.bucketsOf(new int[] {0})[0], filter);
    int[] byKey = Best.sorted(all, visible::compare);
    BucketIndex index = groups.index();
    for (int i = 0; i < owners.length; i++) {
      if (owners[i] == NO_BUCKET) {
        continue;
      }
      context.checkpoint();
      int end = (int) Math.min(byKey.length, (long) thresholds.shardSize() + candidates[i].length);
      int count = candidates[i].length;
      context.charge(8L * end);
      int[] extended = Arrays.copyOf(candidates[i], count + 2 * end);
      int skipped = Math.max(0, byKey.length - 2 * end);
      for (int taken = 0; taken < byKey.length - skipped; taken++) {
        int at = taken < end ? taken : taken + skipped;
        int bucket = groups.addLike(owners[i], visible, byKey[at]);
        if (index.count(bucket) == 0) {
          extended[count++] = bucket;
        }
      }
      candidates[i] = Arrays.copyOf(extended, count);
    }
  }
}
