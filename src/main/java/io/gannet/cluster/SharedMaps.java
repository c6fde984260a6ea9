package io.gannet.cluster;

import io.gannet.task.Task;
import java.time.Duration;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/**
 * Small maps that every node sees, with each entry on two nodes. They are not durable, and a healed
 * partition can bring a removed entry back, so they hold hints and expiring entries only.
 */
public interface SharedMaps {
  SharedMap map(String name);

  /** Each call fails with a 503 once its task ends or ten seconds pass. None blocks. */
  interface SharedMap {
    CompletableFuture<byte @Nullable []> get(String key, Task task);

    /** Stores an entry that vanishes after {@code keepAlive}; zero keeps it for good. */
    CompletableFuture<Void> put(String key, byte[] value, Duration keepAlive, Task task);

    /** Removes an entry and says whether there was one. */
    CompletableFuture<Boolean> remove(String key, Task task);

    CompletableFuture<Map<String, byte[]>> entries(Task task);
  }
}
