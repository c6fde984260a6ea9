package io.gannet.shard.store;

import io.gannet.common.GannetException;
import io.gannet.common.MemoryBudget;
import io.gannet.common.Units;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.Set;
import java.util.concurrent.atomic.AtomicLong;
import org.apache.lucene.index.FieldInfos;
import org.apache.lucene.index.IndexReader;
import org.apache.lucene.index.IndexWriter;
import org.apache.lucene.index.LeafReaderContext;
import org.apache.lucene.index.SegmentReader;

/**
 * The heap that a node's open segments and writers take, however few documents they have. It is
 * charged to the memory budget. Lucene does not tell it, so the sizes are from class histograms.
 */
final class OpenSegments {
  private static final long WRITER_BYTES = 10 << 10;
  private static final long BYTES_PER_WRITTEN_FIELD = 256;

  private static final long SEGMENT_BYTES = 5 << 10;

  /** A packed segment opens its fields on demand, and they are charged then. */
  private static final long BYTES_PER_OPEN_FIELD = 768;

  /** Segments with the same fields share one list of them. */
  private static final long BYTES_PER_LISTED_FIELD = 768;

  private final MemoryBudget budget;
  private final AtomicLong bytes = new AtomicLong();
  private final Set<IndexReader.CacheKey> segments = new HashSet<>();
  private final IdentityHashMap<FieldInfos, Integer> sharers = new IdentityHashMap<>();

  OpenSegments(MemoryBudget budget) {
    this.budget = budget;
  }

  /** Charges each new segment of an open reader until it closes. */
  void track(IndexReader reader) {
    for (LeafReaderContext leaf : reader.leaves()) {
      var segment = (SegmentReader) leaf.reader();
      FieldInfos fields = segment.getFieldInfos();
      boolean packed = segment.getSegmentInfo().info.getUseCompoundFile();
      long size = SEGMENT_BYTES + (packed ? 0 : fields.size() * BYTES_PER_OPEN_FIELD);
      if (opened(segment.getCoreCacheHelper().getKey(), fields, size)) {
        segment.getCoreCacheHelper().addClosedListener(key -> closed(key, fields, size));
      }
    }
  }

  private synchronized boolean opened(IndexReader.CacheKey segment, FieldInfos fields, long size) {
    boolean isNew = segments.add(segment);
    if (isNew) {
      add(size + (sharers.merge(fields, 1, Integer::sum) == 1 ? listBytes(fields) : 0));
    }
    return isNew;
  }

  private synchronized void closed(IndexReader.CacheKey segment, FieldInfos fields, long size) {
    segments.remove(segment);
    sharers.merge(fields, -1, Integer::sum);
    add(-size - (sharers.remove(fields, 0) ? listBytes(fields) : 0));
  }

  private static long listBytes(FieldInfos fields) {
    return fields.size() * BYTES_PER_LISTED_FIELD;
  }

  static long bytesOf(IndexWriter writer) {
    return WRITER_BYTES + writer.getFieldNames().size() * BYTES_PER_WRITTEN_FIELD;
  }

  void add(long change) {
    bytes.addAndGet(change);
    budget.force(change);
  }

  long bytes() {
    return bytes.get();
  }

  /** Whether segments should be merged sooner than would otherwise pay. */
  boolean isCrowded() {
    return bytes() > budget.limit() / 3 || MappedFiles.share() > 0.5;
  }

  /** Throws a 429 if writes, which make more segments, must wait for merges. */
  void admitWrite() {
    if (bytes() > budget.limit() / 2) {
      throw refusal(Units.formatBytes(bytes()) + ", over half of the memory budget", "add heap");
    } else if (MappedFiles.share() > 0.75) {
      throw refusal("over three quarters of the memory mappings", "raise [vm.max_map_count]");
    }
  }

  private static GannetException refusal(String taken, String remedy) {
    return new GannetException(
            429,
            "circuit_breaking_exception",
            "Data too large: [open segments] take %s; if merges do not end this, force-merge or delete indices, or %s"
                .formatted(taken, remedy))
        .with("durability", "TRANSIENT");
  }
}
