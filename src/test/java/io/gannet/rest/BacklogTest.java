package io.gannet.rest;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIOException;

import io.vertx.core.Vertx;
import io.vertx.core.internal.VertxInternal;
import java.io.IOException;
import java.net.InetAddress;
import java.net.Socket;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;

class BacklogTest {
  @Test
  void connectionsThatWaitInTheKernelAreAnsweredBeforeThePortCloses() throws IOException {
    Vertx vertx = Vertx.vertx();
    CompletableFuture<Void> released = new CompletableFuture<>();
    try {
      Backlog backlog = new Backlog();
      int port =
          vertx
              .createHttpServer()
              .connectionHandler(backlog::learnPortFrom)
              .requestHandler(request -> request.response().end("done"))
              .listen(0, "127.0.0.1")
              .await()
              .actualPort();
      assertThat(answer(send(port))).endsWith("done");

      CompletableFuture<Void> held = new CompletableFuture<>();
      ((VertxInternal) vertx)
          .acceptorEventLoopGroup()
          .execute(
              () -> {
                held.complete(null);
                released.join();
              });
      held.join();
      List<Socket> waiting = new ArrayList<>();
      for (int i = 0; i < 100; i++) {
        waiting.add(send(port));
      }
      CompletableFuture<Void> closed = backlog.drainAndClose();
      released.complete(null);
      closed.join();

      for (Socket socket : waiting) {
        assertThat(answer(socket)).endsWith("done");
      }
      assertThatIOException().isThrownBy(() -> answer(send(port)));
    } finally {
      released.complete(null);
      vertx.close().await();
    }
  }

  private static Socket send(int port) throws IOException {
    Socket socket = new Socket(InetAddress.getLoopbackAddress(), port);
    socket.setSoTimeout(60_000);
    socket.getOutputStream().write("GET / HTTP/1.0\r\n\r\n".getBytes(UTF_8));
    return socket;
  }

  private static String answer(Socket socket) throws IOException {
    try (socket) {
      return new String(socket.getInputStream().readAllBytes(), UTF_8);
    }
  }
}
