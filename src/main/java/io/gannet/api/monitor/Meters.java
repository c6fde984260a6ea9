package io.gannet.api.monitor;

import io.gannet.api.cluster.Health;
import io.gannet.cluster.Cluster;
import io.gannet.cluster.state.ClusterState;
import io.gannet.common.Pool;
import io.gannet.common.Pools;
import io.gannet.task.Tasks;
import io.micrometer.core.instrument.FunctionCounter;
import io.micrometer.core.instrument.FunctionTimer;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.Tags;
import io.micrometer.core.instrument.binder.jvm.JvmMemoryMetrics;
import io.micrometer.core.instrument.binder.jvm.JvmThreadMetrics;
import io.micrometer.core.instrument.binder.system.DiskSpaceMetrics;
import io.micrometer.core.instrument.binder.system.FileDescriptorMetrics;
import io.micrometer.core.instrument.binder.system.ProcessorMetrics;
import io.micrometer.core.instrument.binder.system.UptimeMetrics;
import io.micrometer.prometheusmetrics.PrometheusConfig;
import io.micrometer.prometheusmetrics.PrometheusMeterRegistry;
import java.lang.management.ManagementFactory;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.LongAdder;
import java.util.function.Supplier;

/**
 * The node's figures as Micrometer meters. They only read counters, so they cost nothing between
 * scrapes.
 */
final class Meters {
  private final PrometheusMeterRegistry registry =
      new PrometheusMeterRegistry(PrometheusConfig.DEFAULT);
  private final RequestLog requests;
  private final Set<String> operations = new HashSet<>();

  Meters(RequestLog requests, Cluster cluster, Tasks tasks, Pools pools, Path data) {
    this.requests = requests;
    List.of(
            new JvmMemoryMetrics(),
            new JvmThreadMetrics(),
            new ProcessorMetrics(),
            new UptimeMetrics(),
            new FileDescriptorMetrics(),
            new DiskSpaceMetrics(data.toFile()))
        .forEach(binder -> binder.bindTo(registry));
    ManagementFactory.getGarbageCollectorMXBeans()
        .forEach(
            collector ->
                FunctionTimer.builder(
                        "jvm.gc.collection",
                        collector,
                        each -> each.getCollectionCount(),
                        each -> (double) each.getCollectionTime(),
                        TimeUnit.MILLISECONDS)
                    .tag("gc", collector.getName())
                    .register(registry));
    gauge("gannet.memory.used.bytes", tasks.budget()::used);
    gauge("gannet.memory.limit.bytes", tasks.budget()::limit);
    gauge("gannet.tasks", () -> tasks.running().size());
    for (Pool pool : pools.all()) {
      Gauge.builder("gannet.pool.queued", pool, Pool::queued)
          .tag("pool", pool.name())
          .register(registry);
    }
    Supplier<Health> health =
        () -> {
          ClusterState state = cluster.state();
          return Health.of(state, state.indices(), tasks.clock().epochMillis());
        };
    gauge(
        "gannet.cluster.status",
        () -> cluster.inContact() ? health.get().status().ordinal() : Health.Status.RED.ordinal());
    gauge("gannet.cluster.nodes", () -> cluster.state().nodes().size());
    gauge("gannet.cluster.shards.active", () -> health.get().active());
    gauge("gannet.cluster.shards.unassigned", () -> health.get().unassigned());
  }

  synchronized String scrape() {
    requests
        .tallies()
        .forEach(
            (operation, tally) -> {
              if (operations.add(operation)) {
                register(Tags.of("operation", operation), tally);
              }
            });
    return registry.scrape();
  }

  private void register(Tags tags, RequestLog.Tally tally) {
    FunctionTimer.builder(
            "gannet.requests",
            tally,
            each -> each.count.sum(),
            each -> each.nanos.doubleValue(),
            TimeUnit.NANOSECONDS)
        .tags(tags)
        .register(registry);
    counter("gannet.requests.refused", tags, tally.refused);
    counter("gannet.requests.failed", tags, tally.failed);
    for (int i = 0; i < RequestLog.THRESHOLDS.size(); i++) {
      counter(
          "gannet.requests.slow",
          tags.and("over_ms", String.valueOf(RequestLog.THRESHOLDS.get(i).toMillis())),
          tally.slower.get(i));
    }
  }

  private void counter(String name, Tags tags, LongAdder count) {
    FunctionCounter.builder(name, count, LongAdder::doubleValue).tags(tags).register(registry);
  }

  private void gauge(String name, Supplier<Number> value) {
    Gauge.builder(name, value).register(registry);
  }
}
