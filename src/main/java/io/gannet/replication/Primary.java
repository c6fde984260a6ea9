package io.gannet.replication;

import io.gannet.cluster.state.Command;
import io.gannet.cluster.state.Copy;
import io.gannet.cluster.state.IndexMetadata;
import io.gannet.cluster.state.ShardRouting;
import io.gannet.common.Futures;
import io.gannet.common.GannetException;
import io.gannet.replication.Protocol.Grant;
import io.gannet.replication.Protocol.Renew;
import io.gannet.shard.store.ShardStore;
import io.gannet.shard.store.ShardStore.Checkpoint;
import io.gannet.shard.store.ShardStore.SegmentFile;
import io.gannet.task.Task;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.BooleanSupplier;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * The copy that numbers and indexes writes in one term. Every event ends in {@link #advance}, which
 * compares what is with what is owed, so a lost message needs no handling of its own.
 */
final class Primary extends Role {
  private static final long COMMAND_PAUSE_MILLIS = 20;

  final Receipts receipts;
  final Checkpoints checkpoints = new Checkpoints(this);
  final Followers followers;
  final Turns merges = new Turns();

  private final Waiters waiters = new Waiters();
  private final Lane commands = new Lane(this);
  private ShardRouting routing;
  private boolean open;
  private boolean syncing;
  private long durable;
  private volatile long trimmedTo;
  private long leaseWantedUntil = Long.MIN_VALUE;
  private long wakeAt = Long.MIN_VALUE;

  /** The last record that was acknowledged ahead of the replicas. */
  private long lastAsync;

  Primary(Host host, LocalCopy copy, ShardStore store, ShardRouting routing, IndexMetadata index) {
    super(host, copy, store, routing, index);
    this.routing = routing;
    receipts = new Receipts(host.cluster());
    boolean nobodyElse = routing.isNew() || host.cluster().state().members().size() == 1;
    followers = new Followers(this, nobodyElse ? Long.MIN_VALUE : copy.promiseEnd());
  }

  /** Opens the writer and replays the log. The first checkpoint then shows all of it. */
  CompletableFuture<Boolean> open() {
    return perform(
            host.segments(),
            () ->
                receipts.restore(store.lead(term, index, this::precopy, () -> post(this::changed))))
        .thenCompose(
            _ ->
                ask(
                    () -> {
                      Checkpoint base = store.installed();
                      committed = base == null ? 0 : Math.min(base.highest(), store.lastRecord());
                      trimmedTo = store.history().getFirst().number();
                      copy.recovery.logged(store.lastRecord() - covered(base));
                      return CompletableFuture.completedFuture(true);
                    }));
  }

  private static long covered(@Nullable Checkpoint checkpoint) {
    return checkpoint == null ? 0 : checkpoint.covered().number();
  }

  @Override
  void update(ShardRouting routing, IndexMetadata index) {
    this.routing = routing;
    this.index = index;
    followers.update(routing);
    checkpoints.setInterval(index.settings().refreshIntervalMillis());
    open = true;
    stayActive();
    advance();
  }

  @Override
  void tick(long now) {
    checkpoints.tick(now);
    commitIfDue(now);
    if (!waiters.isEmpty() || checkpoints.isScheduled()) {
      stayActive();
      waiters.failRequests(obstacle(now));
    }
    advance();
  }

  /** Only a master can end a wait for a lost copy. Coordinators ask again, until their timeout. */
  private @Nullable GannetException obstacle(long now) {
    return !host.cluster().inContact() && followers.anyLost(now)
        ? Protocol.notReady(shard, "has lost a replica, and has no master to let it go on alone")
        : null;
  }

  @Override
  CompletableFuture<?> stop() {
    CompletableFuture<?> drained = super.stop();
    waiters.failAll(stopped());
    return drained.thenCompose(
        _ ->
            Futures.call(
                host.segments(),
                () -> {
                  store.follow();
                  return true;
                }));
  }

  /** Starts whatever is owed, and releases whoever has waited long enough. */
  void advance() {
    if (!open || isStopped()) {
      return;
    }
    long now = host.now();
    long last = store.lastRecord();
    syncUpTo(last);
    if (now >= followers.strayLeaseEnd()) {
      committed = Math.max(committed, Math.min(durable, followers.durable()));
    }
    for (Follower follower : followers.all()) {
      follower.pump(now < leaseWantedUntil && follower.promiseEnd < now + LEASE_NANOS / 2);
    }
    leaseEnd = followers.promiseEnd();
    checkpoints.pump();
    reportProgress();
    waiters.releaseSatisfied();
    if (!waiters.isEmpty() || committed < last) {
      followers.evictOne(now);
      wakeAt(followers.strayLeaseEnd(), now);
    }
  }

  /** Writes that arrive during one fsync share the next. */
  private void syncUpTo(long last) {
    if (!syncing && durable < last) {
      syncing = true;
      after(
          work(host.io(), store::sync),
          synced -> {
            syncing = false;
            durable = synced;
            advance();
          });
    }
  }

  private void reportProgress() {
    Copy self = routing.primary();
    String successor = routing.successorId();
    if (self == null || checkpoints.shown() == null || !commands.isFree()) {
      return;
    }
    if (!self.isStarted()) {
      submit(commands, new Command.StartCopy(shard, term, self.id(), self.attempt()));
    } else if (successor != null && committed >= lastAsync) {
      // Any other write is either on the successor already, or will be sent to it again.
      submit(commands, new Command.SwapPrimary(shard, term, successor));
    }
  }

  private void wakeAt(long time, long now) {
    if (time > now && time != wakeAt) {
      wakeAt = time;
      later(Duration.ofNanos(time - now), () -> {});
    }
  }

  void later(Duration delay, Runnable step) {
    host.clock()
        .schedule(
            delay,
            () ->
                post(
                    () -> {
                      step.run();
                      advance();
                    }));
  }

  /** What a command changed comes back through {@link #update}. */
  void submit(Lane lane, Command command) {
    lane.run(
        () -> host.cluster().submit(command, newTask()), _ -> lane.pause(COMMAND_PAUSE_MILLIS));
  }

  /** The condition is first tried by the next {@link #advance}. */
  CompletableFuture<Boolean> await(BooleanSupplier condition, @Nullable Task task) {
    stayActive();
    return waiters.add(condition, task);
  }

  /** Like {@link #ask}, for a step that waits for something. Any thread. */
  <T> CompletableFuture<T> begin(Supplier<CompletableFuture<T>> step) {
    return ask(
        () -> {
          CompletableFuture<T> result = step.get();
          advance();
          return result;
        });
  }

  int copiesWanted() {
    return index.wantedCopies();
  }

  /** After a write or a merge. */
  void changed() {
    lastWrite = host.now();
    stayActive();
    checkpoints.changed();
  }

  /** Whether a record may be acknowledged ahead of the replicas; if so, it is counted as such. */
  boolean tryAcknowledgeEarly(long record, int maxLag) {
    boolean allowed =
        durable >= record && record - committed <= maxLag && routing.successorId() == null;
    lastAsync = allowed ? Math.max(lastAsync, record) : lastAsync;
    return allowed;
  }

  /** Whether this is certainly still the primary. Asking keeps the lease renewed for a while. */
  boolean holdsLease() {
    long now = host.now();
    leaseWantedUntil = now + LEASE_NANOS / 2;
    return now < leaseEnd;
  }

  /**
   * Waits until the others have confirmed this primary at some time after now. However slow their
   * answers, one that was asked for after now is enough.
   */
  CompletableFuture<Boolean> awaitLease(long record, @Nullable Task task) {
    long asked = host.now();
    holdsLease();
    return await(() -> (holdsLease() || leaseEnd > asked) && committed >= record, task);
  }

  @Override
  CompletableFuture<?> renewLease(long record, Task task) {
    return begin(() -> awaitLease(record, task));
  }

  /** Any thread. */
  CompletableFuture<Grant> grant(Renew request, Task task) {
    return begin(() -> awaitLease(request.record(), task).thenApply(_ -> grantNow(request)));
  }

  private Grant grantNow(Renew request) {
    Follower follower = followers.find(request.from());
    if (follower == null || !follower.isCaughtUp()) {
      throw Protocol.notReady(shard, "has not caught up with its primary");
    }
    // No longer than this primary's own, which is what its successor waits out.
    long now = host.now();
    long end = Math.min(leaseEnd, now + LEASE_NANOS);
    follower.leaseEnd = Math.max(follower.leaseEnd, end);
    copy.promise(end);
    return new Grant(end - now, committed);
  }

  /** The log at or below this record may be gone. Any thread. */
  long trimmedTo() {
    return trimmedTo;
  }

  @Override
  long logNeededAfter() {
    long after = covered(checkpoints.latest());
    for (Follower follower : followers.all()) {
      after = Math.min(after, follower.logNeededAfter());
    }
    if (after > trimmedTo) {
      trimmedTo = after;
    }
    return after;
  }

  /** Runs on a merge thread, and holds it until the replicas have the files or cannot get them. */
  private void precopy(List<SegmentFile> files) {
    begin(
            () -> {
              List<CompletableFuture<Boolean>> copies =
                  followers.all().stream()
                      .filter(Follower::isGreeted)
                      .map(follower -> follower.segments.precopy(files))
                      .toList();
              // A waiter, so that the end of the term frees the merge thread at once.
              CompletableFuture<?> all = Futures.all(copies);
              all.whenComplete((_, _) -> post(this::advance));
              return open ? await(all::isDone, null) : CompletableFuture.completedFuture(true);
            })
        .exceptionally(_ -> false)
        .join();
  }
}
