package io.gannet.transport;

import io.gannet.common.Account;
import io.gannet.common.Futures;
import io.gannet.common.GannetException;
import io.gannet.common.MemoryBudget;
import io.gannet.task.Task;
import io.gannet.task.Tasks;
import java.lang.System.Logger.Level;
import java.time.Duration;
import java.util.Arrays;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import org.apache.lucene.util.BytesRef;
import org.jspecify.annotations.Nullable;

/** Runs the requests of other nodes, each under a task of its own, and sends the replies. */
final class Callee {
  private static final System.Logger LOG = System.getLogger(Callee.class.getName());

  /**
   * What travels with every request.
   *
   * @param nodeId who must answer, since another node may have taken the address; null for anyone
   * @param parent the calling task, as {@code node:id}
   */
  record Header(
      @Nullable String nodeId, long timeoutNanos, String parent, @Nullable String opaqueId) {

    BytesRef encodeWith(Object request) {
      WireOut out = new WireOut(Account.NONE);
      out.writeValue(nodeId);
      out.writeLong(timeoutNanos);
      out.writeString(parent);
      out.writeValue(opaqueId);
      out.writeValue(request);
      return out.toBytes();
    }

    static Header read(WireIn in) {
      return new Header(
          in.read(String.class), in.readLong(), in.readString(), in.read(String.class));
    }
  }

  private record Running(String from, Task task) {}

  private final Bus bus;
  private final Peers peers;
  private final Tasks tasks;
  private final String localNodeId;

  /** By call id, which is unique across nodes because each counts from a random 64-bit number. */
  private final Map<Long, Running> running = new ConcurrentHashMap<>();

  Callee(Bus bus, Peers peers, Tasks tasks, String localNodeId) {
    this.bus = bus;
    this.peers = peers;
    this.tasks = tasks;
    this.localNodeId = localNodeId;
  }

  <Q, R> void serve(Action<Q, R> action, Transport.Handler<Q, R> handler) {
    Reassembly reassembly = new Reassembly(tasks);
    bus.consume(
        action.urgent(),
        action.name(),
        frame -> {
          BytesRef payload;
          try {
            payload = reassembly.add(frame, !action.urgent());
          } catch (GannetException full) {
            send(frame.from(), false, failure(action, frame.callId(), full), () -> {});
            return;
          }
          if (frame.kind() == Frame.Kind.CANCEL) {
            cancel(frame.callId());
          } else if (payload != null) {
            run(action, handler, frame.kind(), frame.from(), frame.callId(), payload);
          }
        });
  }

  private <Q, R> void run(
      Action<Q, R> action,
      Transport.Handler<Q, R> handler,
      Frame.Kind kind,
      String from,
      long callId,
      BytesRef payload) {
    WireIn in = new WireIn(payload);
    Header header = Header.read(in);
    Duration timeout = Duration.ofNanos(header.timeoutNanos);
    Task task =
        action.urgent()
            ? tasks.unlisted(action.name(), timeout)
            : tasks.start(action.name(), timeout, header.parent);
    task.setOpaqueId(header.opaqueId);
    running.put(callId, new Running(from, task));
    CompletableFuture<R> result =
        header.nodeId == null || header.nodeId.equals(localNodeId)
            ? Futures.attempt(
                () -> {
                  if (payload.length > Frame.MAX_CHUNK_BYTES && !action.urgent()) {
                    task.charge(payload.length, Reassembly.PURPOSE);
                  }
                  return handler.handle(in.read(action.request()), task);
                })
            : CompletableFuture.failedFuture(
                CallFailure.neverSent(header.nodeId, "another node has its address"));
    var _ =
        result.whenComplete(
            (reply, failure) -> {
              if (kind == Frame.Kind.NOTICE) {
                running.remove(callId);
                task.close();
                return;
              }
              Frame answer =
                  failure == null
                      ? reply(action, callId, reply, task)
                      : failure(action, callId, failure);
              if (answer.total() > Frame.MAX_CHUNK_BYTES) {
                // A large reply leaves slowly, and stays charged until it has.
                task.holdOnly(MemoryBudget.arrayBytes(answer.chunk().bytes.length));
                send(from, action.urgent(), answer, task::close);
              } else {
                send(from, action.urgent(), answer, () -> {});
                task.close();
              }
            });
  }

  private Frame reply(Action<?, ?> action, long callId, @Nullable Object reply, Task task) {
    try {
      BytesRef payload = Wire.encode(reply, action.reads() ? task : Account.NONE);
      return Frame.whole(Frame.Kind.REPLY, callId, bus.address(), payload);
    } catch (RuntimeException unencodable) {
      return failure(action, callId, unencodable);
    }
  }

  private Frame failure(Action<?, ?> action, long callId, Throwable failure) {
    GannetException error = GannetException.of(failure);
    if (error.status() == 500) {
      // The stack trace stays on this node.
      LOG.log(Level.WARNING, "[" + action.name() + "] failed", error);
    }
    return Frame.whole(Frame.Kind.FAILURE, callId, bus.address(), Wire.encode(error));
  }

  private void send(String to, boolean urgent, Frame reply, Runnable whenSent) {
    bus.run(
        () ->
            peers
                .at(to)
                .reply(urgent, reply)
                .onComplete(
                    _ -> {
                      running.remove(reply.callId());
                      whenSent.run();
                    }));
  }

  private void cancel(long callId) {
    Running call = running.get(callId);
    if (call != null) {
      call.task.cancel("the caller cancelled");
    }
  }

  void cancelAllFrom(String address) {
    for (Running call : running.values()) {
      if (call.from.equals(address)) {
        call.task.cancel("the calling node left");
      }
    }
  }

  /** Those of the calls whose reply has not yet left. */
  long[] stillRunning(long[] callIds) {
    return Arrays.stream(callIds).filter(running::containsKey).toArray();
  }
}
