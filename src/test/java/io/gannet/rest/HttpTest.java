package io.gannet.rest;

import static io.gannet.testing.Eventually.eventually;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.gannet.testing.Reply;
import io.gannet.testing.TestCluster;
import io.gannet.testing.TestNode;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.net.InetAddress;
import java.net.Socket;
import java.net.URLConnection;
import java.net.http.HttpRequest.BodyPublishers;
import java.util.Map;
import java.util.zip.GZIPInputStream;
import java.util.zip.GZIPOutputStream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class HttpTest {
  private static TestCluster cluster;
  private static TestNode node;

  @BeforeAll
  static void start() {
    cluster = TestCluster.start(1, Map.of("http.max_content_length", "100kb"));
    node = cluster.node(0);
    node.put("/web/_doc/1", "{\"a\":[{\"b\":1.10,\"c\":2},{\"c\":3}],\"e\":[]}").ok();
  }

  @AfterAll
  static void stop() {
    cluster.close();
  }

  @Test
  void everyAnswerNamesTheProductAndEchoesTheOpaqueId() {
    for (String path : new String[] {"/", "/absent", "/_no/such/route/here"}) {
      Reply reply = node.send(node.request(path).header("X-Opaque-Id", "mine").HEAD());
      assertThat(reply.headers().firstValue("X-Elastic-Product")).contains("Elasticsearch");
      assertThat(reply.headers().firstValue("X-Opaque-Id")).contains("mine");
      assertThat(reply.text()).isEmpty();
    }
  }

  @Test
  void whatIsNotUnderstoodIsRefusedByName() {
    assertThat(node.put("/web/_doc/2?refesh", "{}").error(400, "illegal_argument_exception"))
        .contains("[refesh] did you mean [refresh]?");
    assertThat(node.call("PATCH", "/web/_doc/1", null).text()).contains("405", "DELETE, GET");
    assertThat(node.call("GET", "/web/_doc/1", "{\"_source\":false}").text())
        .contains("does not support having a body");
    assertThat(node.get("/web/_doc/%FF").error(400, "illegal_argument_exception")).contains("%FF");
  }

  @Test
  void aFeatureThatIsLeftOutSaysSo() {
    Map.of(
            "/_ingest/pipeline/p", "ingest pipelines",
            "/_snapshot", "snapshots",
            "/_sql", "SQL",
            "/web/_ilm/explain", "lifecycle policies",
            "/far:web/_search", "remote clusters")
        .forEach(
            (path, feature) ->
                assertThat(node.get(path).error(400, "illegal_argument_exception"))
                    .contains(feature));
    for (String type : new String[] {"percolator", "geo_shape", "dense_vector"}) {
      Reply reply =
          node.put("/web/_mapping", "{\"properties\":{\"f\":{\"type\":\"" + type + "\"}}}");
      assertThat(reply.error(400, "mapper_parsing_exception")).contains(type);
    }
  }

  @Test
  void theVendorTypeIsEchoedForTheVersionsThatWeSpeak() {
    String vendor = "application/vnd.elasticsearch+json;compatible-with=";
    assertThat(
            node.send(node.request("/").header("Accept", vendor + 8))
                .headers()
                .firstValue("Content-Type"))
        .contains(vendor + 8);
    node.send(node.request("/").header("Accept", vendor + 7))
        .error(400, "media_type_header_exception");
  }

  @Test
  void aLargeAnswerIsZippedOnRequest() throws IOException {
    String source = "{\"text\":\"" + "gannet ".repeat(2000) + "\"}";
    node.put("/large/_doc/1", source).ok();
    URLConnection asking = node.request("/large/_source/1").build().uri().toURL().openConnection();
    asking.setRequestProperty("Accept-Encoding", "deflate, gzip;q=0.5");
    assertThat(asking.getContentEncoding()).isEqualTo("gzip");
    try (GZIPInputStream in = new GZIPInputStream(asking.getInputStream())) {
      assertThat(in).hasContent(source);
    }
    assertThat(
            node.send(node.request("/large/_source/1").header("Accept-Encoding", "gzip;q=0"))
                .text())
        .isEqualTo(source);
    assertThat(node.send(node.request("/").header("Accept-Encoding", "gzip")).text())
        .startsWith("{");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          _source.a.b           | {"_source":{"a":[{"b":1.10}]}}
          **.c,found            | {"found":true,"_source":{"a":[{"c":2},{"c":3}]}}
          _sou*,-_source.a.c    | {"_source":{"a":[{"b":1.10}],"e":[]}}
          nothing               | {}
          """)
  void filterPathKeepsAndDrops(String paths, String expected) {
    assertThat(node.get("/web/_doc/1?filter_path=" + paths).text()).isEqualTo(expected);
  }

  @Test
  void prettyIndents() {
    assertThat(node.get("/web/_doc/1?pretty&filter_path=found").text())
        .isEqualTo("{\n  \"found\" : true\n}\n");
  }

  @Test
  void aBodyMayBeZippedAndChunked() throws IOException {
    String source = "{\"text\":\"" + "word ".repeat(15_000) + "\"}";
    assertThat(putZipped(source).status()).isEqualTo(201);
    assertThat(node.get("/web/_source/zipped").text()).isEqualTo(source);
  }

  @Test
  void aBodyOverTheLimitIsRefusedHoweverItArrives() throws IOException {
    String source = "{\"text\":\"" + "word ".repeat(30_000) + "\"}";
    assertThat(node.put("/web/_doc/big", source).error(413, "content_too_long_exception"))
        .contains("http.max_content_length");
    putZipped(source).error(413, "content_too_long_exception");
  }

  @Test
  void aForeignPageCannotUseTheNode() throws IOException {
    node.send(node.request("/web/_doc/1").header("Origin", "https://example.com").DELETE())
        .error(403, "security_exception");
    node.send(
            node.request("/web/_doc")
                .header("Content-Type", "text/plain")
                .POST(BodyPublishers.ofString("{}")))
        .error(406, "media_type_header_exception");
    assertThat(raw("GET / HTTP/1.1\r\nHost: rebound.example:9200\r\nConnection: close\r\n\r\n"))
        .contains("403", "http.allowed_hosts");
    assertThat(raw("GET / HTTP/1.1\r\nHost: localhost:9200\r\nConnection: close\r\n\r\n"))
        .startsWith("HTTP/1.1 200");
  }

  @Test
  void aMalformedRequestGetsAnErrorInJson() throws IOException {
    assertThat(raw("GET /" + "x".repeat(20_000) + " HTTP/1.1\r\nHost: localhost\r\n\r\n"))
        .contains(" 400 ", "malformed HTTP request");
    assertThat(
            raw(
                "POST /_search HTTP/1.1\r\n"
                    + "Host: localhost\r\n"
                    + "Transfer-Encoding: chunked\r\n\r\n"
                    + "1\r\n"
                    + "{\r\n"
                    + "zz\r\n"))
        .contains(" 400 ", "malformed HTTP request");
  }

  @Test
  void anAbandonedUploadGivesBackItsTask() throws IOException {
    try (Socket socket = new Socket(InetAddress.getLoopbackAddress(), node.port())) {
      socket
          .getOutputStream()
          .write(
              "POST /_bulk HTTP/1.1\r\nHost: localhost\r\nContent-Length: 90000\r\n\r\n{"
                  .getBytes(UTF_8));
      eventually(
          () ->
              assertThat(node.node().tasks().running())
                  .anyMatch(task -> task.action().equals("bulk")));
    }
    eventually(() -> assertThat(node.node().tasks().running()).isEmpty());
  }

  private static Reply putZipped(String source) throws IOException {
    ByteArrayOutputStream zipped = new ByteArrayOutputStream();
    try (GZIPOutputStream out = new GZIPOutputStream(zipped)) {
      out.write(source.getBytes(UTF_8));
    }
    return node.send(
        node.request("/web/_doc/zipped")
            .expectContinue(true)
            .header("Content-Encoding", "gzip")
            .header("Content-Type", "application/vnd.elasticsearch+json; compatible-with=9")
            .PUT(
                BodyPublishers.ofInputStream(
                    () -> new ByteArrayInputStream(zipped.toByteArray()))));
  }

  private static String raw(String request) throws IOException {
    try (Socket socket = new Socket(InetAddress.getLoopbackAddress(), node.port())) {
      socket.setSoTimeout(60_000);
      socket.getOutputStream().write(request.getBytes(UTF_8));
      return new String(socket.getInputStream().readAllBytes(), UTF_8);
    }
  }
}
