package io.gannet.transport;

import io.vertx.core.Completable;
import io.vertx.core.Context;
import io.vertx.core.Future;
import io.vertx.core.Promise;
import io.vertx.core.Vertx;
import io.vertx.core.shareddata.AsyncMap;
import io.vertx.core.shareddata.Counter;
import io.vertx.core.shareddata.Lock;
import io.vertx.core.spi.cluster.ClusterManager;
import io.vertx.core.spi.cluster.NodeInfo;
import io.vertx.core.spi.cluster.NodeListener;
import io.vertx.core.spi.cluster.RegistrationInfo;
import io.vertx.core.spi.cluster.RegistrationListener;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.function.BiConsumer;

/**
 * The bus's cluster manager. An address such as {@code gannet/127.0.0.1:9300/data/search} says
 * itself where it leads, so calls between nodes never ask Hazelcast. Every other address is looked
 * up there, once it has started.
 */
final class DirectRouting implements ClusterManager {
  private static final String PREFIX = "gannet/";
  private static final int FAREWELL_SECONDS = 2;

  private final String localAddress;
  private final Promise<ClusterManager> hazelcast = Promise.promise();
  private final Promise<NodeInfo> localInfo = Promise.promise();
  private final Promise<Context> busContext = Promise.promise();
  private final Promise<RegistrationListener> addressListener = Promise.promise();

  DirectRouting(String localAddress) {
    this.localAddress = localAddress;
  }

  /** The bus takes each lane of a node for a node, and so gives it a connection of its own. */
  static String address(String node, boolean urgent, String name) {
    return PREFIX + node + (urgent ? "/urgent/" : "/data/") + name;
  }

  private static boolean isDirect(String address) {
    return address.startsWith(PREFIX);
  }

  /** The event loop on which the bus reads its sockets. */
  Context busContext() {
    return busContext.future().result();
  }

  /** Has a manager join, and then hands the public addresses to it. */
  void delegateTo(ClusterManager manager, Vertx vertx) {
    // It reports changed addresses only to a listener that it had when it joined.
    manager.registrationListener(addressListener.future().result());
    manager.init(vertx);
    Promise<Void> joined = Promise.promise();
    manager.join(joined);
    joined.future().onSuccess(_ -> hazelcast.complete(manager));
  }

  private <T> void delegate(Completable<T> done, BiConsumer<ClusterManager, Completable<T>> call) {
    hazelcast.future().onSuccess(manager -> call.accept(manager, done));
  }

  @Override
  public void getRegistrations(String address, Completable<List<RegistrationInfo>> done) {
    if (isDirect(address)) {
      String lane = address.substring(0, address.indexOf('/', hostEnd(address) + 1));
      done.succeed(List.of(new RegistrationInfo(lane, 0, false)));
    } else {
      delegate(done, (manager, result) -> manager.getRegistrations(address, result));
    }
  }

  @Override
  public void getNodeInfo(String nodeId, Completable<NodeInfo> done) {
    if (isDirect(nodeId)) {
      HostPort target = HostPort.parse(nodeId.substring(PREFIX.length(), hostEnd(nodeId)), 0);
      done.succeed(new NodeInfo(target.host(), target.port(), null));
    } else {
      // The bus connects on the event loop that it hears this on, which should be its own.
      Completable<NodeInfo> onLoop =
          (info, failure) -> busContext().runOnContext(_ -> done.complete(info, failure));
      delegate(onLoop, (manager, result) -> manager.getNodeInfo(nodeId, result));
    }
  }

  private static int hostEnd(String address) {
    return address.indexOf('/', PREFIX.length());
  }

  @Override
  public void addRegistration(String address, RegistrationInfo info, Completable<Void> done) {
    if (isDirect(address)) {
      done.succeed();
    } else {
      delegate(done, (manager, result) -> manager.addRegistration(address, info, result));
    }
  }

  @Override
  public void removeRegistration(String address, RegistrationInfo info, Completable<Void> done) {
    if (isDirect(address) || !hazelcast.future().isComplete()) {
      done.succeed();
    } else {
      delegate(
          done, (manager, result) -> manager.removeRegistration(address, info, bestEffort(result)));
    }
  }

  @Override
  public void setNodeInfo(NodeInfo info, Completable<Void> done) {
    localInfo.complete(info);
    busContext.complete(Vertx.currentContext());
    delegate(Promise.<Void>promise(), (manager, result) -> manager.setNodeInfo(info, result));
    done.succeed();
  }

  @Override
  public NodeInfo getNodeInfo() {
    return localInfo.future().result();
  }

  @Override
  public String getNodeId() {
    return localAddress;
  }

  @Override
  public List<String> getNodes() {
    Future<ClusterManager> manager = hazelcast.future();
    return manager.succeeded() ? manager.result().getNodes() : List.of(localAddress);
  }

  @Override
  public void init(Vertx vertx) {}

  @Override
  public void join(Completable<Void> done) {
    done.succeed();
  }

  @Override
  public void leave(Completable<Void> done) {
    if (hazelcast.future().isComplete()) {
      hazelcast.future().result().leave(bestEffort(done));
    } else {
      done.succeed();
    }
  }

  /** Hazelcast may have stopped or stalled, and the other members forget one that leaves anyway. */
  private static Completable<Void> bestEffort(Completable<Void> done) {
    CompletableFuture<Boolean> tried = new CompletableFuture<>();
    var _ =
        tried.completeOnTimeout(false, FAREWELL_SECONDS, TimeUnit.SECONDS).thenRun(done::succeed);
    return (_, _) -> tried.complete(true);
  }

  @Override
  public boolean isActive() {
    return true;
  }

  @Override
  public void registrationListener(RegistrationListener listener) {
    addressListener.complete(listener);
  }

  @Override
  public void nodeListener(NodeListener listener) {
    hazelcast.future().onSuccess(manager -> manager.nodeListener(listener));
  }

  @Override
  public <K, V> void getAsyncMap(String name, Completable<AsyncMap<K, V>> done) {
    delegate(done, (manager, result) -> manager.getAsyncMap(name, result));
  }

  @Override
  public <K, V> Map<K, V> getSyncMap(String name) {
    return hazelcast.future().await().getSyncMap(name);
  }

  @Override
  public void getLockWithTimeout(String name, long timeout, Completable<Lock> done) {
    delegate(done, (manager, result) -> manager.getLockWithTimeout(name, timeout, result));
  }

  @Override
  public void getCounter(String name, Completable<Counter> done) {
    delegate(done, (manager, result) -> manager.getCounter(name, result));
  }
}
