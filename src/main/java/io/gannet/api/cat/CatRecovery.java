package io.gannet.api.cat;

import static io.gannet.api.cat.Column.number;
import static io.gannet.api.cat.Column.text;

import io.gannet.api.Request;
import io.gannet.api.Response;
import io.gannet.api.index.RecoveryApi;
import io.gannet.cluster.state.ClusterState;
import io.gannet.cluster.state.IndexMetadata;
import io.gannet.cluster.state.IndexOptions;
import io.gannet.cluster.state.NodeInfo;
import io.gannet.replication.CopyStats;
import io.gannet.replication.Recovery;
import java.time.Instant;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** {@code _cat/recovery}: how each open copy got, or is getting, its data. */
final class CatRecovery {
  private record Row(CopyStats copy, Recovery recovery, ClusterState state) {
    String node(@Nullable String nodeId, Function<NodeInfo, String> part) {
      NodeInfo node = nodeId == null ? null : state.node(nodeId);
      return node == null ? "n/a" : part.apply(node);
    }
  }

  private static final Table<Row> TABLE =
      new Table<>(
          List.<Column<Row>>of(
              text("index,i,idx", "index name", row -> row.copy.shard().index()),
              text("shard,s,sh", "shard number", row -> row.copy.shard().shard()),
              Column.<Row>text(
                      "start_time,start",
                      "when it began",
                      row -> Instant.ofEpochMilli(row.recovery.startMillis()))
                  .extra(),
              text("time,t,ti", "time taken", row -> Cell.millis(row.recovery.elapsedMillis())),
              text("type,ty", "where the data comes from", row -> lower(row.recovery.type())),
              text("stage,st", "what is being fetched", row -> lower(row.recovery.stage())),
              text(
                  "source_host,shost",
                  "address of the primary",
                  row -> row.node(row.recovery.sourceNodeId(), NodeInfo::host)),
              text(
                  "source_node,snode",
                  "name of the primary's node",
                  row -> row.node(row.recovery.sourceNodeId(), NodeInfo::name)),
              text(
                  "target_host,thost",
                  "address of the copy",
                  row -> row.node(row.copy.nodeId(), NodeInfo::host)),
              text(
                  "target_node,tnode",
                  "name of the copy's node",
                  row -> row.node(row.copy.nodeId(), NodeInfo::name)),
              number("files,f", "files that it lacked", row -> row.recovery.files().needed()),
              number("files_recovered,fr", "files copied", row -> row.recovery.files().done()),
              number(
                  "files_percent,fp",
                  "share copied",
                  row -> RecoveryApi.percent(row.recovery.files())),
              number("files_total,tf", "files in the checkpoint", row -> row.recovery.filesTotal()),
              number(
                  "bytes,b",
                  "bytes that it lacked",
                  row -> Cell.bytes(row.recovery.bytes().needed())),
              number(
                  "bytes_recovered,br",
                  "bytes copied",
                  row -> Cell.bytes(row.recovery.bytes().done())),
              number(
                  "bytes_percent,bp",
                  "share copied",
                  row -> RecoveryApi.percent(row.recovery.bytes())),
              number(
                  "bytes_total,tb",
                  "bytes in the checkpoint",
                  row -> Cell.bytes(row.recovery.bytesTotal())),
              number(
                  "translog_ops_recovered,tor",
                  "log records, one for each batch, received or replayed",
                  row -> row.recovery.records())));

  private CatRecovery() {}

  static Response render(Request request, ClusterState state, Map<String, List<CopyStats>> stats) {
    List<IndexMetadata> indices = request.resolve(state, IndexOptions.ALL);
    List<Row> rows =
        RecoveryApi.select(request, state, indices, stats).stream()
            .map(copy -> new Row(copy, copy.recovery(), state))
            .toList();
    return TABLE.render(rows, request.parameters());
  }

  private static String lower(Enum<?> value) {
    return value.name().toLowerCase(Locale.ROOT);
  }
}
