package io.gannet.api.index;

import io.gannet.api.Operation;
import io.gannet.api.Request;
import io.gannet.api.Response;
import io.gannet.api.cluster.Admin;
import io.gannet.cluster.state.ClusterState;
import io.gannet.cluster.state.Copy;
import io.gannet.cluster.state.IndexMetadata;
import io.gannet.cluster.state.IndexOptions;
import io.gannet.cluster.state.ShardRouting;
import io.gannet.common.Futures;
import io.gannet.common.GannetException;
import io.gannet.common.JsonOut;
import io.gannet.common.Pool;
import io.gannet.common.ShardId;
import io.gannet.security.Privilege;
import io.gannet.shard.store.ShardReader;
import io.gannet.shard.store.Shards;
import io.gannet.task.Task;
import io.gannet.transport.Action;
import io.gannet.transport.Transport;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Collectors;
import org.apache.lucene.index.FilterLeafReader;
import org.apache.lucene.index.LeafReaderContext;
import org.apache.lucene.index.SegmentInfo;
import org.apache.lucene.index.SegmentReader;
import org.jspecify.annotations.Nullable;

/** {@code _segments}: the segments that searches see on each copy. */
public final class SegmentsApi {
  private static final Action<ShardId, Listing> LIST =
      new Action<>("shard/segments", ShardId.class, Listing.class);
  private static final Duration TIMEOUT = Duration.ofSeconds(30);

  /** One segment of a copy. */
  public record Segment(
      String name,
      int documents,
      int deleted,
      long bytes,
      boolean committed,
      String version,
      boolean compound) {
    public long generation() {
      return Long.parseLong(name.substring(1), Character.MAX_RADIX);
    }
  }

  private record Listing(List<Segment> segments) {}

  /** The segments of one copy, or why it gave none. */
  public record Answer(
      ShardRouting shard, Copy copy, List<Segment> segments, @Nullable GannetException failure) {}

  private final Admin admin;
  private final Transport transport;

  public SegmentsApi(Admin admin, Transport transport, Shards shards, Pool pool) {
    this.admin = admin;
    this.transport = transport;
    transport.serve(LIST, (shard, _) -> pool.submit(() -> list(shards, shard)));
  }

  public List<Operation> operations() {
    return List.of(
        admin
            .reading("indices.segments", Privilege.VIEW, this::segments)
            .at("GET", "/_segments", "/{index}/_segments")
            .taking(IndexOptions.PARAMETERS));
  }

  private static Listing list(Shards shards, ShardId shard) throws IOException {
    List<Segment> segments = new ArrayList<>();
    try (ShardReader held = shards.acquire(shard)) {
      for (LeafReaderContext leaf : held.reader().leaves()) {
        SegmentReader reader = (SegmentReader) FilterLeafReader.unwrap(leaf.reader());
        SegmentInfo info = reader.getSegmentInfo().info;
        segments.add(
            new Segment(
                info.name,
                reader.numDocs(),
                reader.numDeletedDocs(),
                reader.getSegmentInfo().sizeInBytes(),
                held.isCommitted(info.name),
                info.getVersion().toString(),
                info.getUseCompoundFile()));
      }
    }
    return new Listing(segments);
  }

  private CompletableFuture<Response> segments(Request request, ClusterState state) {
    List<IndexMetadata> indices = request.resolve(state, IndexOptions.SEARCH);
    return admin.then(
        gather(state, indices, request.task()),
        all -> Response.ok(out -> write(out, indices, all)));
  }

  /** Asks every started copy of the indices. */
  public CompletableFuture<List<Answer>> gather(
      ClusterState state, List<IndexMetadata> indices, Task task) {
    Task calls = task.child(TIMEOUT);
    List<CompletableFuture<Answer>> answers = new ArrayList<>();
    for (IndexMetadata index : indices) {
      for (ShardRouting shard : state.shards(index.name())) {
        shard.startedCopies().forEach(copy -> answers.add(ask(shard, copy, calls)));
      }
    }
    return Futures.all(answers).whenComplete((_, _) -> calls.close());
  }

  private CompletableFuture<Answer> ask(ShardRouting shard, Copy copy, Task task) {
    return transport
        .call(copy.nodeId(), LIST, shard.id(), task)
        .thenApply(listing -> new Answer(shard, copy, listing.segments, null))
        .exceptionally(failure -> new Answer(shard, copy, List.of(), GannetException.of(failure)));
  }

  private static void write(JsonOut out, List<IndexMetadata> indices, List<Answer> answers) {
    Map<ShardId, List<Answer>> byShard =
        answers.stream()
            .filter(answer -> answer.failure == null)
            .collect(Collectors.groupingBy(answer -> answer.shard.id()));
    int total = 0;
    out.object().object("indices");
    for (IndexMetadata index : indices) {
      out.object(index.name()).object("shards");
      for (int number = 0; number < index.settings().numberOfShards(); number++) {
        total += index.wantedCopies();
        out.array(String.valueOf(number));
        byShard.getOrDefault(index.shardId(number), List.of()).forEach(copy -> write(out, copy));
        out.end();
      }
      out.end().end();
    }
    int answered = byShard.values().stream().mapToInt(List::size).sum();
    out.end().object("_shards").field("total", total).field("successful", answered);
    out.field("failed", answers.size() - answered).end().end();
  }

  private static void write(JsonOut out, Answer answer) {
    out.object().object("routing").field("state", "STARTED");
    out.field("primary", answer.shard.isPrimary(answer.copy));
    out.field("node", answer.copy.nodeId()).end();
    out.field(
        "num_committed_segments", answer.segments.stream().filter(Segment::committed).count());
    out.field("num_search_segments", answer.segments.size()).object("segments");
    for (Segment segment : answer.segments) {
      out.object(segment.name)
          .field("generation", segment.generation())
          .field("num_docs", segment.documents)
          .field("deleted_docs", segment.deleted)
          .field("size_in_bytes", segment.bytes)
          .field("committed", segment.committed)
          .field("search", true)
          .field("version", segment.version)
          .field("compound", segment.compound);
      out.object("attributes").end().end();
    }
    out.end().end();
  }
}
