package io.gannet.shard.execution;

import java.io.IOException;

/** Proves, with the reader that would run the query, that a shard has nothing to add. */
public final class CanMatch {
  private static final Verdict MAY_MATCH = new Verdict(true, "");

  private CanMatch() {}

  /** {@code reason} is the proof in words, and empty if the shard may match. */
  public record Verdict(boolean mayMatch, String reason) {}

  /** The request must have been validated under this mapping, or a skip could hide its error. */
  public static Verdict check(ShardSearcher shard) throws IOException {
    QuerySpec spec = shard.spec();
    if (spec.aggregations() != null && spec.aggregations().needsNonMatchingShards()) {
      return MAY_MATCH;
    }
    String reason = spec.query().skipReason(shard.context());
    if (reason == null && shard.request().filter() != null) {
      reason = shard.request().filter().skipReason(shard.context());
    }
    return reason == null ? MAY_MATCH : new Verdict(false, reason);
  }
}
