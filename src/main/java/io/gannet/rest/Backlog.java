package io.gannet.rest;

import io.netty.channel.Channel;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ChannelInboundHandlerAdapter;
import io.vertx.core.http.HttpConnection;
import io.vertx.core.net.impl.ConnectionBase;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * Takes the connections that wait in the kernel before the port closes. The kernel would reset
 * them, and their clients, who have sent requests, could not tell whether those ran.
 */
public final class Backlog {
  /** A port that is never quiet for a millisecond closes after so many all the same. */
  private static final int MOST_LOOKS = 1000;

  private volatile @Nullable Channel port;

  /** Vert.x shows its listening channel only as the parent of a connection. */
  void learnPortFrom(HttpConnection connection) {
    port = ((ConnectionBase) connection).channel().parent();
  }

  /** Completes once the port is closed, and every connection is with its event loop. */
  public CompletableFuture<Void> drainAndClose() {
    CompletableFuture<Void> closed = new CompletableFuture<>();
    Channel known = port;
    if (known == null) {
      closed.complete(null);
    } else {
      var _ = known.closeFuture().addListener(_ -> closed.complete(null));
      known.pipeline().addFirst(new Drain());
    }
    return closed;
  }

  /** Runs on the accepting thread, which polls the port between any two looks. */
  private static final class Drain extends ChannelInboundHandlerAdapter {
    private boolean accepted = true;
    private int looks;

    @Override
    public void handlerAdded(ChannelHandlerContext context) {
      look(context);
    }

    @Override
    public void channelRead(ChannelHandlerContext context, Object connection) {
      accepted = true;
      context.fireChannelRead(connection);
    }

    private void look(ChannelHandlerContext context) {
      if (accepted && looks++ < MOST_LOOKS) {
        accepted = false;
        var _ = context.executor().schedule(() -> look(context), 1, TimeUnit.MILLISECONDS);
      } else {
        var _ = context.close();
      }
    }
  }
}
