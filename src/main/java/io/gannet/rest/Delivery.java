package io.gannet.rest;

import io.gannet.common.MemoryBudget;
import io.gannet.task.Task;
import io.netty.buffer.Unpooled;
import io.vertx.core.Context;
import io.vertx.core.Future;
import io.vertx.core.buffer.Buffer;
import io.vertx.core.http.HttpHeaders;
import io.vertx.core.http.HttpServerRequest;
import io.vertx.core.internal.buffer.BufferInternal;
import io.vertx.core.net.impl.ConnectionBase;
import org.apache.lucene.util.BytesRef;
import org.jspecify.annotations.Nullable;

/**
 * An answer's body on its way out. It stays charged until the client has taken it, and a client
 * that stops reading is cut off.
 */
final class Delivery {
  /** Netty copies what it is given off the heap, and reports no progress within one write. */
  private static final int PIECE_BYTES = 1 << 20;

  private final Context context;
  private final HttpServerRequest http;
  private final Stalls stalls;
  private final BytesRef body;
  private final @Nullable Task task;
  private Stalls.@Nullable Watch watch;

  Delivery(
      Context context, HttpServerRequest http, Stalls stalls, BytesRef body, @Nullable Task task) {
    this.context = context;
    this.http = http;
    this.stalls = stalls;
    this.body = body;
    this.task = task;
  }

  /** Closes the task at the end, whichever way that comes. */
  void start() {
    if (task != null) {
      task.holdOnly(MemoryBudget.arrayBytes(body.bytes.length));
    }
    if (body.length > PIECE_BYTES) {
      http.response().putHeader(HttpHeaders.CONTENT_LENGTH, Integer.toString(body.length));
    }
    sendFrom(0);
  }

  private void sendFrom(int start) {
    int length = Math.min(PIECE_BYTES, body.length - start);
    boolean last = start + length == body.length;
    Buffer piece =
        BufferInternal.buffer(Unpooled.wrappedBuffer(body.bytes, body.offset + start, length));
    Future<Void> sent = last ? http.response().end(piece) : http.response().write(piece);
    if (watch != null) {
      watch.moved();
    } else if (!sent.isComplete()) {
      watch = stalls.watch(context, () -> cutOff(http));
    }
    sent.onComplete(
        outcome -> {
          if (outcome.failed() && task != null) {
            task.loseAnswer();
          }
          if (last || outcome.failed()) {
            finish();
          } else {
            context.runOnContext(_ -> sendFrom(start + length));
          }
        });
  }

  /** An ordinary close would first wait for the client to read what is pending. */
  static void cutOff(HttpServerRequest http) {
    var _ = ((ConnectionBase) http.connection()).channelHandlerContext().close();
  }

  private void finish() {
    if (watch != null) {
      watch.end();
    }
    if (task != null) {
      task.close();
    }
  }
}
