package io.gannet;

import static io.gannet.testing.Eventually.eventually;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.gannet.testing.Client;
import io.gannet.testing.Ports;
import io.gannet.testing.TestCluster;
import io.gannet.testing.TestNode;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** Runs the manual's shell examples as they are printed, in bash and with curl. */
@Timeout(180)
class ManualShellTest {
  private static final Pattern EXAMPLES = Pattern.compile("(?ms)^ *```sh\n(.*?)^ *```");

  @TempDir Path home;

  @AfterEach
  void stopNodes() throws IOException {
    Path started = home.resolve("nodes");
    for (String pid : Files.exists(started) ? Files.readAllLines(started) : List.<String>of()) {
      ProcessHandle.of(Long.parseLong(pid))
          .filter(ProcessHandle::destroyForcibly)
          .ifPresent(node -> node.onExit().join());
    }
  }

  @Test
  void aNewcomerWritesLoadsSearchesAndMovesIn() throws Exception {
    Files.writeString(home.resolve("orders.csv"), "item,amount\ntea,5\nurn,250\n");
    try (TestCluster cluster = TestCluster.start(1)) {
      TestNode node = cluster.node(0);
      node.put("/products/_doc/1", "{\"name\":\"urn\"}").ok();
      assertThat(run(examples("getting-started"), node.port()))
          .contains("\"result\":\"created\"", "urn   250", "1 documents into products");
      assertThat(node.get("/products/_doc/1").text()).contains("\"_version\":2");
    }
  }

  @Test
  void threeNodesFormAClusterAndOneIsDrained() throws Exception {
    Client first = new Client(Ports.block());
    assertThat(run(examples("cluster"), first.port(), Ports.block(), Ports.block()))
        .contains("\"number_of_nodes\":3");
    first.put("/logs", "{\"settings\":{\"number_of_shards\":3}}").ok();
    first.get("/_cluster/health?wait_for_status=green").ok();
    assertThat(first.get("/_cat/shards").text())
        .contains("node-0", "node-1")
        .doesNotContain("node-2");
  }

  @Test
  void setupSecuresANodeAndTheNewUserCanOnlyRead() throws Exception {
    String asTheNewUser =
        """
        curl -u 'grafana:a long passphrase' "$URL/logs-*/_count"
        ! curl -u 'grafana:a long passphrase' -X PUT "$URL/logs-1"
        """;
    String script =
        examples("network")
            + "export URL=https://10.0.0.1:9200 CURL_CA_BUNDLE=conf/security/http-ca.crt\n"
            + examples("security")
            + asTheNewUser;
    assertThat(run(script, Ports.block())).contains("\"count\":0", "error: 403");
  }

  @Test
  void aStaleCopyIsMadeThePrimary() throws Exception {
    try (TestCluster cluster = TestCluster.start(1, Map.of("node.roles", "master"))) {
      TestNode master = cluster.node(0);
      TestNode a = cluster.add().set("node.roles", "data");
      TestNode b = cluster.add().set("node.roles", "data").set("node.name", "b");
      cluster.startAll();
      master.put("/logs/_doc/kept", "{}").ok();
      cluster.await("green");
      b.stop();
      master.put("/logs/_doc/lost", "{}").ok();
      a.stop();
      b.start();
      cluster.awaitNodes();
      run(examples("allocation"), master.port());
      eventually(() -> assertThat(master.get("/logs/_search").ids()).containsExactly("kept"));
    }
  }

  private static String examples(String page) throws IOException {
    return EXAMPLES
        .matcher(Files.readString(Path.of("docs", page + ".md")))
        .results()
        .map(block -> block.group(1))
        .collect(joining());
  }

  /** Returns what the script printed. The ports stand for 9200, 9201 and so on. */
  private String run(String script, int... ports) throws IOException, InterruptedException {
    assumeTrue(new ProcessBuilder("bash", "-c", "type curl").start().waitFor() == 0, "needs curl");
    StringBuilder moves = new StringBuilder("s/10\\.0\\.0\\.1|old-cluster|localhost/127.0.0.1/g");
    for (int n = 0; n < ports.length; n++) {
      moves.append(";s/([:=])920%d/\\1%d/g".formatted(n, ports[n]));
      moves.append(";s/([:=])93%d0/\\1%d/g".formatted(n, ports[n] + 1));
    }
    Files.writeString(
        Files.createDirectory(home.resolve("conf")).resolve("gannet.yml"),
        "http.port: %d\ntransport.port: %d\n".formatted(ports[0], ports[0] + 1));
    String prelude = Files.readString(Path.of("src/test/resources/manual-shell.bash"));
    Path output = home.resolve("output");
    ProcessBuilder shell = new ProcessBuilder("bash", "-c", prelude + script);
    shell.environment().keySet().removeIf(name -> name.startsWith("GANNET_"));
    shell
        .environment()
        .putAll(
            Map.of(
                "MOVES", moves.toString(),
                "GANNET_URL", "http://127.0.0.1:" + ports[0],
                "JAVA", Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "CLASSPATH", System.getProperty("java.class.path")));
    shell.directory(home.toFile()).redirectErrorStream(true).redirectOutput(output.toFile());
    int exit = shell.start().waitFor();
    assertThat(exit).as(Files.readString(output)).isZero();
    return Files.readString(output);
  }
}
