package io.gannet.scroll;

import io.gannet.cluster.Cluster;
import io.gannet.cluster.state.ClusterSettings;
import io.gannet.cluster.state.IndexMetadata;
import io.gannet.cluster.state.IndexResolver;
import io.gannet.common.Clock;
import io.gannet.common.Futures;
import io.gannet.common.GannetException;
import io.gannet.common.RandomIds;
import io.gannet.common.ShardId;
import io.gannet.scroll.CursorHolder.Close;
import io.gannet.scroll.CursorHolder.Closed;
import io.gannet.scroll.CursorHolder.Given;
import io.gannet.scroll.CursorHolder.Known;
import io.gannet.scroll.CursorHolder.Open;
import io.gannet.scroll.CursorHolder.Touch;
import io.gannet.scroll.CursorHolder.Work;
import io.gannet.search.Plan;
import io.gannet.search.SearchResult;
import io.gannet.search.ShardCounts;
import io.gannet.search.TimeLimit;
import io.gannet.search.fanout.Copies;
import io.gannet.search.fanout.ShardFailure;
import io.gannet.search.node.NodeSearch;
import io.gannet.search.node.ShardTarget;
import io.gannet.search.node.Totals;
import io.gannet.security.Access;
import io.gannet.security.Privilege;
import io.gannet.task.Task;
import io.gannet.task.Tasks;
import io.gannet.transport.Action;
import io.gannet.transport.Transport;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ThreadLocalRandom;
import java.util.function.Predicate;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Opens, finds, renews and closes cursors, wherever they are held. */
public final class Cursors {
  /** How long the other holders are waited for once one has answered. */
  private static final Duration STRAGGLERS = Duration.ofMillis(500);

  private static final Duration CALL_TIMEOUT = Duration.ofSeconds(30);

  private final Cluster cluster;
  private final Transport transport;
  private final CursorHolder local;
  private final CursorMap map;
  private final Tasks tasks;
  private final ReadAhead ahead;

  /** A cursor, and the furthest page that its holders remember. */
  record Found(Cursor cursor, @Nullable Given furthest) {}

  /** The live holders of each shard, this node first because it costs no round trip. */
  private record Holders(Cursor cursor, Cluster cluster, String localNodeId) implements Copies {
    @Override
    public List<String> nodesFor(ShardId shard) {
      List<String> nodes = new ArrayList<>(2);
      for (String nodeId : cursor.holders().getOrDefault(shard, List.of())) {
        if (cluster.state().node(nodeId) != null) {
          nodes.add(nodeId.equals(localNodeId) ? 0 : nodes.size(), nodeId);
        }
      }
      return nodes;
    }

    @Override
    public GannetException unavailable(ShardId shard) {
      return NodeSearch.contextMissing(cursor.id());
    }
  }

  public Cursors(
      Cluster cluster, Transport transport, CursorHolder local, CursorMap map, Tasks tasks) {
    this.cluster = cluster;
    this.transport = transport;
    this.local = local;
    this.map = map;
    this.tasks = tasks;
    ahead = new ReadAhead(tasks);
  }

  ReadAhead ahead() {
    return ahead;
  }

  /** The keep-alive starts with the first {@link #renew} or {@link #keepDuring}. */
  CompletableFuture<Cursor> open(
      Plan plan,
      Cursor.@Nullable Scroll scroll,
      Duration keepAlive,
      boolean partial,
      long timeoutMillis,
      Task task) {
    String id = RandomIds.next();
    Pinning pinning = new Pinning(id, plan, scroll, names(plan, task), transport, task);
    return Futures.attempt(() -> pinning.run(partial, new TimeLimit(timeoutMillis, task)))
        .thenCompose(cursor -> tellHolders(cursor, keepAlive))
        .whenComplete(
            (cursor, _) -> {
              Set<String> unneeded = new HashSet<>(pinning.asked());
              unneeded.removeAll(cursor == null ? Set.of() : nodesOf(cursor));
              var _ = close(unneeded, new Close(List.of(id), null));
            });
  }

  /** The names under which the caller may read these shards. */
  private Set<String> names(Plan plan, Task task) {
    Access access = task.identity().to(Privilege.READ);
    Set<String> names = new HashSet<>();
    for (ShardTarget target : plan.shards()) {
      String name = target.shard().index();
      IndexMetadata index = access.permits(name) ? null : cluster.state().index(name);
      Set<String> aliases =
          index == null ? Set.of() : IndexResolver.aliases(index, access).keySet();
      names.addAll(aliases.isEmpty() ? Set.of(name) : aliases);
    }
    return names;
  }

  private CompletableFuture<Cursor> tellHolders(Cursor cursor, Duration keepAlive) {
    Open open = new Open(cursor, keepAlive.toMillis());
    List<CompletableFuture<Known>> replies = new ArrayList<>();
    for (String nodeId : nodesOf(cursor)) {
      CompletableFuture<Known> reply = transport.call(nodeId, CursorHolder.OPEN, open, detached());
      // A holder that has just died is a copy like any other: the pages fail over.
      replies.add(cursor.shards().isEmpty() ? reply : reply.exceptionally(_ -> Known.NOTHING));
    }
    return Futures.all(replies).thenApply(_ -> cursor);
  }

  /**
   * Fails with a 404 if no node has the cursor, or if it is another user's, and with a 403 if its
   * owner may no longer read what it holds.
   *
   * @param withPlace whether the furthest place is wanted, for which all holders are asked
   */
  CompletableFuture<Found> find(String id, boolean withPlace, Task task) {
    Cursor here = local.find(id, task.identity().owner());
    if (here != null && !withPlace) {
      return CompletableFuture.completedFuture(allowed(new Found(here, null), task));
    }
    Touch touch = new Touch(id, task.identity().owner(), null, null, null, here == null);
    Duration patience = withPlace ? STRAGGLERS : Duration.ZERO;
    return locate(id, task)
        .thenCompose(nodes -> poll(nodes, CursorHolder.TOUCH, touch, Known::exists, patience))
        .thenApply(replies -> allowed(found(id, here, replies), task));
  }

  /**
   * Where a scroll goes on after this page. If the node that gave it is gone or has restarted, it
   * may never have arrived, and to repeat it is better than to leave a gap.
   */
  CompletableFuture<ScrollId> placeAfter(Given page, Task task) {
    return transport
        .call(page.giver().nodeId(), CursorHolder.WHO, page.giver(), task)
        .handle((now, _) -> page.giver().equals(now) ? page.after() : page.before());
  }

  Given given(ScrollId before, ScrollId after) {
    return new Given(local.giver(), before, after);
  }

  private static Found allowed(Found found, Task task) {
    found.cursor().names().forEach(task.identity().to(Privilege.READ)::check);
    return found;
  }

  private static Found found(String id, @Nullable Cursor here, List<Known> replies) {
    Cursor cursor = here;
    Given furthest = null;
    for (Known reply : replies) {
      cursor = cursor == null ? reply.cursor() : cursor;
      if (reply.furthest() != null && (furthest == null || reply.furthest().isBeyond(furthest))) {
        furthest = reply.furthest();
      }
    }
    if (cursor == null) {
      throw ShardCounts.searchFailed("query", "all shards failed", NodeSearch.contextMissing(id));
    }
    return new Found(cursor, furthest);
  }

  private CompletableFuture<Collection<String>> locate(String id, Task task) {
    Cursor here = local.find(id, task.identity().owner());
    if (here != null || everyNode().size() == 1) {
      return CompletableFuture.completedFuture(here == null ? everyNode() : nodesOf(here));
    }
    return map.holders(id, task).thenApply(nodes -> nodes.isEmpty() ? everyNode() : nodes);
  }

  /** Starts the keep-alive afresh on every holder, and tells them the place reached, if any. */
  CompletableFuture<?> renew(Cursor cursor, @Nullable Given reached) {
    return touch(cursor, new Touch(cursor.id(), cursor.owner(), null, reached, null, false));
  }

  /** Keeps the cursor however long a search takes, and starts its keep-alive afresh at the end. */
  <T> CompletableFuture<T> keepDuring(
      Cursor cursor, @Nullable Duration keepAlive, Supplier<CompletableFuture<T>> search) {
    Keeper keeper = new Keeper(cursor, keepAlive == null ? null : keepAlive.toMillis());
    keeper.report(true);
    return Futures.attempt(search::get).whenComplete((_, _) -> keeper.report(false));
  }

  /** Tells the holders again and again that a search goes on, since this node may die in it. */
  private final class Keeper {
    private final long id = ThreadLocalRandom.current().nextLong();
    private final Cursor cursor;
    private final @Nullable Long keepAliveMillis;
    private Clock.@Nullable Timer next;
    private boolean ended;

    Keeper(Cursor cursor, @Nullable Long keepAliveMillis) {
      this.cursor = cursor;
      this.keepAliveMillis = keepAliveMillis;
    }

    synchronized void report(boolean goesOn) {
      if (ended) {
        return;
      }
      ended = !goesOn;
      if (goesOn) {
        next = tasks.clock().schedule(CursorHolder.PROVISIONAL.dividedBy(3), () -> report(true));
      } else if (next != null) {
        next.cancel();
      }
      Work work = new Work(id, goesOn);
      var _ =
          touch(cursor, new Touch(cursor.id(), cursor.owner(), keepAliveMillis, null, work, false));
    }
  }

  private CompletableFuture<?> touch(Cursor cursor, Touch touch) {
    return poll(nodesOf(cursor), CursorHolder.TOUCH, touch, Known::exists, STRAGGLERS);
  }

  /** Closes the caller's cursors, or with no ids every scroll it may, and counts their shards. */
  CompletableFuture<Integer> close(List<String> ids, Task task) {
    ahead.forget(ids, task.identity().owner());
    boolean anyones = ids.isEmpty() && task.identity().holds(Privilege.MANAGE_CLUSTER);
    Close close = new Close(ids, anyones ? null : task.identity().owner());
    return ids.size() == 1
        ? locate(ids.getFirst(), task).thenCompose(nodes -> close(nodes, close))
        : close(everyNode(), close);
  }

  private CompletableFuture<Integer> close(Collection<String> nodes, Close close) {
    Predicate<Closed> any = closed -> !closed.shardCounts().isEmpty();
    return poll(nodes, CursorHolder.CLOSE, close, any, STRAGGLERS)
        .thenApply(
            replies -> {
              Map<String, Integer> shardCounts = new HashMap<>();
              replies.forEach(closed -> shardCounts.putAll(closed.shardCounts()));
              return shardCounts.values().stream().mapToInt(count -> Math.max(1, count)).sum();
            });
  }

  Plan plan(Cursor cursor, List<ShardTarget> shards) {
    return new Plan(shards, new Holders(cursor, cluster, transport.localNodeId()));
  }

  /** Adds the shards that the cursor never had to the account of a page. */
  static SearchResult account(Cursor cursor, SearchResult page, Totals totals) {
    ShardCounts searched = page.shards();
    List<ShardFailure> failures = new ArrayList<>(searched.failures());
    failures.addAll(cursor.missing());
    int total = searched.total() + cursor.missing().size();
    return page.with(new ShardCounts(total, searched.skipped(), failures), totals);
  }

  /** Refuses a keep-alive above the cluster's limit; {@code -1} stands for the default. */
  Duration checked(Duration keepAlive) {
    ClusterSettings settings = cluster.state().settings();
    Duration most = settings.get(ClusterSettings.MAX_KEEP_ALIVE);
    if (keepAlive.compareTo(most) > 0) {
      throw GannetException.illegalArgument(
          "Keep alive for request (%ds) is too large. It must be less than (%ds). This limit can be set by changing the [%s] cluster level setting."
              .formatted(
                  keepAlive.toSeconds(), most.toSeconds(), ClusterSettings.MAX_KEEP_ALIVE.name()));
    }
    return keepAlive.isNegative() ? settings.get(ClusterSettings.DEFAULT_KEEP_ALIVE) : keepAlive;
  }

  private <Q, R> CompletableFuture<List<R>> poll(
      Collection<String> nodes,
      Action<Q, R> action,
      Q request,
      Predicate<R> useful,
      Duration wait) {
    return Poll.ask(transport, nodes, action, request, useful, wait, detached());
  }

  /** These calls keep the holders in step, so they go on when the client's request has ended. */
  private Task detached() {
    return tasks.unlisted("cursor", CALL_TIMEOUT);
  }

  private Set<String> nodesOf(Cursor cursor) {
    return cursor.nodes(transport.localNodeId());
  }

  private Collection<String> everyNode() {
    return cluster.state().nodes().keySet();
  }
}
