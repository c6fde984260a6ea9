package io.gannet.search.node;

import io.gannet.aggregation.Aggregations;
import io.gannet.aggregation.PartialAggregations;
import io.gannet.common.GannetException;
import io.gannet.mapping.Mapping;
import io.gannet.query.QueryLimits;
import io.gannet.search.fanout.ShardFailure;
import io.gannet.search.node.Protocol.Fetch;
import io.gannet.search.node.Protocol.QueryReply;
import io.gannet.search.node.Protocol.QueryRequest;
import io.gannet.search.node.Protocol.ShardHits;
import io.gannet.search.node.Protocol.ShardProfile;
import io.gannet.search.node.Protocol.Window;
import io.gannet.shard.SearchSource;
import io.gannet.shard.execution.QueryResult;
import io.gannet.shard.execution.ShardRequest;
import io.gannet.shard.execution.TopHits;
import io.gannet.shard.suggest.Suggestions;
import io.gannet.task.Task;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;
import org.apache.lucene.util.BytesRef;
import org.jspecify.annotations.Nullable;

/**
 * One call of the query phase on this node. One thread takes the shards in turn, others join it
 * while cores are idle, and the last to finish reduces the results.
 */
final class NodeQuery {
  /** A fetch that comes later than this finds its readers gone, and the search runs again. */
  private static final Duration HOLD = Duration.ofMinutes(1);

  /** A smaller shard is searched faster than another thread wakes. */
  private static final int DOCUMENTS_WORTH_A_THREAD = 20_000;

  private final NodeSearch node;
  private final QueryRequest request;
  private final SearchSource source;
  private final long receivedNanos;
  private final Task task;
  private final Slot[] slots;
  private final AtomicInteger nextSlot = new AtomicInteger();
  private final AtomicInteger workers = new AtomicInteger(1);
  private final CompletableFuture<QueryReply> reply = new CompletableFuture<>();

  /** What became of one shard: a failure, a skip or a result. */
  private static final class Slot {
    final ShardTarget target;
    @Nullable OpenShard open;
    @Nullable GannetException failure;
    @Nullable String skipReason;
    @Nullable QueryResult result;
    @Nullable Suggestions suggestions;
    long fetchNanos;

    Slot(ShardTarget target) {
      this.target = target;
    }

    void close() {
      if (open != null) {
        open.close();
        open = null;
      }
    }
  }

  private record Candidates(Slot slot, OpenShard shard, TopHits hits) {}

  NodeQuery(NodeSearch node, QueryRequest request, long receivedNanos, Task task) {
    this.node = node;
    this.request = request;
    this.task = task;
    source = request.job().source();
    this.receivedNanos = receivedNanos;
    slots = new Slot[request.shards().size()];
    for (int i = 0; i < slots.length; i++) {
      slots[i] = new Slot(request.shards().get(i));
    }
    // Positions break ties, and shards that failed elsewhere come in any order.
    Arrays.sort(slots, Comparator.comparingInt(slot -> slot.target.position()));
  }

  CompletableFuture<QueryReply> run() {
    work();
    return reply;
  }

  private void work() {
    node.workerStarted();
    IdentityHashMap<Mapping, QueryLimits> passed = new IdentityHashMap<>(2);
    for (int i; (i = nextSlot.getAndIncrement()) < slots.length; ) {
      search(slots[i], passed);
    }
    node.workerEnded();
    if (workers.decrementAndGet() > 0) {
      return;
    }
    try {
      reply.complete(reduceAndClose());
    } catch (Throwable failure) {
      reply.completeExceptionally(failure);
    }
  }

  private void search(Slot slot, IdentityHashMap<Mapping, QueryLimits> passed) {
    try {
      task.check();
      OpenShard shard = node.open(request.job(), source, slot.target, budgetLeft(), task);
      slot.open = shard;
      slot.skipReason = request.skip() ? shard.skipReason(passed) : null;
      if (slot.skipReason == null) {
        if (shard.documentCount() >= DOCUMENTS_WORTH_A_THREAD) {
          recruit();
        }
        slot.result = node.query(shard, slot.target.shard(), request.useCache());
        slot.suggestions = shard.suggestions();
      }
      if (slot.result == null || slot.result.hits().size() == 0) {
        slot.close();
      }
    } catch (Throwable failure) {
      slot.failure = node.explain(slot.target, failure);
    }
  }

  private long budgetLeft() {
    long budget = request.budgetNanos();
    return budget == ShardRequest.NO_BUDGET
        ? budget
        : budget - (task.clock().nanos() - receivedNanos);
  }

  private void recruit() {
    if (nextSlot.get() < slots.length && node.hasIdleCore()) {
      if (workers.incrementAndGet() <= request.concurrency() && node.tryToRun(this::work)) {
        return;
      }
      workers.decrementAndGet();
    }
  }

  private QueryReply reduceAndClose() {
    try {
      List<ShardHits> hits;
      Fetch fetch;
      do {
        task.check();
        fetch = request.fetch() == Fetch.PAGE && anyFailed() ? Fetch.LATER : request.fetch();
        hits = takeHits(fetch);
      } while (hits == null);
      return reduce(hits, fetch == Fetch.PAGE);
    } finally {
      for (Slot slot : slots) {
        slot.close();
      }
    }
  }

  private boolean anyFailed() {
    for (Slot slot : slots) {
      if (slot.failure != null) {
        return true;
      }
    }
    return false;
  }

  /** This node's best hits, or null if a shard failed to fetch and the others must move up. */
  private @Nullable List<ShardHits> takeHits(Fetch fetch) {
    List<Candidates> candidates = new ArrayList<>();
    List<TopHits> lists = new ArrayList<>();
    for (Slot slot : slots) {
      if (slot.failure == null && slot.result != null && slot.open != null) {
        candidates.add(new Candidates(slot, slot.open, slot.result.hits()));
        lists.add(slot.result.hits());
      }
    }
    Window window = request.window();
    List<TopHits> best =
        Ranking.of(source.query(), lists, fetch == Fetch.PAGE ? window : window.candidates())
            .winners();
    List<ShardHits> hits = new ArrayList<>(best.size());
    for (int i = 0; i < best.size(); i++) {
      Candidates each = candidates.get(i);
      try {
        if (best.get(i).size() > 0) {
          hits.add(take(each, best.get(i), fetch));
        }
      } catch (IOException | RuntimeException failure) {
        each.slot.failure = node.explain(each.slot.target, failure);
        return null;
      }
    }
    return hits;
  }

  private ShardHits take(Candidates from, TopHits best, Fetch fetch) throws IOException {
    ShardTarget target = from.slot.target.at(from.shard.reader().checkpoint());
    List<BytesRef> json = null;
    if (fetch != Fetch.LATER) {
      long start = task.clock().nanos();
      json = from.shard.fetch(best, node);
      from.slot.fetchNanos += task.clock().nanos() - start;
    }
    if (json == null && request.job().kind() == SearchJob.Kind.LIVE) {
      node.holds().hold(request.job().id(), target.shard(), from.shard.reader(), HOLD);
      if (task.isCancelled()) {
        // The coordinator's release may have come before this hold.
        node.holds().release(request.job().id());
      }
    }
    return new ShardHits(target, best, json);
  }

  private QueryReply reduce(List<ShardHits> hits, boolean isPage) {
    Totals totals = Totals.NONE;
    int skipped = 0;
    List<PartialAggregations> partials = new ArrayList<>();
    Map<Integer, Suggestions> suggestions = new HashMap<>();
    List<ShardProfile> profiles = new ArrayList<>();
    List<ShardFailure> failures = new ArrayList<>();
    for (Slot slot : slots) {
      if (slot.failure != null) {
        failures.add(node.failure(slot.target, slot.failure));
        continue;
      }
      QueryResult result = slot.result;
      if (result == null) {
        skipped++;
      } else {
        totals = totals.plus(Totals.of(result));
        if (result.aggregations() != null) {
          partials.add(result.aggregations());
        }
      }
      if (slot.suggestions != null) {
        suggestions.put(slot.target.position(), slot.suggestions);
      }
      if (source.query().profile()) {
        BytesRef times = result == null ? null : result.profile();
        profiles.add(
            new ShardProfile(
                slot.target.shard(), node.id(), slot.skipReason, times, slot.fetchNanos));
      }
    }
    return new QueryReply(
        hits, isPage, totals, reduce(partials), suggestions, skipped, profiles, failures);
  }

  private @Nullable PartialAggregations reduce(List<PartialAggregations> partials) {
    Aggregations aggregations = source.query().aggregations();
    if (aggregations == null || partials.isEmpty()) {
      return null;
    }
    return partials.size() == 1 ? partials.getFirst() : aggregations.reduce(partials, task);
  }
}
