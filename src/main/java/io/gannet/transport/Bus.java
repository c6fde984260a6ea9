package io.gannet.transport;

import com.hazelcast.core.HazelcastInstance;
import io.gannet.common.GannetException;
import io.gannet.security.SecurityFolder.Credentials;
import io.vertx.core.Context;
import io.vertx.core.Future;
import io.vertx.core.Vertx;
import io.vertx.core.VertxOptions;
import io.vertx.core.buffer.Buffer;
import io.vertx.core.eventbus.DeliveryOptions;
import io.vertx.core.eventbus.EventBusOptions;
import io.vertx.core.eventbus.MessageConsumerOptions;
import io.vertx.core.file.FileSystemOptions;
import io.vertx.core.http.ClientAuth;
import io.vertx.core.net.PemTrustOptions;
import io.vertx.spi.cluster.hazelcast.HazelcastClusterManager;
import java.lang.System.Logger.Level;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** A node's or a client's Vert.x, with its clustered event bus listening on the transport port. */
public final class Bus implements AutoCloseable {
  private static final System.Logger LOG = System.getLogger(Bus.class.getName());

  private static final int ROOM_FOR_HEADERS = 1 << 20;

  private final String address;
  private final DirectRouting routing;
  private final Vertx vertx;
  private final Context loop;

  /** A node's bus. */
  public Bus(HostPort local, @Nullable Credentials credentials, long maxBodyBytes) {
    this(local, credentials, maxBodyBytes, nodeOptions());
  }

  /**
   * Blocks until the port is bound.
   *
   * @param credentials without them, the bus is plain and open to whoever reaches it
   * @param maxBodyBytes the largest message that an event-bus client may send
   */
  public Bus(
      HostPort local, @Nullable Credentials credentials, long maxBodyBytes, VertxOptions options) {
    long maxMessageBytes = Math.max(maxBodyBytes, Frame.MAX_CHUNK_BYTES) + ROOM_FOR_HEADERS;
    configure(options.getEventBusOptions(), local, credentials);
    address = local.toString();
    routing = new DirectRouting(address);
    vertx =
        Vertx.builder()
            .with(options)
            .withTransport(new GatedSockets(() -> new Gate(local.port(), maxMessageBytes)))
            .withClusterManager(routing)
            .buildClustered()
            .recover(
                failure ->
                    Future.failedFuture(
                        GannetException.illegalArgument(
                            "cannot listen on %s; set another [transport.port] (%s)"
                                .formatted(address, failure))))
            .await();
    vertx.eventBus().registerCodec(new Frame.BusCodec());
    loop = routing.busContext();
    loop.exceptionHandler(Bus::logFault);
  }

  private static void logFault(Throwable fault) {
    // Vert.x 5.2 reports each failed write properly, and then throws this as well.
    if (!"Promise already completed".equals(fault.getMessage())) {
      LOG.log(Level.ERROR, "the event bus failed to handle a message", fault);
    }
  }

  private static VertxOptions nodeOptions() {
    return new VertxOptions()
        .setEventLoopPoolSize(Runtime.getRuntime().availableProcessors())
        .setFileSystemOptions(
            new FileSystemOptions()
                .setClassPathResolvingEnabled(false)
                .setFileCachingEnabled(false));
  }

  private static void configure(
      EventBusOptions bus, HostPort local, @Nullable Credentials credentials) {
    // A connection that a partition has stalled is dropped, since TCP's own back-off would keep it
    // silent for as long again after the repair.
    bus.setHost(local.host())
        .setPort(local.port())
        .setConnectTimeout(2_000)
        .setClusterPingInterval(2_000)
        .setClusterPingReplyInterval(5_000)
        .setTcpUserTimeout(5_000);
    if (credentials != null) {
      // By default the bus would send its messages to a server with any certificate.
      bus.setSsl(true)
          .setTrustAll(false)
          .setClientAuth(ClientAuth.REQUIRED)
          .setKeyCertOptions(Pem.options(credentials.own()))
          .setTrustOptions(
              new PemTrustOptions().addCertValue(Buffer.buffer(credentials.authority())));
    }
  }

  public Vertx vertx() {
    return vertx;
  }

  /** The event loop on which the bus reads and writes its sockets. */
  public Context loop() {
    return loop;
  }

  /** Opens the bus's public addresses, which are registered in Hazelcast. */
  public void share(HazelcastInstance hazelcast) {
    routing.delegateTo(new HazelcastClusterManager(hazelcast), vertx);
  }

  /** An address on one member's bus, which is reached without Hazelcast. */
  public static String addressAt(String member, String name) {
    return DirectRouting.address(member, false, name);
  }

  /** This member's transport address. */
  public String address() {
    return address;
  }

  /** Runs an action on the bus's own event loop, after all that were given before it. */
  void run(Runnable action) {
    loop.runOnContext(_ -> action.run());
  }

  Outbox outbox(String node, boolean urgent, String name) {
    return new Outbox(
        vertx
            .eventBus()
            .sender(
                DirectRouting.address(node, urgent, name),
                new DeliveryOptions().setCodecName(Frame.BusCodec.NAME)));
  }

  /** Consumes one of this node's addresses, in the calling verticle or else on the bus's loop. */
  void consume(boolean urgent, String name, Consumer<Frame> consumer) {
    // The bus would drop a burst silently; senders and the pools behind the handlers bound it.
    MessageConsumerOptions options =
        new MessageConsumerOptions()
            .setAddress(DirectRouting.address(address, urgent, name))
            .setMaxBufferedMessages(Integer.MAX_VALUE);
    Runnable register =
        () -> vertx.eventBus().<Frame>consumer(options, message -> consumer.accept(message.body()));
    if (Context.isOnEventLoopThread()) {
      register.run();
    } else {
      run(register);
    }
  }

  @Override
  public void close() {
    vertx.close().await();
  }
}
