package io.gannet.api.cat;

import static io.gannet.api.cat.Column.number;
import static io.gannet.api.cat.Column.text;

import io.gannet.api.Request;
import io.gannet.api.Response;
import io.gannet.api.cluster.NodeUsage;
import io.gannet.api.index.SegmentsApi.Answer;
import io.gannet.api.index.SegmentsApi.Segment;
import io.gannet.cluster.state.ClusterState;
import io.gannet.cluster.state.Copy;
import io.gannet.cluster.state.NodeInfo;
import io.gannet.cluster.state.ShardRouting;
import java.util.ArrayList;
import java.util.List;

/** {@code _cat/segments}. */
final class CatSegments {
  private record Row(ShardRouting shard, Copy copy, NodeInfo node, Segment segment) {}

  private static final Table<Row> TABLE =
      new Table<>(
          List.<Column<Row>>of(
              text("index,i,idx", "index name", row -> row.shard.id().index()),
              text("shard,s,sh", "shard number", row -> row.shard.id().shard()),
              text(
                  "prirep,p,pr,primaryOrReplica",
                  "primary or replica",
                  row -> row.shard.isPrimary(row.copy) ? "p" : "r"),
              text("ip", "address of its node", row -> row.node.host()),
              Column.<Row>text("id", "id of its node", row -> row.node.id()).extra(),
              text("segment,seg", "segment name", row -> row.segment.name()),
              number("generation,g,gen", "its name as a number", row -> row.segment.generation()),
              number("docs.count,dc,docsCount", "live documents", row -> row.segment.documents()),
              number(
                  "docs.deleted,dd,docsDeleted", "deleted documents", row -> row.segment.deleted()),
              number("size,si", "size on disk", row -> Cell.bytes(row.segment.bytes())),
              text(
                  "committed,ic,isCommitted",
                  "whether a commit holds it",
                  row -> row.segment.committed()),
              text("searchable,is,isSearchable", "whether searches see it", _ -> true),
              text("version,v", "Lucene version", row -> row.segment.version()),
              text(
                  "compound,ico,isCompound",
                  "whether it is one file",
                  row -> row.segment.compound())));

  private CatSegments() {}

  static Response render(Request request, ClusterState state, List<Answer> answers) {
    List<Row> rows = new ArrayList<>();
    for (Answer answer : answers) {
      NodeInfo node = state.node(answer.copy().nodeId());
      if (node == null || answer.failure() != null) {
        throw NodeUsage.silent(
            state,
            answer.copy().nodeId(),
            "the segments of [" + answer.shard().id().index() + "]; [_segments] lists the others");
      }
      answer
          .segments()
          .forEach(each -> rows.add(new Row(answer.shard(), answer.copy(), node, each)));
    }
    return TABLE.render(rows, request.parameters());
  }
}
