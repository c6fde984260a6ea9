package io.gannet.shard.store;

import java.io.IOException;
import java.lang.management.BufferPoolMXBean;
import java.lang.management.ManagementFactory;
import java.nio.file.Files;
import java.nio.file.Path;
import org.apache.lucene.index.SegmentCommitInfo;
import org.apache.lucene.index.SegmentInfos;
import org.apache.lucene.index.TieredMergePolicy;

/**
 * Lucene's merge policy, which here packs a segment into one file only when mappings run short.
 * Packing writes a segment twice, but saves ten mappings, and a JVM that has none left aborts.
 */
final class SegmentPolicy extends TieredMergePolicy {
  private static final long LINUX_DEFAULT_MAPPINGS = 65_530;
  private static final long PLENTIFUL_MAPPINGS = allowedMappings() / 4;
  private static final BufferPoolMXBean MAPPED =
      ManagementFactory.getPlatformMXBeans(BufferPoolMXBean.class).stream()
          .filter(pool -> pool.getName().equals("mapped"))
          .findAny()
          .orElseThrow();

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
