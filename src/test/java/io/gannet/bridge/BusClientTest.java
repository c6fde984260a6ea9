package io.gannet.bridge;

import static io.gannet.testing.Eventually.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import io.gannet.testing.Ports;
import io.gannet.testing.TestCluster;
import io.gannet.testing.TestNode;
import io.vertx.core.eventbus.DeliveryOptions;
import io.vertx.core.json.JsonObject;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** Whom a client on the clustered bus calls while the cluster changes. */
class BusClientTest {
  @Test
  void aClientTurnsToNodesThatComeAndFromThoseThatGo() {
    try (TestCluster cluster = TestCluster.start(1);
        BusClient client =
            BusClient.join("127.0.0.1:" + Ports.block(), List.of(cluster.node(0).seedAddress()))) {
      awaitAnswersFrom(client, "node-0");

      TestNode stopped = cluster.add();
      TestNode killed = cluster.add(true);
      cluster.startAll();
      awaitAnswersFrom(client, "node-0", "node-1", "node-2");

      stopped.stop();
      awaitAnswersFrom(client, "node-0", "node-2");

      killed.kill();
      awaitAnswersFrom(client, "node-0");
    }
  }

  private static void awaitAnswersFrom(BusClient client, String... nodes) {
    eventually(
        () -> assertThat(Stream.generate(() -> whoAnswers(client)).limit(6)).containsOnly(nodes));
  }

  private static String whoAnswers(BusClient client) {
    return client
        .eventBus()
        .<JsonObject>request("gannet.info", null, new DeliveryOptions().setSendTimeout(1_000))
        .map(reply -> reply.body().getString("name"))
        .otherwise("nobody")
        .await();
  }
}
