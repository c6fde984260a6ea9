package io.gannet.task;

import io.gannet.common.Account;
import io.gannet.common.Clock;
import io.gannet.common.Futures;
import io.gannet.common.GannetException;
import io.gannet.common.MemoryBudget;
import io.gannet.security.Access;
import io.gannet.security.Identity;
import io.gannet.security.Privilege;
import java.time.Duration;
import java.util.LinkedHashSet;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;
import java.util.function.Supplier;
import org.apache.lucene.util.BytesRef;
import org.jspecify.annotations.Nullable;

/**
 * One request's work on one node: its deadline, its cancellation and the memory it has charged.
 * Whoever starts a task closes it. The deadline has no timer: long loops call {@link #check}, and
 * whatever waits bounds its wait by {@link #remaining}.
 */
public final class Task implements Account, AutoCloseable {
  public static final String CANCELLED = "task_cancelled_exception";
  public static final String TIMED_OUT = "timeout_exception";

  private static final Access SYSTEM = Identity.SYSTEM.to(Privilege.MANAGE);

  private final Tasks registry;
  private final long id;
  private final String action;
  private final @Nullable String parent;
  private final long startNanos;
  private final long deadlineNanos;
  private volatile @Nullable String cancelReason;
  private volatile Supplier<String> description = () -> "";
  private volatile Supplier<@Nullable Report> report = () -> null;
  private volatile @Nullable String opaqueId;
  private volatile Runnable undo = () -> {};
  private @Nullable Set<Runnable> listeners;
  private @Nullable Subscription linkToParent;
  private volatile Access access = SYSTEM;
  private long charged;
  private boolean closed;

  /** A listener's registration. */
  public interface Subscription {
    void remove();
  }

  Task(Tasks registry, long id, String action, @Nullable String parent, Duration timeout) {
    this.registry = registry;
    this.id = id;
    this.action = action;
    this.parent = parent;
    startNanos = registry.clock().nanos();
    deadlineNanos = startNanos + Math.min(timeout.toNanos(), Long.MAX_VALUE / 4);
  }

  /** A part of this task, cancelled with it, with a deadline that is no later. */
  public Task child(Duration timeout) {
    Duration left = remaining();
    Task child =
        new Task(registry, id, action, parent, timeout.compareTo(left) < 0 ? timeout : left);
    child.access = access;
    child.linkToParent = onCancel(() -> child.cancel(String.valueOf(cancelReason)));
    return child;
  }

  /** Runs a step as a {@link #child}, which is closed when the step ends. */
  public <T extends @Nullable Object> CompletableFuture<T> within(
      Duration timeout, Function<Task, CompletableFuture<T>> step) {
    Task child = child(timeout);
    return Futures.attempt(() -> step.apply(child)).whenComplete((_, _) -> child.close());
  }

  /** Throws if the task is cancelled or overdue. It reads the clock, so call it once a block. */
  public void check() {
    GannetException failure = failure();
    if (failure != null) {
      throw failure;
    }
  }

  /** Why the work must stop, or null if it may go on. */
  public @Nullable GannetException failure() {
    if (cancelReason != null) {
      return new GannetException(400, CANCELLED, "task cancelled [" + cancelReason + "]");
    }
    return remainingNanos() > 0 ? null : timedOut();
  }

  public GannetException timedOut() {
    return new GannetException(
        504,
        TIMED_OUT,
        "[%s] did not finish within %sms"
            .formatted(action, (deadlineNanos - startNanos) / 1_000_000));
  }

  public boolean isCancelled() {
    return cancelReason != null;
  }

  public void cancel(String reason) {
    Set<Runnable> toTell;
    synchronized (this) {
      if (cancelReason != null) {
        return;
      }
      cancelReason = reason;
      toTell = listeners;
      listeners = null;
    }
    if (toTell != null) {
      toTell.forEach(Runnable::run);
    }
  }

  /** Runs the listener, which must not block, on cancellation; at once if that has happened. */
  public Subscription onCancel(Runnable listener) {
    synchronized (this) {
      if (cancelReason == null) {
        if (listeners == null) {
          listeners = new LinkedHashSet<>();
        }
        listeners.add(listener);
        return () -> forget(listener);
      }
    }
    listener.run();
    return () -> {};
  }

  private synchronized void forget(Runnable listener) {
    if (listeners != null) {
      listeners.remove(listener);
    }
  }

  /** Sets what to take back if the answer turns into an error or cannot be sent. */
  public void onLostAnswer(Runnable undo) {
    this.undo = undo;
  }

  /** The door calls it when it knows that the client will not get what the handler has made. */
  public void loseAnswer() {
    Runnable once = undo;
    undo = () -> {};
    once.run();
  }

  /** Charges the node's budget until this task closes, or throws a 429. */
  @Override
  public synchronized void charge(long bytes, String purpose) {
    if (closed) {
      // Work that outlived its request must stop, since nobody would release this.
      throw new GannetException(400, CANCELLED, "task cancelled [the request has ended]");
    }
    budget().charge(bytes, charged, purpose);
    charged += bytes;
  }

  /** Charges for parsing a request into a tree, unless it is small. */
  public void chargeTree(BytesRef json) {
    chargeTree(json, "parsed request");
  }

  /** Raises the task's charge to at least this much, or throws a 429. */
  public synchronized void cover(long bytes, String purpose) {
    if (bytes > charged) {
      charge(bytes - charged, purpose);
    }
  }

  /** Replaces the task's charge, past the limit if need be, once only its answer is left. */
  public synchronized void holdOnly(long bytes) {
    if (!closed) {
      budget().force(bytes - charged);
      charged = bytes;
    }
  }

  /** Gives back early some of what was charged. */
  @Override
  public synchronized void release(long bytes) {
    long held = Math.min(bytes, charged);
    charged -= held;
    budget().release(held);
  }

  public long remainingNanos() {
    return Math.max(0, deadlineNanos - clock().nanos());
  }

  public Duration remaining() {
    return Duration.ofNanos(remainingNanos());
  }

  public long elapsedNanos() {
    return clock().nanos() - startNanos;
  }

  public Clock clock() {
    return registry.clock();
  }

  public MemoryBudget budget() {
    return registry.budget();
  }

  public long id() {
    return id;
  }

  public String action() {
    return action;
  }

  /** The caller's task on another node, as {@code node:id}. */
  public @Nullable String parent() {
    return parent;
  }

  /** Who the task runs as. One that no door started is the node's own. */
  public Identity identity() {
    return access.identity();
  }

  /** The names that the caller may use under the operation's privilege. */
  public Access access() {
    return access;
  }

  public void setAccess(Access access) {
    this.access = access;
  }

  public void setIdentity(Identity identity) {
    access = identity.to(access.privilege());
  }

  public String description() {
    return description.get();
  }

  public void describe(Supplier<String> description) {
    this.description = description;
  }

  /** Null unless the task reports its progress. */
  public @Nullable Report report() {
    return report.get();
  }

  public void report(Supplier<@Nullable Report> report) {
    this.report = report;
  }

  /** The client's {@code X-Opaque-Id}. */
  public @Nullable String opaqueId() {
    return opaqueId;
  }

  public void setOpaqueId(@Nullable String opaqueId) {
    this.opaqueId = opaqueId;
  }

  @Override
  public void close() {
    synchronized (this) {
      closed = true;
      release(charged);
    }
    if (linkToParent != null) {
      linkToParent.remove();
    }
    registry.forget(this);
  }
}
