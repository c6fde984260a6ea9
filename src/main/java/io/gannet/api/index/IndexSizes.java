package io.gannet.api.index;

import io.gannet.cluster.state.Copy;
import io.gannet.cluster.state.ShardRouting;
import io.gannet.common.ShardId;
import io.gannet.replication.CopyStats;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** What the nodes reported of their copies, to be looked up and added up. */
public final class IndexSizes {
  /**
   * The sum over some copies.
   *
   * @param copies how many reported
   * @param silent how many are started and did not report, so that the sums lack them
   */
  public record Size(
      int copies, int silent, long documents, long deleted, long segments, long bytes) {
    public static final Size NONE = new Size(0, 0, 0, 0, 0, 0);
    private static final Size SILENT = new Size(0, 1, 0, 0, 0, 0);

    public Size plus(Size other) {
      return new Size(
          copies + other.copies,
          silent + other.silent,
          documents + other.documents,
          deleted + other.deleted,
          segments + other.segments,
          bytes + other.bytes);
    }
  }

  private record Place(ShardId shard, String nodeId) {}

  private final Map<Place, Size> sizes = new HashMap<>();

  public IndexSizes(Map<String, List<CopyStats>> byNode) {
    for (CopyStats copy : byNode.values().stream().flatMap(List::stream).toList()) {
      var size = copy.size();
      sizes.put(
          new Place(copy.shard(), copy.nodeId()),
          new Size(
              1,
              0,
              size.documents(),
              size.deletedDocuments(),
              size.segments(),
              size.segmentBytes()));
    }
  }

  /** Nothing for a copy that is not started, or whose node did not answer. */
  public Size of(ShardRouting shard, @Nullable Copy copy) {
    return copy == null || !copy.isStarted()
        ? Size.NONE
        : sizes.getOrDefault(new Place(shard.id(), copy.nodeId()), Size.SILENT);
  }

  public Size primaries(List<ShardRouting> shards) {
    return shards.stream().map(shard -> of(shard, shard.primary())).reduce(Size.NONE, Size::plus);
  }

  public Size total(List<ShardRouting> shards) {
    return shards.stream()
        .flatMap(shard -> shard.copies().stream().map(copy -> of(shard, copy)))
        .reduce(Size.NONE, Size::plus);
  }
}
