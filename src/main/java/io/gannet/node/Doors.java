package io.gannet.node;

import io.gannet.api.OperationTable;
import io.gannet.bridge.Bridge;
import io.gannet.bridge.BusClient;
import io.gannet.bridge.BusDoor;
import io.gannet.common.GannetException;
import io.gannet.common.Setting;
import io.gannet.common.Settings;
import io.gannet.rest.Backlog;
import io.gannet.rest.BrowserGuard;
import io.gannet.rest.Cors;
import io.gannet.rest.RoutingVerticle;
import io.gannet.transport.HostPort;
import io.vertx.core.DeploymentOptions;
import io.vertx.core.Future;
import io.vertx.core.Vertx;
import java.lang.System.Logger.Level;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.stream.Stream;

/** Opens the table of operations to HTTP and to the event bus. */
final class Doors implements AutoCloseable {
  static final List<Setting<?>> SETTINGS =
      Stream.concat(Protection.SETTINGS.stream(), Cors.SETTINGS.stream()).toList();

  private static final System.Logger LOG = System.getLogger(Doors.class.getName());

  private final Vertx vertx;
  private final Backlog backlog = new Backlog();
  private final String http;
  private final CompletableFuture<BusDoor> bus;

  /** Blocks until the HTTP port is bound. */
  Doors(Settings settings, ClusterWiring cluster, OperationTable table) {
    vertx = cluster.vertx();
    long maxBodyBytes = settings.get(NodeSettings.MAX_BODY);
    http =
        serveHttp(
            new RoutingVerticle.Config(
                new HostPort(
                        settings.get(NodeSettings.NETWORK_HOST),
                        settings.get(NodeSettings.HTTP_PORT))
                    .resolved(),
                Protection.https(settings),
                maxBodyBytes,
                settings.get(NodeSettings.STALL_TIMEOUT),
                new BrowserGuard(allowedHosts(settings), new Cors(settings)),
                backlog,
                () -> Bridge.router(vertx, table, maxBodyBytes)),
            table);
    BusClient.admit(cluster.bus(), cluster.grid());
    // Hazelcast rewrites every address whenever a member leaves, so only a client brings them in.
    bus =
        cluster
            .grid()
            .firstClient()
            .thenApply(
                _ -> {
                  BusDoor door = new BusDoor(cluster.bus().loop(), table, maxBodyBytes);
                  door.open()
                      .onFailure(
                          e -> LOG.log(Level.WARNING, "cannot serve event-bus clients: " + e));
                  return door;
                });
  }

  /** A page that points its own name at the node gains nothing once it must sign in. */
  private static List<String> allowedHosts(Settings settings) {
    return Protection.hasUsers(settings) && !settings.has(NodeSettings.ALLOWED_HOSTS)
        ? List.of("*")
        : settings.get(NodeSettings.ALLOWED_HOSTS);
  }

  private String serveHttp(RoutingVerticle.Config config, OperationTable table) {
    String url = (config.https() == null ? "http://" : "https://") + config.address();
    int eventLoops = Math.max(1, Runtime.getRuntime().availableProcessors() / 2);
    try {
      String deployment =
          vertx
              .deployVerticle(
                  () -> new RoutingVerticle(config, table),
                  new DeploymentOptions().setInstances(eventLoops))
              .toCompletionStage()
              .toCompletableFuture()
              .join();
      LOG.log(Level.INFO, "serving " + url);
      return deployment;
    } catch (CompletionException e) {
      throw GannetException.illegalArgument(
          "cannot serve "
              + url
              + (e.getCause() instanceof java.io.IOException ? "; set another [http.port]" : "")
              + " ("
              + e.getCause()
              + ")");
    }
  }

  @Override
  public void close() {
    Future<?> unregistered =
        !bus.cancel(false) && !bus.isCompletedExceptionally()
            ? bus.resultNow().close()
            : Future.succeededFuture();
    backlog.drainAndClose().join();
    vertx.undeploy(http).await();
    unregistered.await();
  }
}
