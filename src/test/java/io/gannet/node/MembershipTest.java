package io.gannet.node;

import static io.gannet.testing.Eventually.eventually;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.hazelcast.core.HazelcastInstance;
import io.gannet.cli.Logs;
import io.gannet.cluster.SharedMaps.SharedMap;
import io.gannet.cluster.membership.AllocationBoard;
import io.gannet.common.Disk;
import io.gannet.common.Json;
import io.gannet.testing.Ports;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.lucene.util.BytesRef;
import org.apache.lucene.util.IOUtils;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class MembershipTest {
  @TempDir Path folder;
  private final List<Member> members = new ArrayList<>();

  @BeforeAll
  static void quietLibraries() {
    Logs.install();
  }

  @AfterEach
  void stopAll() {
    members.forEach(Member::stop);
  }

  @Test
  void aLoneNodeKeepsItsStateThroughSnapshotsAndRestarts() {
    Member node = member("lone").start();
    String id = node.id();
    IntStream.range(0, 140).forEach(i -> node.createIndex("index-" + i));
    node.stop();

    node.start();

    assertThat(node.id()).isEqualTo(id);
    assertThat(node.leads()).isTrue();
    assertThat(node.cluster().state().indices()).hasSize(140);
  }

  @Test
  void metadataSurvivesAFullRestartAndAMinorityChangesNothing() {
    List<Member> three = foundThree();
    three.forEach(node -> node.createIndex("by-" + node.cluster().localNode().name()));
    three.forEach(Member::stop);

    Member first = three.getFirst().start();
    assertThatThrownBy(() -> first.createIndex("refused", first.task(Duration.ofSeconds(1))).join())
        .hasMessageContaining("no master is known");
    assertThat(first.cluster().leader()).isNull();
    assertThat(first.cluster().state().indices()).as("no state from before the restart").isEmpty();

    three.get(1).set("transport.port", String.valueOf(Ports.block())).start();
    assertThat(first.indices()).as("with a voter that has moved").hasSize(3);
    three.get(2).start();
    for (Member node : three) {
      assertThat(node.indices()).containsExactly("by-a", "by-b", "by-c");
    }
  }

  @Test
  void commandsOutlastTheLeaderUntilTheMajorityIsGone() {
    List<Member> three = foundThree();
    Member leader = three.stream().filter(Member::leads).findFirst().orElseThrow();
    List<Member> rest = three.stream().filter(node -> !node.equals(leader)).toList();
    Member client = rest.getFirst();

    CompletableFuture<?> stopped = CompletableFuture.runAsync(leader::stop);
    int created = 0;
    while (!stopped.isDone() || created < 10) {
      client.createIndex("index-" + created++);
    }
    assertThat(rest.getLast().indices()).hasSize(created);
    awaitNodes(client, rest.getLast());

    rest.getLast().stop();
    eventually(() -> assertThat(client.cluster().leader()).isNull());
    assertThatThrownBy(() -> client.createIndex("no", client.task(Duration.ofMillis(200))).join())
        .hasMessageContaining("no master is known");
  }

  @Test
  void aLoneNodeGrowsIntoAClusterAndShrinksBack() {
    Member first = member("first").start();
    IntStream.range(0, 140).forEach(i -> first.createIndex("index-" + i));
    Member second = joiner("second", first).start();
    Member third = joiner("third", first).start();
    Member worker = joiner("worker", first).set("node.roles", "data").set("node.attr.zone", "z");
    worker.start();
    awaitVoters(worker, first, second, third);
    assertThat(worker.indices()).hasSize(140);
    assertThat(first.cluster().state().node(worker.id()).attributes()).containsEntry("zone", "z");

    first.stop();
    worker.createIndex("without-the-founder");

    first.set("node.roles", "[]").set("discovery.seed_hosts", second.address()).start();
    eventually(() -> assertThat(worker.cluster().voters()).hasSize(1).doesNotContain(first.id()));
    assertThat(first.indices()).hasSize(141);
  }

  @Test
  void aVoterThatComesBackEmptyIsANewMember() throws IOException {
    List<Member> three = foundThree();
    Member wiped = three.getFirst();
    wiped.createIndex("kept");
    String oldId = wiped.id();
    wiped.stop();
    IOUtils.rm(wiped.data());

    wiped.start();

    assertThat(wiped.id()).isNotEqualTo(oldId);
    awaitVoters(wiped, three.toArray(Member[]::new));
    three.get(1).stop();
    wiped.createIndex("with-its-vote");
    assertThat(wiped.indices()).containsExactly("kept", "with-its-vote");
  }

  @Test
  void oneSurvivingVoterCanRebuildTheCluster() throws IOException {
    List<Member> three = foundThree();
    Member survivor = three.getFirst();
    survivor.createIndex("kept");
    String seat = survivor.id() + ".0";
    three.reversed().forEach(Member::stop);
    IOUtils.rm(three.get(1).data());

    survivor.set("cluster.unsafe_recover_from", seat).start();
    assertThat(survivor.indices()).containsExactly("kept");

    three.get(1).start();
    three.get(2).start();
    awaitVoters(survivor, three.toArray(Member[]::new));
    survivor.stop();
    survivor.start();
    awaitNodes(three.toArray(Member[]::new));
    assertThat(survivor.cluster().voters()).as("the setting works once").hasSize(3);
  }

  @Test
  void nodesOfOtherClustersStayOut() {
    Member ours = member("ours").start();
    Member elsewhere = member("elsewhere").start();
    Member theirs = joiner("theirs", elsewhere).start();
    awaitNodes(elsewhere, theirs);
    theirs.stop();
    elsewhere.stop();

    theirs.set("discovery.seed_hosts", ours.address()).start();
    Member misnamed = joiner("misnamed", ours).set("cluster.name", "other").start();
    Member welcome = joiner("welcome", ours).start();

    awaitNodes(ours, welcome);
    for (Member stranger : List.of(theirs, misnamed)) {
      assertThatThrownBy(
              () -> stranger.cluster().latest(stranger.task(Duration.ofMillis(300))).join())
          .hasMessageContaining("no master is known");
    }
    awaitNodes(ours, welcome);
  }

  @Test
  void sharedMapsAndPublicAddressesSpanTheCluster() {
    List<Member> three = foundThree();
    Member a = three.get(0);
    Member b = three.get(1);
    Member c = three.get(2);
    SharedMap onA = a.maps().map("test");
    SharedMap onB = b.maps().map("test");
    a.createIndex("listed");
    eventually(
        () -> {
          for (Member node : three) {
            byte[] json = get(node, AllocationBoard.MAP, AllocationBoard.KEY);
            assertThat(json).isNotNull();
            assertThat(Json.parse(new BytesRef(json)).path("version").asLong())
                .isEqualTo(a.cluster().state().version());
          }
        });
    awaitSecondCopies(three);
    Duration hour = Duration.ofHours(1);
    for (int i = 0; i < 20; i++) {
      onA.put("key-" + i, bytes("first"), hour, a.task()).join();
    }
    onA.put("brief", bytes("soon gone"), Duration.ofMillis(1), a.task()).join();
    onB.put("key-0", bytes("next"), hour, b.task()).join();
    assertThat(onB.remove("key-1", b.task()).join()).isTrue();
    b.vertx()
        .eventBus()
        .consumer("public", message -> message.reply("from b"))
        .completion()
        .await();
    assertThat(c.vertx().eventBus().request("public", "hello").await().body()).isEqualTo("from b");

    awaitSecondCopies(three);
    a.stop();

    eventually(() -> assertThat(onB.entries(b.task()).join()).hasSize(19));
    assertThat(get(c, "test", "key-0")).isEqualTo(bytes("next"));
  }

  @Test
  void aCommandOutlastsAFailedWriteOfTheLog() {
    List<FileChannel> opened = new CopyOnWriteArrayList<>();
    Disk disk =
        new Disk() {
          @Override
          public FileChannel open(Path file) throws IOException {
            opened.add(Disk.super.open(file));
            return opened.getLast();
          }
        };
    Member node = member("lone").on(disk).start();
    node.createIndex("before");

    IOUtils.closeWhileHandlingException(opened);
    node.createIndex("during");
    node.stop();
    node.start();

    assertThat(node.indices()).containsExactly("before", "during");
  }

  @Test
  void settingsThatCannotWorkAreRefused() {
    assertThatThrownBy(() -> member("exposed").set("network.host", "0.0.0.0").start())
        .hasMessageContaining("[transport.host]");
    assertThatThrownBy(() -> member("typo").set("node.roles", "dta").start())
        .hasMessageContaining("unknown role [dta]");
    assertThatThrownBy(() -> member("stranded").set("node.roles", "data").start())
        .hasMessageContaining("discovery.seed_hosts");
  }

  /** Hazelcast makes the second copies in the background, some time after its members have met. */
  private static void awaitSecondCopies(List<Member> nodes) {
    for (Member node : nodes) {
      eventually(
          () -> {
            HazelcastInstance grid = node.hazelcast();
            assertThat(grid.getCluster().getMembers()).hasSameSizeAs(nodes);
            assertThat(grid.getPartitionService().isClusterSafe()).isTrue();
          });
    }
  }

  private static byte[] get(Member node, String map, String key) {
    return node.maps().map(map).get(key, node.task()).exceptionally(_ -> null).join();
  }

  private static byte[] bytes(String text) {
    return text.getBytes(UTF_8);
  }

  private Member member(String name) {
    members.add(new Member(folder, name));
    return members.getLast();
  }

  private Member joiner(String name, Member seed) {
    return member(name).set("discovery.seed_hosts", seed.address());
  }

  private List<Member> foundThree() {
    List<Member> three = List.of(member("a"), member("b"), member("c"));
    String seeds = three.stream().map(Member::address).collect(joining(","));
    three.forEach(
        node ->
            node.set("discovery.seed_hosts", seeds)
                .set("cluster.initial_master_nodes", "a,b,c")
                .start());
    awaitNodes(three.toArray(Member[]::new));
    return three;
  }

  private static void awaitNodes(Member... nodes) {
    List<String> ids = Stream.of(nodes).map(Member::id).toList();
    for (Member node : nodes) {
      eventually(
          () -> {
            assertThat(node.cluster().leader()).isNotNull();
            assertThat(node.cluster().state().nodes().keySet()).hasSameElementsAs(ids);
          });
    }
  }

  private static void awaitVoters(Member observer, Member... voters) {
    List<String> ids = Stream.of(voters).map(Member::id).toList();
    eventually(() -> assertThat(observer.cluster().voters()).hasSameElementsAs(ids));
  }
}
