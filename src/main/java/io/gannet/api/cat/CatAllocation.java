package io.gannet.api.cat;

import static io.gannet.api.cat.Column.number;
import static io.gannet.api.cat.Column.text;

import io.gannet.api.Request;
import io.gannet.api.Response;
import io.gannet.api.cluster.Health;
import io.gannet.api.index.IndexSizes;
import io.gannet.api.index.IndexSizes.Size;
import io.gannet.cluster.state.ClusterState;
import io.gannet.cluster.state.Copy;
import io.gannet.cluster.state.DiskUse;
import io.gannet.cluster.state.Member;
import io.gannet.cluster.state.NodeInfo;
import io.gannet.cluster.state.ShardRouting;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** {@code _cat/allocation}: copies and disk by data node, as the allocator sees them. */
final class CatAllocation {
  /** The row without a member counts the unassigned copies. */
  private record Row(@Nullable Member member, int copies, Size size) {
    @Nullable Object of(Function<Member, Object> part) {
      return member == null ? null : part.apply(member);
    }
  }

  private static final Table<Row> TABLE =
      new Table<>(
          List.<Column<Row>>of(
              number("shards,s", "shard copies", Row::copies),
              number(
                  "disk.indices,di,diskIndices",
                  "their size",
                  row -> row.size.silent() > 0 ? null : row.of(_ -> Cell.bytes(row.size.bytes()))),
              disk("disk.used,du,diskUsed", "used disk", disk -> Cell.bytes(disk.usedBytes())),
              disk("disk.avail,da,diskAvail", "free disk", disk -> Cell.bytes(disk.freeBytes())),
              disk(
                  "disk.total,dt,diskTotal",
                  "size of the disk",
                  disk -> Cell.bytes(disk.totalBytes())),
              disk("disk.percent,dp,diskPercent", "used share", disk -> (int) disk.usedPercent()),
              text("host,h", "address", row -> row.of(member -> member.node().host())),
              text("ip", "address", row -> row.of(member -> member.node().host())),
              text(
                  "node,n",
                  "node name",
                  row -> row.member == null ? "UNASSIGNED" : row.member.node().name()),
              text(
                  "node.role,r,role,nodeRole",
                  "roles",
                  row -> row.of(member -> CatNodes.roles(member.node())))));

  private CatAllocation() {}

  static Response render(Request request, ClusterState state, IndexSizes sizes) {
    List<Row> rows = new ArrayList<>();
    for (NodeInfo node : CatNodes.byName(state)) {
      int copies = 0;
      Size size = Size.NONE;
      for (ShardRouting shard : state.shardsOn(node.id())) {
        Copy copy = shard.copyOn(node.id());
        copies += copy == null || copy.isOffline() ? 0 : 1;
        size = size.plus(sizes.of(shard, copy));
      }
      if (node.holdsData()) {
        rows.add(new Row(state.member(node.id()), copies, size));
      }
    }
    long now = request.task().clock().epochMillis();
    int unassigned = Health.of(state, state.indices(), now).unassigned();
    if (unassigned > 0) {
      rows.add(new Row(null, unassigned, Size.NONE));
    }
    return TABLE.render(rows, request.parameters());
  }

  private static Column<Row> disk(
      String names, String description, Function<DiskUse, Object> part) {
    return number(names, description, row -> row.of(member -> part.apply(member.disk())));
  }
}
