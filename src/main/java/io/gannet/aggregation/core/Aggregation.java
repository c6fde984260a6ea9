package io.gannet.aggregation.core;

import java.io.IOException;
import java.util.List;
import org.apache.lucene.search.Query;
import org.jspecify.annotations.Nullable;

/**
 * One parsed aggregation, with those below it. It is immutable and knows no index.
 *
 * @param <P> what it finds in a shard
 */
public interface Aggregation<P extends Partial> {
  /**
   * Prepares to collect in one shard.
   *
   * @param owners a bound on the numbers of the parent's buckets, or {@link Aggregator#MANY}
   */
  Aggregator aggregator(AggregationContext context, int owners) throws IOException;

  /**
   * Its result for a query's matches, if it can be had from a small part of them. Only a request's
   * one aggregation is asked.
   */
  default @Nullable P fromFewOf(Query matches, AggregationContext context) throws IOException {
    return null;
  }

  /** Combines two or more partial results. It loses nothing that a later merge would need. */
  P merge(List<P> partials, Reduction reduction);

  /** Turns the partial result of all shards into the answer. */
  Result finish(P partial, Reduction reduction);

  /** Whether a shard in which the query matches nothing can still change the answer. */
  default boolean needsNonMatchingShards() {
    return true;
  }

  default boolean needsScores() {
    return false;
  }

  /** Whether its state per bucket is a few numbers, so that any number of buckets can have it. */
  default boolean isLight() {
    return false;
  }

  /** Whether its numbers are there before it is built, so that they can order its owners. */
  default boolean isKnownWhileCollecting() {
    return true;
  }

  /** Whether it has exactly one bucket, so that a path may lead through it. */
  default boolean isSingleBucket() {
    return false;
  }
}
