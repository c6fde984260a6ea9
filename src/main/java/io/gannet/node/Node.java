package io.gannet.node;

import io.gannet.api.Operation;
import io.gannet.api.OperationTable;
import io.gannet.api.document.GetApi;
import io.gannet.api.document.WriteApi;
import io.gannet.api.mapping.AnalyzeApi;
import io.gannet.api.mapping.FieldsApi;
import io.gannet.api.monitor.MonitorApi;
import io.gannet.api.monitor.RequestLog;
import io.gannet.api.reindex.ReindexApi;
import io.gannet.common.Disk;
import io.gannet.common.GannetException;
import io.gannet.common.MemoryBudget;
import io.gannet.common.Pools;
import io.gannet.common.Setting;
import io.gannet.common.Settings;
import io.gannet.common.SystemClock;
import io.gannet.document.DocumentReader;
import io.gannet.document.DocumentWriter;
import io.gannet.reindex.Jobs;
import io.gannet.task.Tasks;
import java.lang.System.Logger.Level;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.function.IntSupplier;

/** A running node: its parts, built in order and closed in reverse. */
public final class Node implements AutoCloseable {
  private static final System.Logger LOG = System.getLogger(Node.class.getName());

  /** The rest of the heap is for Lucene's readers, the cluster state and garbage. */
  private static final double BUDGET_SHARE_OF_HEAP = 0.6;

  private final Deque<AutoCloseable> parts = new ArrayDeque<>();
  private final MemoryBudget budget =
      new MemoryBudget((long) (Runtime.getRuntime().maxMemory() * BUDGET_SHARE_OF_HEAP));
  private final SystemClock clock = own(new SystemClock());
  private final Tasks tasks = new Tasks(clock, budget);
  private final int cores = Runtime.getRuntime().availableProcessors();
  private final Pools pools = Pools.forCores(cores, budget);
  private IntSupplier heldReaders = () -> 0;

  private final List<Operation> operations = new ArrayList<>();

  private Node() {}

  public static Node start(Settings settings) {
    return start(settings, Disk.REAL);
  }

  /** Returns once the node takes HTTP requests. It may not have found its cluster yet. */
  public static Node start(Settings settings, Disk disk) {
    settings.validate(knownSettings());
    Node node = new Node();
    try {
      node.build(Protection.enforce(settings), disk);
      return node;
    } catch (RuntimeException e) {
      node.closeParts();
      throw GannetException.of(e);
    }
  }

  public Tasks tasks() {
    return tasks;
  }

  public List<Operation> operations() {
    return List.copyOf(operations);
  }

  public Pools pools() {
    return pools;
  }

  /** How many readers this node holds for searches under way and for cursors. */
  public int heldReaders() {
    return heldReaders.getAsInt();
  }

  public MemoryBudget budget() {
    return budget;
  }

  private static List<Setting<?>> knownSettings() {
    List<Setting<?>> known = new ArrayList<>(NodeSettings.ALL);
    known.addAll(ClusterWiring.SETTINGS);
    known.addAll(AsyncWiring.SETTINGS);
    known.addAll(AdminWiring.SETTINGS);
    known.addAll(Doors.SETTINGS);
    return known;
  }

  private void build(Settings settings, Disk disk) {
    Path data = Path.of(settings.get(NodeSettings.PATH_DATA)).toAbsolutePath().normalize();
    own(DataLock.acquire(disk, data));
    Basics basics = new Basics(settings, data, clock, disk, own(pools), budget, tasks);
    ClusterWiring cluster = own(new ClusterWiring(basics));
    ShardWiring shards = own(new ShardWiring(basics, cluster));
    SearchWiring search = own(new SearchWiring(basics, cluster, shards));
    heldReaders = search::heldReaders;
    AdminWiring admin = own(new AdminWiring(basics, cluster, shards, search));
    AsyncWiring async =
        own(
            new AsyncWiring(
                basics, cluster, shards, search.searches(), admin.authenticator()::current));
    operations.addAll(async.operations());
    operations.addAll(shards.operations());
    operations.addAll(search.operations());
    operations.addAll(admin.operations());
    operations.addAll(new AnalyzeApi(cluster.cluster()::state, pools.search()).operations());

    DocumentWriter writer = new DocumentWriter(cluster.cluster(), shards.client(), pools.write());
    operations.addAll(new WriteApi(writer, pools.write(), cluster.cluster()::state).operations());
    Jobs jobs = own(new Jobs(new Jobs.Parts(cluster.cluster(), search.scrolls(), writer, tasks)));
    operations.addAll(new ReindexApi(cluster.cluster(), jobs).operations());
    operations.addAll(
        new GetApi(new DocumentReader(cluster.cluster(), shards.client())).operations());
    operations.addAll(
        new FieldsApi(cluster.cluster()::state, pools.search(), search.searchHandler())
            .operations());
    RequestLog requests = new RequestLog(settings.get(NodeSettings.SLOW));
    operations.addAll(new MonitorApi(requests, cluster.cluster(), tasks, pools, data).operations());
    shards.start().join();
    search.start().join();
    async.start().join();

    // Last, because other nodes may call as soon as this one has joined.
    cluster.start().join();
    own(
        new Doors(
            settings,
            cluster,
            new OperationTable(
                operations, tasks, pools, admin.authenticator()::authenticate, requests)));
  }

  private <T extends AutoCloseable> T own(T part) {
    parts.push(part);
    return part;
  }

  /** Finishes the requests under way, hands over this node's roles, and stops. */
  @Override
  public void close() {
    closeParts();
    LOG.log(Level.INFO, "stopped");
  }

  private synchronized void closeParts() {
    while (!parts.isEmpty()) {
      try {
        parts.pop().close();
      } catch (Exception e) {
        LOG.log(Level.WARNING, "a part did not stop cleanly", e);
      }
    }
  }
}
