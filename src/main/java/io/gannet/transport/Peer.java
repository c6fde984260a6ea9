package io.gannet.transport;

import io.gannet.common.GannetException;
import io.gannet.security.Privilege;
import io.netty.channel.ConnectTimeoutException;
import io.vertx.core.Future;
import java.net.ConnectException;
import java.net.NoRouteToHostException;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.function.Predicate;
import javax.net.ssl.SSLHandshakeException;
import org.apache.lucene.util.BytesRef;

/**
 * Our side of the traffic with one address: the calls that await it and whether it answers. All but
 * {@link #reach} runs on the bus's event loop.
 *
 * <p>Silence is counted in ticks of that loop, not in time, so a node that was itself frozen or
 * starved of CPU does not blame its peers.
 */
final class Peer {
  static final Duration TICK = Duration.ofMillis(50);
  static final String REPLIES = "reply";

  private static final int PING_TICKS = 3;
  private static final int SILENT_TICKS = 60;
  private static final int CONFIRM_TICKS = 20;
  private static final int LOST_TICKS = 160;
  static final long MAX_UNSENT_BYTES = Math.max(32 << 20, Runtime.getRuntime().maxMemory() / 16);

  private final Bus bus;
  private final String address;
  private final Runnable onReachChange;
  private final Map<String, Outbox> outboxes = new HashMap<>();
  private final Outbox dataReplies;
  private final Outbox urgentReplies;
  private final Map<Long, Call<?>> pending = new HashMap<>();
  private volatile Reach reach = Reach.UP;
  private long unsentBytes;
  private int ticksUnanswered;
  private int ticksSinceWanted = SILENT_TICKS;
  private int ticksSincePing;

  Peer(Bus bus, String address, Runnable onReachChange) {
    this.bus = bus;
    this.address = address;
    this.onReachChange = onReachChange;
    dataReplies = bus.outbox(address, false, REPLIES);
    urgentReplies = bus.outbox(address, true, REPLIES);
  }

  Reach reach() {
    return reach;
  }

  void start(Call<?> call, BytesRef request) {
    boolean urgent = call.action.urgent();
    if (reach == Reach.SILENT && !urgent) {
      ticksSinceWanted = 0;
      call.fail(CallFailure.neverSent(call.nodeId, "it does not answer"));
    } else if (!urgent && unsentBytes > 0 && unsentBytes + request.length > MAX_UNSENT_BYTES) {
      call.fail(GannetException.rejected("too much is queued for node [" + call.nodeId + "]"));
    } else {
      pending.put(call.id, call);
      send(call.action, Frame.Kind.REQUEST, call.id, request)
          .onComplete(_ -> call.written = true, failure -> writeFailed(call, failure));
    }
  }

  void tell(Action<?, ?> action, long id, BytesRef request) {
    if (unsentBytes < MAX_UNSENT_BYTES || (action.urgent() && reach == Reach.UP)) {
      send(action, Frame.Kind.NOTICE, id, request);
    }
  }

  void cancel(Call<?> call, Throwable reason) {
    if (pending.remove(call.id) != null) {
      send(call.action, Frame.Kind.CANCEL, call.id, new BytesRef());
      call.fail(reason);
    }
  }

  /** Never refused for want of room: the work is done, and the caller's requests bound these. */
  Future<Void> reply(boolean urgent, Frame frame) {
    return counted(frame, (urgent ? urgentReplies : dataReplies).send(frame));
  }

  private Future<Void> send(Action<?, ?> action, Frame.Kind kind, long id, BytesRef payload) {
    Outbox outbox = outboxes.get(action.name());
    if (outbox == null) {
      outbox = bus.outbox(address, action.urgent(), action.name());
      outboxes.put(action.name(), outbox);
    }
    Frame frame = Frame.whole(kind, id, bus.address(), payload);
    return counted(frame, outbox.sendInOrder(frame));
  }

  private Future<Void> counted(Frame frame, Future<Void> written) {
    int bytes = frame.total();
    unsentBytes += bytes;
    return written.onComplete(_ -> unsentBytes -= bytes);
  }

  private void writeFailed(Call<?> call, Throwable failure) {
    boolean unconnected =
        failure instanceof ConnectException
            || failure instanceof NoRouteToHostException
            || failure instanceof SSLHandshakeException;
    if (pending.remove(call.id) != null) {
      call.fail(
          unconnected
              ? CallFailure.neverSent(call.nodeId, String.valueOf(failure.getMessage()))
              : CallFailure.outcomeUnknown(call.nodeId, "the connection closed"));
    }
    if (failure instanceof ConnectException && !(failure instanceof ConnectTimeoutException)) {
      ticksUnanswered = 0;
      setReach(Reach.REFUSED);
      // The calls not yet written are about to be refused too, and learn that they had no effect.
      abandon(other -> other.written, "it has stopped");
    }
  }

  /** Only a read's reply is refused for want of memory, since a 429 says that nothing was done. */
  void receive(Frame frame, Reassembly reassembly) {
    Call<?> call = pending.get(frame.callId());
    try {
      BytesRef payload =
          reassembly.add(
              frame,
              call == null
                  || call.action.reads()
                  || call.task.access().privilege() == Privilege.READ);
      if (payload != null) {
        answered(frame, payload);
      }
    } catch (GannetException full) {
      if (call != null) {
        pending.remove(call.id);
        call.fail(full);
      }
    }
  }

  private void answered(Frame frame, BytesRef payload) {
    ticksUnanswered = 0;
    setReach(Reach.UP);
    Call<?> call = pending.remove(frame.callId());
    if (call != null) {
      call.answer(frame.kind(), payload);
    }
  }

  /** Expires calls and judges silence. Returns whether it is time for a ping. */
  boolean tick(boolean watched) {
    boolean wanted = watched;
    boolean confirmationDue = false;
    boolean anyToFail = false;
    for (Call<?> call : pending.values()) {
      wanted |= !call.isPing();
      call.ticksUnconfirmed += call.written ? 1 : 0;
      confirmationDue |= call.ticksUnconfirmed >= CONFIRM_TICKS;
      anyToFail |= call.ticksUnconfirmed >= LOST_TICKS || call.task.remainingNanos() == 0;
    }
    if (anyToFail) {
      fail(call -> call.task.remainingNanos() == 0, call -> call.task.timedOut());
      abandon(call -> call.ticksUnconfirmed >= LOST_TICKS, "the request or its reply was lost");
    }
    ticksSinceWanted = wanted ? 0 : Math.min(SILENT_TICKS, ticksSinceWanted + 1);
    if (!wanted && (reach == Reach.UP || ticksSinceWanted == SILENT_TICKS)) {
      // A verdict that no ping renews must not outlive the fault.
      ticksUnanswered = 0;
      setReach(Reach.UP);
      return false;
    }
    if (++ticksUnanswered % SILENT_TICKS == 0) {
      setReach(Reach.SILENT);
      abandon(_ -> true, "it has fallen silent");
    }
    boolean due =
        ++ticksSincePing >= PING_TICKS
            && (ticksUnanswered >= PING_TICKS
                || reach != Reach.UP
                || (confirmationDue && ticksSincePing >= CONFIRM_TICKS));
    ticksSincePing = due ? 0 : Math.min(ticksSincePing, CONFIRM_TICKS);
    return due;
  }

  /** The slow calls, which a ping asks after. The bus does not report what it loses. */
  long[] unconfirmed() {
    return pending.values().stream()
        .filter(call -> call.ticksUnconfirmed >= CONFIRM_TICKS && !call.isPing())
        .mapToLong(call -> call.id)
        .toArray();
  }

  void confirm(long[] running) {
    for (long id : running) {
      Call<?> call = pending.get(id);
      if (call != null) {
        call.ticksUnconfirmed = 0;
      }
    }
  }

  void abandon(Predicate<Call<?>> which, String why) {
    fail(which, call -> CallFailure.outcomeUnknown(call.nodeId, why));
  }

  private void fail(Predicate<Call<?>> which, Function<Call<?>, Throwable> failure) {
    List<Call<?>> failed = pending.values().stream().filter(which).toList();
    for (Call<?> call : failed) {
      pending.remove(call.id);
      call.fail(failure.apply(call));
    }
  }

  private void setReach(Reach now) {
    if (reach != now) {
      reach = now;
      onReachChange.run();
    }
  }
}
