package io.gannet.shard.store;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import org.apache.lucene.index.MergeTrigger;
import org.apache.lucene.index.SegmentCommitInfo;
import org.apache.lucene.index.SegmentInfos;
import org.apache.lucene.index.TieredMergePolicy;
import org.jspecify.annotations.Nullable;

/**
 * Lucene's merge policy, with two precautions for a node of thousands of segments. A segment is
 * packed into one file if it is small, or once mappings run short: that writes it twice, but saves
 * ten mappings. Small segments are merged early once they crowd the node.
 */
final class SegmentPolicy extends TieredMergePolicy {
  private static final int FEWEST_TO_MERGE = 3;

  private final OpenSegments open;

  SegmentPolicy(OpenSegments open) {
    this.open = open;
  }

  @Override
  public @Nullable MergeSpecification findMerges(
      MergeTrigger trigger, SegmentInfos segments, MergeContext context) throws IOException {
    MergeSpecification usual = super.findMerges(trigger, segments, context);
    if (usual != null || !open.isCrowded()) {
      return usual;
    }
    List<SegmentCommitInfo> tiny = new ArrayList<>();
    for (SegmentCommitInfo segment : segments) {
      if (segment.sizeInBytes() < SegmentDrafts.SMALL_BYTES
          && !context.getMergingSegments().contains(segment)) {
        tiny.add(segment);
      }
    }
    if (tiny.size() < FEWEST_TO_MERGE) {
      return null;
    }
    MergeSpecification early = new MergeSpecification();
    early.add(new OneMerge(tiny));
    return early;
  }

  static boolean packs(long bytes) {
    return bytes < SegmentDrafts.SMALL_BYTES || MappedFiles.share() > 0.25;
  }

  @Override
  public boolean useCompoundFile(SegmentInfos all, SegmentCommitInfo merged, MergeContext context)
      throws IOException {
    return packs(merged.sizeInBytes());
  }
}
