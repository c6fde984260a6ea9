package io.gannet.rest;

import io.gannet.api.Operation;
import io.gannet.api.OperationTable;
import io.gannet.security.SecurityFolder.CertifiedKey;
import io.gannet.transport.HostPort;
import io.gannet.transport.Pem;
import io.netty.channel.ChannelConfig;
import io.netty.channel.MaxMessagesRecvByteBufAllocator;
import io.vertx.core.Future;
import io.vertx.core.Handler;
import io.vertx.core.VerticleBase;
import io.vertx.core.http.HttpConnection;
import io.vertx.core.http.HttpHeaders;
import io.vertx.core.http.HttpMethod;
import io.vertx.core.http.HttpServer;
import io.vertx.core.http.HttpServerOptions;
import io.vertx.core.http.HttpServerRequest;
import io.vertx.core.net.impl.ConnectionBase;
import io.vertx.ext.web.Router;
import io.vertx.ext.web.RoutingContext;
import io.vertx.ext.web.handler.CorsHandler;
import io.vertx.ext.web.handler.SecurityPolicyHandler;
import java.time.Duration;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Takes HTTP requests and routes each {@link Operation} to the shards that it concerns. */
public final class RoutingVerticle extends VerticleBase {
  private static final int LONGEST_URL = 16 * 1024;
  private static final int LARGEST_CHUNK = 1 << 20;
  private static final int DRAIN_SECONDS = 10;

  /**
   * With Netty's 16, one turn of the loop over 200 uploads reads 200 MB while other requests wait.
   */
  private static final int READS_PER_TURN = 1;

  private static final String BRIDGE_PATH = "/_eventbus/";

  /** The bridge parses a message on the event loop, before it knows who sent it. */
  private static final int LARGEST_BRIDGE_MESSAGE = 4 << 20;

  private final Config config;
  private final Exchange.Door door;
  private @Nullable HttpServer server;
  private @Nullable Router bridge;
  private boolean stopping;

  /**
   * Where to listen, and what to let in.
   *
   * @param bridge makes the event-bus bridge, when a client first asks for it
   */
  public record Config(
      HostPort address,
      @Nullable CertifiedKey https,
      long maxBodyBytes,
      Duration stallTimeout,
      BrowserGuard guard,
      Backlog backlog,
      Supplier<Router> bridge) {}

  public RoutingVerticle(Config config, OperationTable table) {
    this.config = config;
    door =
        new Exchange.Door(
            table,
            new Routes(table.operations()),
            config.guard(),
            config.maxBodyBytes(),
            new Stalls(config.stallTimeout()));
  }

  @Override
  public Future<?> start() {
    HttpServerOptions options =
        new HttpServerOptions()
            .setMaxInitialLineLength(LONGEST_URL)
            .setMaxHeaderSize(LONGEST_URL)
            .setMaxChunkSize(LARGEST_CHUNK)
            .setHttp2ClearTextEnabled(false)
            .setMaxWebSocketFrameSize(LARGEST_BRIDGE_MESSAGE)
            .setMaxWebSocketMessageSize(LARGEST_BRIDGE_MESSAGE)
            .setPerMessageWebSocketCompressionSupported(false)
            .setPerFrameWebSocketCompressionSupported(false);
    if (config.https() != null) {
      options.setSsl(true).setUseAlpn(false).setKeyCertOptions(Pem.options(config.https()));
    }
    Handler<HttpServerRequest> api = config.guard().cors().isOn() ? shared() : this::begin;
    server =
        vertx
            .createHttpServer(options)
            .connectionHandler(this::connected)
            .requestHandler(request -> take(request, api))
            .invalidRequestHandler(
                request -> new Exchange(door, context, request).refuseMalformed());
    return server.listen(config.address().port(), config.address().host());
  }

  private void connected(HttpConnection connection) {
    config.backlog().learnPortFrom(connection);
    LastCall.guard(connection);
    ChannelConfig channel = ((ConnectionBase) connection).channel().config();
    channel
        .<MaxMessagesRecvByteBufAllocator>getRecvByteBufAllocator()
        .maxMessagesPerRead(READS_PER_TURN);
  }

  private void take(HttpServerRequest request, Handler<HttpServerRequest> api) {
    if (stopping) {
      request.response().putHeader(HttpHeaders.CONNECTION, HttpHeaders.CLOSE);
    }
    String path = request.path();
    if (request.authority() == null || path == null || !path.startsWith("/")) {
      // A router would refuse these in plain text.
      begin(request);
    } else if (path.startsWith(ConsoleFiles.PATH) && config.guard().objection(request) == null) {
      ConsoleFiles.serve(context, request, () -> api.handle(request));
    } else {
      (isForBridge(request, path) ? bridge() : api).handle(request);
    }
  }

  private void begin(HttpServerRequest request) {
    new Exchange(door, context, request).begin();
  }

  private Router shared() {
    Router router = Router.router(vertx);
    router.route().handler(sharing(config.guard().cors()));
    router.route().handler(routing -> begin(routing.request()));
    return router;
  }

  /** Any other origin goes on to the guard, which words the refusal. */
  private static SecurityPolicyHandler sharing(Cors cors) {
    CorsHandler handler = cors.handler();
    return (RoutingContext routing) -> {
      String origin = routing.request().getHeader(HttpHeaders.ORIGIN);
      if (origin != null && cors.allows(origin)) {
        handler.handle(routing);
      } else {
        routing.next();
      }
    };
  }

  /** Only the paths that a WebSocket client needs; SockJS also serves pages that load scripts. */
  private boolean isForBridge(HttpServerRequest request, String path) {
    return path.startsWith(BRIDGE_PATH)
        && path.matches(BRIDGE_PATH + "(info|([\\w-]+/[\\w-]+/)?websocket)")
        && request.method().equals(HttpMethod.GET)
        && config.guard().objection(request) == null;
  }

  private Router bridge() {
    if (bridge == null) {
      bridge = Router.router(vertx);
      bridge.route(BRIDGE_PATH + "*").subRouter(config.bridge().get());
    }
    return bridge;
  }

  /** Stops listening, and lets the requests that are under way finish. */
  @Override
  public Future<?> stop() {
    stopping = true;
    return server == null
        ? Future.succeededFuture()
        : server.shutdown(DRAIN_SECONDS, TimeUnit.SECONDS);
  }
}
