package io.gannet.cluster.membership;

import com.hazelcast.map.IMap;
import io.gannet.cluster.SharedMaps;
import io.gannet.common.GannetException;
import io.gannet.task.Task;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * The shared maps in Hazelcast. Its calls block behind a frozen member, even the asynchronous ones,
 * so each runs on a virtual thread that its caller can abandon.
 */
public final class GridMaps implements SharedMaps {
  static final String PREFIX = "gannet.";

  private static final Duration TIMEOUT = Duration.ofSeconds(10);
  private static final Duration WAIT_FOR_MEMBERS = Duration.ofSeconds(5);
  private static final int MAX_CALLS = 10_000;

  private interface MapCall<T extends @Nullable Object> {
    T apply(IMap<String, byte[]> map);
  }

  private final Grid grid;
  private final Semaphore calls = new Semaphore(MAX_CALLS);

  public GridMaps(Grid grid) {
    this.grid = grid;
  }

  @Override
  public SharedMap map(String name) {
    return new SharedMap() {
      @Override
      public CompletableFuture<byte @Nullable []> get(String key, Task task) {
        return GridMaps.this.<byte @Nullable []>call(name, task, map -> map.get(key));
      }

      @Override
      public CompletableFuture<Void> put(String key, byte[] value, Duration keepAlive, Task task) {
        return call(
                name,
                task,
                map -> {
                  map.set(key, value, millis(keepAlive), TimeUnit.MILLISECONDS);
                  return true;
                })
            .thenAccept(_ -> {});
      }

      @Override
      public CompletableFuture<Boolean> remove(String key, Task task) {
        return call(name, task, map -> map.remove(key) != null);
      }

      @Override
      public CompletableFuture<Map<String, byte[]>> entries(Task task) {
        return call(name, task, HashMap::new);
      }
    };
  }

  /** Hazelcast counts in whole seconds, so a second is added lest an entry go early. */
  private static long millis(Duration keepAlive) {
    return keepAlive.isZero() ? 0 : keepAlive.toMillis() + 1_000;
  }

  private <T extends @Nullable Object> CompletableFuture<T> call(
      String name, Task task, MapCall<T> work) {
    if (!calls.tryAcquire()) {
      return CompletableFuture.failedFuture(
          GannetException.rejected("too many calls are waiting for the shared maps"));
    }
    grid.start();
    CompletableFuture<T> result = new CompletableFuture<>();
    Task bounded = task.child(TIMEOUT);
    Runnable giveUp = () -> result.completeExceptionally(unavailable(name, "no answer in time"));
    var deadline = task.clock().schedule(bounded.remaining(), giveUp);
    bounded.onCancel(giveUp);
    Thread.startVirtualThread(
        () -> {
          try (bounded) {
            result.complete(work.apply(open(name, bounded)));
          } catch (Exception e) {
            result.completeExceptionally(unavailable(name, e.toString()));
          } finally {
            deadline.cancel();
            calls.release();
          }
        });
    return result;
  }

  private IMap<String, byte[]> open(String name, Task task) throws Exception {
    var hazelcast = grid.started().get(task.remainingNanos(), TimeUnit.NANOSECONDS);
    // A member that has just started, or was cut off, would not see the others' entries.
    long giveUpNanos = task.clock().nanos() + WAIT_FOR_MEMBERS.toNanos();
    while (!grid.isWithMajority() && task.clock().nanos() < giveUpNanos) {
      task.check();
      Thread.sleep(50);
    }

    return hazelcast.getMap(PREFIX + name);
  }

  private static GannetException unavailable(String name, String why) {
    return new GannetException(
        503, "shared_map_unavailable_exception", "the shared map [" + name + "] failed: " + why);
  }
}
