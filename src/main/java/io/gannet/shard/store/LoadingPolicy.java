package io.gannet.shard.store;

import java.io.IOException;
import java.util.function.BooleanSupplier;
import org.apache.lucene.index.FilterMergePolicy;
import org.apache.lucene.index.MergePolicy;
import org.apache.lucene.index.MergeTrigger;
import org.apache.lucene.index.SegmentInfos;
import org.apache.lucene.index.TieredMergePolicy;
import org.jspecify.annotations.Nullable;

/**
 * Merges more segments at a time, and so copies each document less often, while a shard is being
 * loaded. The flush that ends the load brings it back to the few segments that searches want.
 */
final class LoadingPolicy extends FilterMergePolicy {
  private static final int SEGMENTS_PER_TIER = 20;

  private final TieredMergePolicy wide = new TieredMergePolicy();
  private final BooleanSupplier loading;

  LoadingPolicy(MergePolicy usual, BooleanSupplier loading) {
    super(usual);
    this.loading = loading;
    wide.setSegmentsPerTier(SEGMENTS_PER_TIER).setMaxMergeAtOnce(SEGMENTS_PER_TIER);
  }

  @Override
  public @Nullable MergeSpecification findMerges(
      MergeTrigger trigger, SegmentInfos segments, MergeContext context) throws IOException {
    return (loading.getAsBoolean() ? wide : in).findMerges(trigger, segments, context);
  }
}
