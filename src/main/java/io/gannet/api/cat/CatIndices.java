package io.gannet.api.cat;

import static io.gannet.api.cat.Column.number;
import static io.gannet.api.cat.Column.text;

import io.gannet.api.Request;
import io.gannet.api.Response;
import io.gannet.api.cluster.Health;
import io.gannet.api.index.IndexSizes;
import io.gannet.api.index.IndexSizes.Size;
import io.gannet.cluster.state.ClusterState;
import io.gannet.cluster.state.IndexMetadata;
import io.gannet.cluster.state.IndexOptions;
import io.gannet.security.Access;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** {@code _cat/indices}. */
final class CatIndices {
  private record Row(IndexMetadata index, Health.Status health, Size primaries, Size total) {
    /** A closed index, or a sum that lacks a copy's report, shows an empty cell. */
    @Nullable Object known(Size size, Function<Size, Object> part) {
      return index.isClosed() || total.copies() == 0 || size.silent() > 0 ? null : part.apply(size);
    }

    @Nullable Object bytes(Size size) {
      return known(size, sum -> Cell.bytes(sum.bytes()));
    }
  }

  private static final Table<Row> TABLE =
      new Table<>(
          List.<Column<Row>>of(
              text("health,h", "green, yellow or red", row -> row.health.label()),
              text("status,s", "open or close", row -> row.index.isClosed() ? "close" : "open"),
              text("index,i,idx", "index name", row -> row.index.name()),
              text("uuid,id", "index uuid", row -> row.index.uuid()),
              number(
                  "pri,p,shards.primary,shardsPrimary",
                  "shards",
                  row -> row.index.numberOfShards()),
              number(
                  "rep,r,shards.replica,shardsReplica",
                  "replicas",
                  row -> row.index.settings().numberOfReplicas()),
              number(
                  "docs.count,dc,docsCount",
                  "searchable documents",
                  row -> row.known(row.primaries, Size::documents)),
              number(
                  "docs.deleted,dd,docsDeleted",
                  "deleted documents",
                  row -> row.known(row.primaries, Size::deleted)),
              Column.<Row>text(
                      "creation.date,cd",
                      "creation time in milliseconds",
                      row -> row.index.creationMillis())
                  .extra(),
              Column.<Row>text(
                      "creation.date.string,cds",
                      "creation time",
                      row -> Instant.ofEpochMilli(row.index.creationMillis()))
                  .extra(),
              number("store.size,ss,storeSize", "size of all copies", row -> row.bytes(row.total)),
              number("pri.store.size", "size of the primaries", row -> row.bytes(row.primaries)),
              number("dataset.size", "size of the primaries", row -> row.bytes(row.primaries)),
              Column.<Row>number(
                      "segments.count,sc,segmentsCount",
                      "segments of all copies",
                      row -> row.known(row.total, Size::segments))
                  .extra(),
              Column.<Row>number(
                      "pri.segments.count",
                      "segments of the primaries",
                      row -> row.known(row.primaries, Size::segments))
                  .extra()));

  private CatIndices() {}

  static Response render(Request request, ClusterState state, IndexSizes sizes) {
    Health.Status wanted = request.parameters().choice("health", Health.Status.class);
    long now = request.task().clock().epochMillis();
    List<Row> rows = new ArrayList<>();
    for (IndexMetadata index : request.resolve(state, IndexOptions.VISIBLE)) {
      Health.Status health = Health.of(state, List.of(index), now).status();
      // Tools delete or copy whatever they find listed, which the system index would refuse.
      boolean listed =
          !index.name().equals(Access.ASYNC_SEARCH_INDEX)
              || request.indices().contains(index.name());
      if (listed && (wanted == null || wanted == health)) {
        var shards = state.shards(index.name());
        rows.add(new Row(index, health, sizes.primaries(shards), sizes.total(shards)));
      }
    }
    return TABLE.render(rows, request.parameters());
  }
}
