package io.gannet.cli;

import io.gannet.cli.client.Server;
import io.gannet.node.Node;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.apache.lucene.util.BytesRef;
import org.apache.lucene.util.IOUtils;

/**
 * Takes a throwaway node through a start, common requests and a restart. The build runs this so
 * that the JVM can record the classes it loads in the start-up cache. The arguments are the command
 * line of a {@link CommandRehearsal}, which is run while the node is up.
 */
public final class Rehearsal {
  private static final int PORTS_OF_A_NODE = 4;
  private static final String DOCUMENT =
      "{\"at\":\"2001-01-01T00:00:00Z\",\"n\":1,\"x\":1.5,\"ok\":true,\"o\":{\"text\":\"Some"
          + " words\"}}";
  private static final String SEARCH =
      """
      {"query": {"bool": {"must": {"match": {"o.text": "some words"}},
                          "should": {"match_phrase": {"o.text": "some words"}},
                          "filter": [{"term": {"ok": true}}, {"range": {"at": {"lt": "now"}}}]}},
       "sort": ["_score", {"at": "desc"}],
       "aggs": {"a": {"terms": {"field": "o.text.keyword"}, "aggs": {"b": {"stats": {"field": "x"}}}},
                "c": {"date_histogram": {"field": "at", "calendar_interval": "day"}}}}
      """;

  private final Server server;

  private Rehearsal(String url) {
    server = Server.at(url);
  }

  public static void main(String[] args) throws IOException, InterruptedException {
    Logs.install();
    Path data = Files.createTempDirectory("gannet-rehearsal");
    // The checkout's own settings could name a real cluster, so they are not read.
    Path file = Files.writeString(data.resolve("gannet.yml"), "node.name: rehearsal\n");
    int port = freePorts();
    String url = "http://127.0.0.1:" + port;
    List<String> arguments =
        List.of(
            "-Epath.data=" + data,
            "-Ehttp.port=" + port,
            "-Etransport.port=" + (port + 1),
            "--config",
            file.toString());
    try {
      for (int start = 0; start < 2; start++) {
        try (Node _ = Node.start(Arguments.settings(arguments, data))) {
          new Rehearsal(url).requests();
          if (start == 1) {
            run(Stream.concat(Stream.of(args), Stream.of(url, data.toString())).toList());
          }
        }
      }
    } finally {
      IOUtils.rm(data);
    }
    System.exit(0);
  }

  private static void run(List<String> command) throws IOException, InterruptedException {
    ProcessBuilder builder = new ProcessBuilder(command).inheritIO();
    // The user's own credentials are not for this node.
    builder.environment().keySet().removeIf(name -> name.startsWith("GANNET_"));
    if (builder.start().waitFor() != 0) {
      throw new IOException("failed: " + command);
    }
  }

  private void requests() {
    call("GET", "/", "");
    call("GET", "/_cluster/health?wait_for_status=yellow", "");
    call("GET", "/_search", "");
    call("PUT", "/first/_doc/1", DOCUMENT);
    call("POST", "/first/_bulk?refresh=true", ("{\"index\":{}}\n" + DOCUMENT + "\n").repeat(500));
    call("POST", "/first/_update/1", "{\"doc\":{\"n\":2}}");
    call("GET", "/first/_doc/1?pretty", "");
    call("POST", "/first/_search", SEARCH);
    // A scroll waits for the shared maps, so their classes are recorded too.
    call("GET", "/first/_search?scroll=1m", "");
    call("GET", "/_cat/indices?v", "");
  }

  private void call(String method, String path, String body) {
    server.call(method, path, new BytesRef(body)).ok();
  }

  private static int freePorts() throws IOException {
    int free = 0;
    for (int port = 18_000; port < 32_000; port++) {
      try (ServerSocket _ = new ServerSocket(port, 1, InetAddress.getLoopbackAddress())) {
        if (++free == PORTS_OF_A_NODE) {
          return port - PORTS_OF_A_NODE + 1;
        }
      } catch (IOException taken) {
        free = 0;
      }
    }
    throw new IOException("no free ports on loopback");
  }
}
