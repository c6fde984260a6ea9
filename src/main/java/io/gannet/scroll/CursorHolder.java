package io.gannet.scroll;

import io.gannet.cluster.Cluster;
import io.gannet.cluster.state.ClusterSettings;
import io.gannet.cluster.state.ClusterState;
import io.gannet.cluster.state.IndexMetadata;
import io.gannet.common.Futures;
import io.gannet.common.GannetException;
import io.gannet.common.Pool;
import io.gannet.common.ShardId;
import io.gannet.search.fanout.Phase;
import io.gannet.search.fanout.ShardFailure;
import io.gannet.search.node.ReaderHolds;
import io.gannet.search.node.ShardTarget;
import io.gannet.shard.store.CheckpointId;
import io.gannet.shard.store.ShardReader;
import io.gannet.shard.store.Shards;
import io.gannet.task.Task;
import io.gannet.transport.Action;
import io.gannet.transport.Transport;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** This node's part in the cursors of the cluster: their pinned readers, requests and places. */
public final class CursorHolder {
  private static final String CURSOR = "indices:data/read/cursor";

  static final Action<Pin, Pinned> PIN = new Action<>(CURSOR + "[pin]", Pin.class, Pinned.class);
  static final Action<Open, Known> OPEN = new Action<>(CURSOR + "[open]", Open.class, Known.class);
  static final Action<Touch, Known> TOUCH =
      new Action<>(CURSOR + "[touch]", Touch.class, Known.class);
  static final Action<Close, Closed> CLOSE =
      new Action<>(CURSOR + "[close]", Close.class, Closed.class);

  /** Which run of the node answers now. */
  static final Action<Giver, Giver> WHO = new Action<>(CURSOR + "[who]", Giver.class, Giver.class);

  /** How long pins wait for their cursor to be opened, and a search counts as going on. */
  static final Duration PROVISIONAL = Duration.ofSeconds(30);

  private static final long HEAP_BYTES = Runtime.getRuntime().maxMemory();

  /** Pins the newest checkpoint of each shard, beside those that earlier calls pinned. */
  record Pin(String id, boolean scroll, List<ShardTarget> shards) {}

  record Pinned(Map<Integer, CheckpointId> checkpoints, List<ShardFailure> failures)
      implements Phase.Reply {}

  /** Settles which pins a cursor keeps. */
  record Open(Cursor cursor, long keepAliveMillis) {}

  /**
   * Renews a cursor and asks how far it has got.
   *
   * @param keepAliveMillis null to renew for as long as last time
   * @param reached a page to remember, unless a later one is known
   * @param work a search that has begun, goes on or has ended
   * @param describe whether the reply should carry the cursor
   */
  record Touch(
      String id,
      String owner,
      @Nullable Long keepAliveMillis,
      @Nullable Given reached,
      @Nullable Work work,
      boolean describe) {}

  /** A search of a cursor, which a short keep-alive must not cut off. */
  record Work(long id, boolean goesOn) {}

  /** One run of a node. */
  record Giver(String nodeId, long incarnation) {}

  /** A page that a node has set out to give, between two places. */
  record Given(Giver giver, ScrollId before, ScrollId after) {
    /** The same page from a run that never was, so that the next request is given it again. */
    Given lost() {
      return new Given(new Giver(giver.nodeId, ~giver.incarnation), before, after);
    }

    boolean isBeyond(Given other) {
      return after.pages() > other.after.pages();
    }
  }

  /** What a node knows of a cursor. */
  record Known(boolean exists, @Nullable Cursor cursor, @Nullable Given furthest) {
    static final Known NOTHING = new Known(false, null, null);
  }

  /**
   * Closes these cursors, or every scroll if there are no ids.
   *
   * @param owner whose they must be, or null for anyone's
   */
  record Close(List<String> ids, @Nullable String owner) {}

  /** The number of shards in each cursor that was closed. */
  record Closed(Map<String, Integer> shardCounts) {}

  private static final class Entry {
    final Cursor cursor;

    /** For each search under way, when it is given up unless its node reports again. */
    final Map<Long, Long> workEndNanos = new HashMap<>();

    Duration keepAlive;
    @Nullable Given furthest;
    long publishedUntilMillis;

    Entry(Cursor cursor, Duration keepAlive) {
      this.cursor = cursor;
      this.keepAlive = keepAlive;
    }

    /** Several times what a cursor takes, so that all of them stay a small part of the heap. */
    long heapShare() {
      return (32 + 4L * cursor.shards().size()) << 10;
    }

    Duration timeForAPage() {
      return keepAlive.compareTo(PROVISIONAL) > 0 ? keepAlive : PROVISIONAL;
    }
  }

  private final String nodeId;
  private final Cluster cluster;
  private final Shards shards;
  private final ReaderHolds holds;
  private final CursorMap map;
  private final Pool pool;

  public CursorHolder(
      String nodeId, Cluster cluster, Shards shards, ReaderHolds holds, CursorMap map, Pool pool) {
    this.nodeId = nodeId;
    this.cluster = cluster;
    this.shards = shards;
    this.holds = holds;
    this.map = map;
    this.pool = pool;
    cluster.onChange((_, state) -> closeOrphans(state));
  }

  public void serve(Transport transport) {
    transport.serve(PIN, (pin, task) -> pool.submit(() -> pin(pin, task)));
    transport.serve(OPEN, (open, _) -> Futures.call(pool, () -> open(open)));
    transport.serve(TOUCH, (touch, task) -> CompletableFuture.completedFuture(touch(touch, task)));
    transport.serve(CLOSE, (close, _) -> CompletableFuture.completedFuture(close(close)));
    transport.serve(WHO, (_, _) -> CompletableFuture.completedFuture(giver()));
  }

  Giver giver() {
    return new Giver(nodeId, cluster.localNode().incarnation());
  }

  /** The cursor, if it is here and is this owner's; a null owner stands for any. */
  @Nullable Cursor find(String id, @Nullable String owner) {
    Entry entry = holds.attached(id, Entry.class);
    return entry == null || (owner != null && !owner.equals(entry.cursor.owner()))
        ? null
        : entry.cursor;
  }

  private Pinned pin(Pin pin, Task task) {
    checkRoom(pin.scroll);
    Pinned pinned = new Pinned(new HashMap<>(), new ArrayList<>());
    for (ShardTarget target : pin.shards) {
      task.check();
      try (ShardReader reader = shards.acquire(target.shard())) {
        holds.hold(pin.id, target.shard(), reader, PROVISIONAL);
        pinned.checkpoints.put(target.position(), reader.checkpoint());
      } catch (GannetException failure) {
        pinned.failures.add(new ShardFailure(target.position(), target.shard(), nodeId, failure));
      }
    }
    return pinned;
  }

  /** Counts the live cursors themselves, so there is no counter that could drift. */
  private void checkRoom(boolean scroll) {
    List<Entry> alike = holds.allAttached(Entry.class);
    alike.removeIf(entry -> (entry.cursor.scroll() != null) != scroll);
    if (scroll) {
      checkScrolls(alike.size());
    } else if (alike.stream().mapToLong(Entry::heapShare).sum() >= HEAP_BYTES) {
      throw GannetException.rejected(
          "this node holds [%d] open points in time, the most that its heap allows; close some"
              .formatted(alike.size()));
    }
  }

  private void checkScrolls(int open) {
    int most = cluster.state().settings().get(ClusterSettings.MAX_OPEN_SCROLLS);
    if (open >= most) {
      throw new GannetException(
          429,
          "too_many_scroll_contexts_exception",
          "Trying to create too many scroll contexts. Must be less than or equal to: [%d]. This limit can be set by changing the [%s] setting."
              .formatted(most, ClusterSettings.MAX_OPEN_SCROLLS.name()));
    }
  }

  private Known open(Open open) {
    Cursor cursor = open.cursor;
    if (cursor.shards().isEmpty()) {
      checkRoom(cursor.scroll() != null);
    }
    Map<ShardId, CheckpointId> kept = new HashMap<>();
    for (ShardTarget target : cursor.shards()) {
      if (cursor.holders().getOrDefault(target.shard(), List.of()).contains(nodeId)) {
        kept.put(target.shard(), target.checkpoint());
      }
    }
    holds.retainOnly(cursor.id(), (shard, checkpoint) -> checkpoint.equals(kept.get(shard)));
    Entry entry = new Entry(cursor, Duration.ofMillis(open.keepAliveMillis));
    holds.attach(cursor.id(), entry, entry.timeForAPage());
    return new Known(true, null, null);
  }

  private Known touch(Touch touch, Task task) {
    Entry entry = holds.attached(touch.id, Entry.class);
    if (entry == null || !entry.cursor.owner().equals(touch.owner)) {
      return Known.NOTHING;
    }
    synchronized (entry) {
      if (touch.keepAliveMillis != null) {
        entry.keepAlive = Duration.ofMillis(touch.keepAliveMillis);
      }
      if (touch.reached != null
          && (entry.furthest == null || !entry.furthest.isBeyond(touch.reached))) {
        entry.furthest = touch.reached;
      }
      long now = task.clock().nanos();
      if (touch.work != null) {
        entry.workEndNanos.put(
            touch.work.id, now + (touch.work.goesOn ? PROVISIONAL.toNanos() : 0));
      }
      entry.workEndNanos.values().removeIf(end -> end - now <= 0);
      holds.renew(touch.id, entry.workEndNanos.isEmpty() ? entry.keepAlive : entry.timeForAPage());
      long expiryMillis = task.clock().epochMillis() + entry.keepAlive.toMillis();
      if (expiryMillis > entry.publishedUntilMillis) {
        entry.publishedUntilMillis =
            map.publish(touch.id, entry.cursor.nodes(nodeId), expiryMillis);
      }
      return new Known(true, touch.describe ? entry.cursor : null, entry.furthest);
    }
  }

  private Closed close(Close close) {
    List<String> ids =
        close.ids.isEmpty()
            ? holds.allAttached(Entry.class).stream()
                .filter(entry -> entry.cursor.scroll() != null)
                .map(entry -> entry.cursor.id())
                .toList()
            : close.ids;
    Map<String, Integer> shardCounts = new HashMap<>();
    for (String id : ids) {
      Cursor cursor = find(id, close.owner);
      if (cursor != null || close.owner == null) {
        holds.releaseSoon(id);
      }
      if (cursor != null) {
        shardCounts.put(id, cursor.shards().size());
        map.withdraw(id);
      }
    }
    return new Closed(shardCounts);
  }

  /** A cursor must not keep a deleted index on the disk, or go on reading a closed one. */
  private void closeOrphans(ClusterState state) {
    for (Entry entry : holds.allAttached(Entry.class)) {
      for (ShardTarget target : entry.cursor.shards()) {
        IndexMetadata index = state.index(target.shard());
        if (index == null || index.isClosed()) {
          close(new Close(List.of(entry.cursor.id()), null));
          break;
        }
      }
    }
  }
}
