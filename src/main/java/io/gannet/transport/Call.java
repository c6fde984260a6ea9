package io.gannet.transport;

import io.gannet.task.Task;
import java.util.concurrent.CompletableFuture;
import org.apache.lucene.util.BytesRef;
import org.jspecify.annotations.Nullable;

/** A remote call that awaits its reply. Once started, it belongs to the bus's event loop. */
final class Call<R> {
  final long id;
  final String nodeId;
  final Action<?, R> action;
  final Task task;
  final CompletableFuture<R> result = new CompletableFuture<>();

  Task.@Nullable Subscription cancellation;

  /** Whether the socket has taken the request. */
  boolean written;

  /** Ticks since it was written, or since the callee last said that it is working on it. */
  int ticksUnconfirmed;

  Call(long id, String nodeId, Action<?, R> action, Task task) {
    this.id = id;
    this.nodeId = nodeId;
    this.action = action;
    this.task = task;
  }

  boolean isPing() {
    return action.equals(BusTransport.PING);
  }

  void answer(Frame.Kind kind, BytesRef payload) {
    try {
      if (kind == Frame.Kind.FAILURE) {
        fail(Wire.decode(payload, RuntimeException.class));
      } else {
        if (action.reads()) {
          // The documents of the reply are slices of it.
          task.chargeArray(payload.bytes.length, Reassembly.PURPOSE);
        }
        R reply = Wire.decode(payload, action.reply());
        unsubscribe();
        result.complete(reply);
      }
    } catch (RuntimeException undecodable) {
      fail(undecodable);
    }
  }

  void fail(Throwable failure) {
    unsubscribe();
    result.completeExceptionally(failure);
  }

  private void unsubscribe() {
    if (cancellation != null) {
      cancellation.remove();
    }
  }
}
