package io.gannet.shard.store;

import java.io.IOException;
import java.lang.management.BufferPoolMXBean;
import java.lang.management.ManagementFactory;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import org.apache.lucene.index.MergeTrigger;
import org.apache.lucene.index.SegmentCommitInfo;
import org.apache.lucene.index.SegmentInfos;
import org.apache.lucene.index.TieredMergePolicy;
import org.jspecify.annotations.Nullable;

/**
 * Lucene's merge policy, with two precautions for a node of thousands of segments. A segment is
 * packed into one file once mappings run short: that writes it twice, but saves ten mappings, and a
 * JVM that has none left aborts. Tiny segments are merged early once they crowd the heap.
 */
final class SegmentPolicy extends TieredMergePolicy {
  private static final long LINUX_DEFAULT_MAPPINGS = 65_530;
  private static final long PLENTIFUL_MAPPINGS = allowedMappings() / 4;
  private static final BufferPoolMXBean MAPPED =
      ManagementFactory.getPlatformMXBeans(BufferPoolMXBean.class).stream()
          .filter(pool -> pool.getName().equals("mapped"))
          .findAny()
          .orElseThrow();

  /** An open segment of a dozen fields takes about this much, however few documents it has. */
  private static final long HEAP_BYTES_PER_SEGMENT = 32 << 10;

  private static final long CROWD = Runtime.getRuntime().maxMemory() / 8 / HEAP_BYTES_PER_SEGMENT;
  private static final long TINY_BYTES = 1 << 20;
  private static final int FEWEST_TO_MERGE = 3;

  /** Of all writers that share this heap. */
  private static final AtomicLong SEGMENTS = new AtomicLong();

  private final AtomicInteger ownSegments = new AtomicInteger();

  @Override
  public @Nullable MergeSpecification findMerges(
      MergeTrigger trigger, SegmentInfos segments, MergeContext context) throws IOException {
    MergeSpecification usual = super.findMerges(trigger, segments, context);
    if (count(segments.size()) <= CROWD || usual != null) {
      return usual;
    }
    List<SegmentCommitInfo> tiny = new ArrayList<>();
    for (SegmentCommitInfo segment : segments) {
      if (segment.sizeInBytes() < TINY_BYTES && !context.getMergingSegments().contains(segment)) {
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

  /** Notes how many segments this policy's writer has, and returns the number of all writers. */
  long count(int segments) {
    return SEGMENTS.addAndGet(segments - ownSegments.getAndSet(segments));
  }

  static boolean packsSegments() {
    return MAPPED.getCount() > PLENTIFUL_MAPPINGS;
  }

  @Override
  public boolean useCompoundFile(SegmentInfos all, SegmentCommitInfo merged, MergeContext context) {
    return packsSegments();
  }

  private static long allowedMappings() {
    try {
      return Long.parseLong(Files.readAllLines(Path.of("/proc/sys/vm/max_map_count")).getFirst());
    } catch (IOException notLinux) {
      return LINUX_DEFAULT_MAPPINGS;
    }
  }
}
