package io.gannet.api.cluster;

import com.sun.management.OperatingSystemMXBean;
import io.gannet.cluster.state.ClusterState;
import io.gannet.cluster.state.DiskUse;
import io.gannet.cluster.state.NodeInfo;
import io.gannet.common.GannetException;
import io.gannet.common.Pool;
import io.gannet.task.Task;
import io.gannet.transport.Action;
import io.gannet.transport.Transport;
import java.lang.management.ManagementFactory;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;

/** Asks nodes what they are using of their machines. */
public final class NodeUsage {
  /**
   * One node's answer.
   *
   * @param loadAverage over the last minute; negative where the system keeps none
   */
  public record Sample(
      long pid,
      String javaVersion,
      long uptimeMillis,
      long heapUsedBytes,
      long heapMaxBytes,
      long memoryUsedBytes,
      long memoryTotalBytes,
      int processors,
      int cpuPercent,
      long processCpuMillis,
      double loadAverage,
      DiskUse disk,
      List<PoolUse> pools) {

    public long heapPercent() {
      return heapUsedBytes * 100 / heapMaxBytes;
    }

    public long memoryPercent() {
      return memoryUsedBytes * 100 / Math.max(1, memoryTotalBytes);
    }
  }

  /** One thread pool of a node. */
  public record PoolUse(String name, int threads, int active, int queued, long rejected) {
    static PoolUse of(Pool pool) {
      return new PoolUse(
          pool.name(), pool.threadCount(), pool.active(), pool.queued(), pool.rejected());
    }
  }

  private record Ask() {}

  private static final Action<Ask, Sample> SAMPLE =
      new Action<>("nodes.usage", Ask.class, Sample.class);

  private final Transport transport;

  public NodeUsage(Transport transport, Pool pool, Callable<DiskUse> disk, List<Pool> pools) {
    this.transport = transport;
    transport.serve(SAMPLE, (_, _) -> pool.submit(() -> sample(disk.call(), pools)));
  }

  /** The samples by node id, without the nodes that did not answer. */
  public CompletableFuture<Map<String, Sample>> of(Collection<NodeInfo> nodes, Task task) {
    return transport.askEach(nodes.stream().map(NodeInfo::id).toList(), SAMPLE, new Ask(), task);
  }

  /** For an answer whose shape has no place to say that a node's part is missing. */
  public static GannetException silent(ClusterState state, String nodeId, String what) {
    NodeInfo node = state.node(nodeId);
    return silent(node == null ? nodeId : node.name(), what);
  }

  public static GannetException silent(String node, String what) {
    return new GannetException(
        503, "failed_node_exception", "node [" + node + "] did not report " + what);
  }

  private static Sample sample(DiskUse disk, List<Pool> pools) {
    List<PoolUse> used =
        pools.stream().sorted(Comparator.comparing(Pool::name)).map(PoolUse::of).toList();
    Runtime runtime = Runtime.getRuntime();
    var system = (OperatingSystemMXBean) ManagementFactory.getOperatingSystemMXBean();
    return new Sample(
        ProcessHandle.current().pid(),
        Runtime.version().toString(),
        ManagementFactory.getRuntimeMXBean().getUptime(),
        runtime.totalMemory() - runtime.freeMemory(),
        runtime.maxMemory(),
        system.getTotalMemorySize() - system.getFreeMemorySize(),
        system.getTotalMemorySize(),
        runtime.availableProcessors(),
        (int) Math.round(Math.max(0, system.getCpuLoad()) * 100),
        system.getProcessCpuTime() / 1_000_000,
        system.getSystemLoadAverage(),
        disk,
        used);
  }
}
