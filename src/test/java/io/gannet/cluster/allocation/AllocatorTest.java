package io.gannet.cluster.allocation;

import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.gannet.cluster.state.ClusterState;
import io.gannet.cluster.state.Command;
import io.gannet.cluster.state.Copy;
import io.gannet.cluster.state.DiskUse;
import io.gannet.cluster.state.NodeInfo;
import io.gannet.cluster.state.Role;
import io.gannet.cluster.state.ShardRouting;
import io.gannet.cluster.state.StateFormat;
import java.util.Collection;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.junit.jupiter.api.Test;

class AllocatorTest {
  @Test
  void aNewIndexIsEvenWithoutAnyMove() {
    for (int nodes = 1; nodes <= 7; nodes++) {
      for (int shards = 1; shards <= 12; shards++) {
        for (int replicas = 0; replicas < Math.min(nodes, 3); replicas++) {
          ModelCluster cluster = new ModelCluster(nodes);
          cluster.create("a", shards, replicas);
          cluster.settle();
          String what = nodes + " nodes, " + shards + " shards, " + replicas + " replicas";
          assertThat(spread(cluster.copiesByNode())).as(what).isLessThanOrEqualTo(1);
          assertThat(spread(cluster.primariesByNode())).as(what).isLessThanOrEqualTo(1);
          assertThat(cluster.copiesEverMade()).as(what).isEqualTo(shards * (replicas + 1));
        }
      }
    }
  }

  @Test
  void manySmallIndicesSpreadEvenly() {
    ModelCluster cluster = new ModelCluster(3);
    for (int i = 0; i < 150; i++) {
      cluster.create("day-" + i, 1, 1);
    }
    cluster.settle();
    assertThat(cluster.copiesByNode().values()).containsOnly(100L);
    assertThat(cluster.primariesByNode().values()).containsOnly(50L);
    assertThat(cluster.copiesEverMade()).isEqualTo(300);
  }

  @Test
  void aNewNodeGetsItsShareAndNoMore() {
    ModelCluster cluster = settled(3, 12, 1);
    cluster.join("n3", "n3", "");
    assertThat(cluster.reports()).as("moves at once").hasSizeBetween(1, 2);
    cluster.settle();
    assertThat(cluster.copiesByNode().values()).containsOnly(6L);
    assertThat(cluster.primariesByNode().values()).containsOnly(3L);
    assertThat(cluster.copiesEverMade()).isEqualTo(24 + 6);
  }

  @Test
  void restartsMoveNoData() {
    ModelCluster cluster = settled(3, 6, 1);
    for (String id : List.of("n0", "n1", "n2")) {
      cluster.submit(new Command.HandOver(id, cluster.lastRun(id).incarnation()));
      assertThat(cluster.state().handedOver(id)).isFalse();
      cluster.settle();
      assertThat(cluster.state().handedOver(id)).isTrue();
      assertThat(cluster.primariesByNode()).containsEntry(id, 0L);
      cluster.leave(id);
      cluster.pass(59_000);
      cluster.restart(id);
      cluster.settle();
    }
    List.of("n0", "n1", "n2").forEach(cluster::restart);
    cluster.settle();
    assertThat(cluster.copiesEverMade()).isEqualTo(12);
    assertThat(cluster.primariesByNode().values()).containsOnly(2L);
  }

  @Test
  void aDepartedNodeIsWaitedForUnlessAnotherTakesItsName() {
    ModelCluster cluster = settled(3, 3, 1);
    cluster.leave("n2");
    assertThat(cluster.reports()).noneMatch(Command.StartCopy.class::isInstance);
    assertThat(Allocator.nextDeadline(cluster.state(), 0)).isEqualTo(cluster.nowMillis() + 60_000);
    cluster.join("empty", "n2", "");
    assertThat(cluster.settle().copiesByNode()).isEqualTo(Map.of("n0", 2L, "n1", 2L, "empty", 2L));
    assertThat(cluster.state().members()).doesNotContainKey("n2");

    cluster.leave("empty");
    cluster.pass(60_000);
    assertThat(cluster.settle().copiesByNode()).isEqualTo(Map.of("n0", 3L, "n1", 3L));
  }

  @Test
  void aStaleCopyIsPromotedOnlyByForce() {
    ModelCluster cluster = settled(2, 1, 1);
    Copy replica = requireNonNull(shard(cluster).copyOn("n1"));
    cluster.leave("n1");
    cluster.submit(fail(shard(cluster), replica, false));
    cluster.leave("n0");
    cluster.restart("n1");
    cluster.pass(3_600_000);
    assertThat(shard(cluster).primaryId()).isNull();
    assertThat(Explanation.of(cluster.state(), shard(cluster), true, null, 0).decision())
        .isEqualTo(Explanation.Decision.NO_VALID_SHARD_COPY);

    cluster.submit(new Command.ForcePrimary(shard(cluster).id(), "n1", false));
    assertThat(shard(cluster.settle()).primaryId()).isEqualTo(replica.id());
    assertThat(shard(cluster).inSync()).containsExactly(replica.id());
  }

  @Test
  void aFullRestartSurvivesTheLossOfAnyOneNode() {
    ModelCluster cluster = settled(3, 6, 1);
    cluster.restart("n0");
    cluster.restart("n1");
    cluster.leave("n2");
    assertThat(cluster.settle().shards()).allMatch(ShardRouting::hasStartedPrimary);
  }

  @Test
  void lateReportsAreFenced() {
    ModelCluster cluster = settled(2, 1, 1);
    cluster.submit(fail(shard(cluster), requireNonNull(shard(cluster).copyOn("n1")), false));
    cluster.pass(1000);
    Command lateStart = cluster.reports().getFirst();
    cluster.submit(fail(shard(cluster), requireNonNull(shard(cluster).copyOn("n1")), false));
    cluster.pass(1000);
    cluster.submit(lateStart);
    assertThat(shard(cluster).inSync()).hasSize(1);

    Command oldTerm = cluster.reports().getFirst();
    cluster.submit(fail(shard(cluster), requireNonNull(shard(cluster).primary()), false));
    assertThatThrownBy(() -> cluster.submit(oldTerm)).hasMessageContaining("has ended");
  }

  @Test
  void aCopyThatKeepsFailingGoesElsewhere() {
    ModelCluster cluster = settled(3, 1, 1);
    for (int i = 0; i < 5; i++) {
      cluster.pass(10_000);
      cluster.submit(fail(shard(cluster), requireNonNull(shard(cluster).copyOn("n1")), true));
    }
    assertThat(cluster.settle().copiesByNode()).isEqualTo(Map.of("n0", 1L, "n1", 0L, "n2", 1L));
  }

  @Test
  void drainingEmptiesANodeWhileEveryCopyServes() {
    ModelCluster cluster = settled(3, 9, 1);
    cluster.setCluster("cluster.routing.allocation.exclude._name", "n0");
    while (!cluster.reports().isEmpty()) {
      assertThat(cluster.shards()).allMatch(shard -> shard.startedCopies().size() >= 2);
      assertThat(cluster.reports().stream().filter(Command.StartCopy.class::isInstance))
          .hasSizeLessThan(5);
      cluster.submit(cluster.reports().getFirst());
    }
    assertThat(cluster.copiesByNode()).isEqualTo(Map.of("n0", 0L, "n1", 9L, "n2", 9L));
  }

  @Test
  void copiesSpreadAcrossZonesAndSkipNodesWithoutTheDataRole() {
    ModelCluster cluster = new ModelCluster(0);
    cluster.join(new NodeInfo("m", 1, "m", Set.of(Role.MASTER), Map.of(), "m", 9300, 9200));
    List.of("a0", "a1", "a2").forEach(id -> cluster.join(id, id, "a"));
    cluster.create("a", 6, 1);
    cluster.settle().join("b0", "b0", "b");
    assertThat(cluster.settle().copiesByNode())
        .isEqualTo(Map.of("a0", 2L, "a1", 2L, "a2", 2L, "b0", 6L));
  }

  @Test
  void replicasFollowTheirSettings() {
    ModelCluster cluster = settled(3, 3, 0);
    cluster.setIndex("a", "number_of_replicas", 2);
    assertThat(cluster.settle().copiesByNode().values()).containsOnly(3L);
    cluster.setIndex("a", "number_of_replicas", 1);
    assertThat(cluster.settle().copiesByNode().values()).containsOnly(2L);
    cluster.setIndex("a", "auto_expand_replicas", "0-all");
    cluster.join("n3", "n3", "");
    assertThat(cluster.settle().copiesByNode().values()).containsOnly(3L);
  }

  @Test
  void watermarksKeepCopiesOffThenMoveThemThenBlockWrites() {
    ModelCluster cluster = settled(2, 2, 0);
    cluster.submit(disk("n0", 14));
    cluster.setIndex("a", "number_of_replicas", 1);
    assertThat(cluster.settle().copiesByNode()).isEqualTo(Map.of("n0", 1L, "n1", 2L));

    for (int freePercent : new int[] {4, 9}) {
      cluster.submit(disk("n0", freePercent));
      assertThatThrownBy(() -> cluster.state().checkWritable(cluster.state().requireIndex("a")))
          .hasMessageContaining("flood-stage");
    }
    cluster.join("n2", "n2", "");
    assertThat(cluster.settle().copiesByNode()).containsEntry("n0", 0L);
    cluster.state().checkWritable(cluster.state().requireIndex("a"));
    cluster.submit(disk("n0", 11));
    assertThat(cluster.state().member("n0").flooded()).isFalse();
  }

  @Test
  void tenThousandShardsOnFiftyNodes() {
    ModelCluster cluster = new ModelCluster(50);
    for (int i = 0; i < 20; i++) {
      cluster.create("index-" + i, 500, 1);
    }
    ClusterState before = cluster.settle().state();
    cluster.leave("n7");
    assertThat(cluster.shards()).allMatch(ShardRouting::hasStartedPrimary);
    assertThat(StateFormat.delta(before, cluster.state()).length)
        .as("the change holds only the lost node's fiftieth of the copies")
        .isLessThan(StateFormat.write(before).length / 15);
    cluster.pass(60_000);
    assertThat(cluster.reports()).as("recoveries at once").hasSizeGreaterThan(40);
    assertThat(spread(cluster.settle().copiesByNode())).isLessThanOrEqualTo(1);
    assertThat(cluster.shards()).allMatch(shard -> shard.startedCopies().size() == 2);
  }

  static long spread(Map<String, Long> byNode) {
    Collection<Long> counts = byNode.values();
    return Collections.max(counts) - Collections.min(counts);
  }

  static Command fail(ShardRouting shard, Copy copy, boolean discard) {
    return new Command.FailCopy(
        shard.id(), shard.term(), copy.id(), copy.attempt(), discard, "test");
  }

  private static Command disk(String nodeId, int freePercent) {
    return new Command.ReportDisk(nodeId, new DiskUse(100L << 30, (long) freePercent << 30));
  }

  private static ModelCluster settled(int nodes, int shards, int replicas) {
    ModelCluster cluster = new ModelCluster(nodes);
    cluster.create("a", shards, replicas);
    return cluster.settle();
  }

  private static ShardRouting shard(ModelCluster cluster) {
    return cluster.shards().getFirst();
  }
}
