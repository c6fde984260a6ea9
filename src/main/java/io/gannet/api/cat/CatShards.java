package io.gannet.api.cat;

import static io.gannet.api.cat.Column.number;
import static io.gannet.api.cat.Column.text;

import io.gannet.api.Request;
import io.gannet.api.Response;
import io.gannet.api.cluster.CopyView;
import io.gannet.api.index.IndexSizes;
import io.gannet.api.index.IndexSizes.Size;
import io.gannet.cluster.state.ClusterState;
import io.gannet.cluster.state.Copy;
import io.gannet.cluster.state.IndexMetadata;
import io.gannet.cluster.state.IndexOptions;
import io.gannet.cluster.state.NodeInfo;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** {@code _cat/shards}. */
final class CatShards {
  private record Row(CopyView view, Size size) {
    @Nullable Object known(Object value) {
      return size.copies() == 0 ? null : value;
    }

    @Nullable Object node(Function<NodeInfo, Object> part) {
      return Optional.ofNullable(view.node()).map(part).orElse(null);
    }

    @Nullable Object outage(Function<Copy.Outage, Object> part) {
      return Optional.ofNullable(view.outage()).map(part).orElse(null);
    }

    String place(NodeInfo node) {
      NodeInfo to = view.destination();
      return to == null
          ? node.name()
          : String.join(" ", node.name(), "->", to.host(), to.id(), to.name());
    }
  }

  private static final Table<Row> TABLE =
      new Table<>(
          List.<Column<Row>>of(
              text("index,i,idx", "index name", row -> row.view.shard().id().index()),
              text("shard,s,sh", "shard number", row -> row.view.shard().id().shard()),
              text(
                  "prirep,p,pr,primaryOrReplica",
                  "primary or replica",
                  row -> row.view.primary() ? "p" : "r"),
              text("state,st", "state of the copy", row -> row.view.state()),
              number("docs,d,dc", "searchable documents", row -> row.known(row.size.documents())),
              number(
                  "store,sto",
                  "size of the segments",
                  row -> row.known(Cell.bytes(row.size.bytes()))),
              number(
                  "dataset",
                  "size of the segments",
                  row -> row.known(Cell.bytes(row.size.bytes()))),
              text("ip", "address of its node", row -> row.node(NodeInfo::host)),
              Column.<Row>text("id", "id of its node", row -> row.node(NodeInfo::id)).extra(),
              text("node,n", "name of its node", row -> row.node(row::place)),
              Column.<Row>number("term", "primary term", row -> row.view.shard().term()).extra(),
              Column.<Row>number(
                      "segments.count,sc,segmentsCount",
                      "segments",
                      row -> row.known(row.size.segments()))
                  .extra(),
              Column.<Row>text(
                      "unassigned.reason,ur",
                      "why it is not started",
                      row -> row.view.unassignedReason())
                  .extra(),
              Column.<Row>text(
                      "unassigned.at,ua",
                      "when it went offline",
                      row -> row.outage(outage -> Instant.ofEpochMilli(outage.sinceMillis())))
                  .extra(),
              Column.<Row>text(
                      "unassigned.details,ud",
                      "what happened to it",
                      row -> row.outage(Copy.Outage::reason))
                  .extra()));

  private CatShards() {}

  static Response render(Request request, ClusterState state, IndexSizes sizes) {
    List<Row> rows = new ArrayList<>();
    for (IndexMetadata index : request.resolve(state, IndexOptions.ALL)) {
      for (CopyView view : CopyView.of(state, index)) {
        rows.add(new Row(view, sizes.of(view.shard(), view.copy())));
      }
    }
    return TABLE.render(rows, request.parameters());
  }
}
