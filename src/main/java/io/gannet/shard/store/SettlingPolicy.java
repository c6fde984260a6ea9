package io.gannet.shard.store;

import java.io.IOException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.lucene.index.DirectoryReader;
import org.apache.lucene.index.FilterMergePolicy;
import org.apache.lucene.index.MergePolicy;
import org.apache.lucene.index.MergeTrigger;
import org.apache.lucene.index.SegmentCommitInfo;
import org.apache.lucene.index.SegmentInfos;
import org.apache.lucene.index.StandardDirectoryReader;
import org.jspecify.annotations.Nullable;

/**
 * Joins a shard's small segments when asked to. A search looks up each term in each segment, which
 * for a small one costs more than reading its matches.
 */
final class SettlingPolicy extends FilterMergePolicy {
  /** A shard asks after each so many searches, unless it is being written. */
  static final int SEARCHES = 1000;

  private static final int FEWEST_SEGMENTS = 3;

  /** Larger segments are worth a lookup each, and let threads share a search. */
  private static final long MOST_BYTES = 64 << 20;

  SettlingPolicy(MergePolicy usual) {
    super(usual);
  }

  /** Spares a shard that has settled the opening of its writer. */
  static boolean wouldMerge(DirectoryReader reader) throws IOException {
    return !worthJoining(((StandardDirectoryReader) reader).getSegmentInfos().asList()).isEmpty();
  }

  @Override
  public @Nullable MergeSpecification findMerges(
      MergeTrigger trigger, SegmentInfos segments, MergeContext context) throws IOException {
    if (trigger != MergeTrigger.EXPLICIT) {
      return in.findMerges(trigger, segments, context);
    }
    List<SegmentCommitInfo> idle = new ArrayList<>(segments.asList());
    idle.removeAll(context.getMergingSegments());
    List<SegmentCommitInfo> small = worthJoining(idle);
    if (small.isEmpty()) {
      return in.findMerges(trigger, segments, context);
    }
    MergeSpecification settling = new MergeSpecification();
    settling.add(new OneMerge(small));
    return settling;
  }

  /**
   * The most of the smallest, in their given order, of which none is over half of the whole. So a
   * trickle of writes never has a large segment copied again and again.
   */
  private static List<SegmentCommitInfo> worthJoining(List<SegmentCommitInfo> segments)
      throws IOException {
    Map<SegmentCommitInfo, Long> sizes = new HashMap<>();
    for (SegmentCommitInfo segment : segments) {
      sizes.put(segment, segment.sizeInBytes());
    }
    List<SegmentCommitInfo> ascending =
        segments.stream().sorted(Comparator.comparing(sizes::get)).toList();
    int taken = 0;
    long total = 0;
    for (int count = 1; count <= ascending.size(); count++) {
      long largest = ascending.get(count - 1).sizeInBytes();
      total += largest;
      if (count >= FEWEST_SEGMENTS && total <= MOST_BYTES && largest <= total / 2) {
        taken = count;
      }
    }
    return segments.stream().filter(ascending.subList(0, taken)::contains).toList();
  }
}
