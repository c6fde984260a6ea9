package io.gannet.bench;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;

/**
 * What a node holds after a full collection, seen from outside through {@code jcmd} and {@code
 * /proc}.
 *
 * @param classes the live objects by the name of their class
 * @param threads without the JVM's own, which come and go as it likes
 * @param files open descriptors, sockets included
 * @param mappedFiles mappings of files in the data folder
 */
record Census(Map<String, Live> classes, long threads, long files, long mappedFiles) {
  private static final Pattern CLASS = Pattern.compile("(?m)^ *\\d+: +(\\d+) +(\\d+) +(\\S+)");
  private static final Pattern JVM_THREAD = Pattern.compile("C[12] Compiler|GC Thread|G1 |Attach");

  record Live(long objects, long bytes) {}

  static Census of(Servers servers, int node) throws IOException, InterruptedException {
    String pid =
        servers
            .ask(node, Call.of("GET", "/_cat/nodes?h=pid&s=name&format=json"))
            .path(node)
            .path("pid")
            .asText();
    Process jcmd =
        new ProcessBuilder(
                Path.of(System.getProperty("java.home"), "bin", "jcmd").toString(),
                "-J-XX:TieredStopAtLevel=1",
                pid,
                "GC.class_histogram")
            .redirectErrorStream(true)
            .start();
    String histogram = new String(jcmd.getInputStream().readAllBytes(), UTF_8);
    Map<String, Live> classes = new HashMap<>();
    CLASS
        .matcher(histogram)
        .results()
        // Fillers are the collector's padding between live objects.
        .filter(row -> !row.group(3).contains("jdk.internal.vm.Filler"))
        .forEach(
            row ->
                classes.put(
                    row.group(3),
                    new Live(Long.parseLong(row.group(1)), Long.parseLong(row.group(2)))));
    if (jcmd.waitFor() != 0 || classes.isEmpty()) {
      throw new IOException("jcmd failed: " + histogram);
    }
    File process = new File("/proc", pid);
    long threads = 0;
    for (File thread : new File(process, "task").listFiles()) {
      try {
        String name = Files.readString(thread.toPath().resolve("comm"));
        threads += JVM_THREAD.matcher(name).lookingAt() ? 0 : 1;
      } catch (IOException ended) {
        // It no longer counts.
      }
    }
    List<String> mappings = Files.readAllLines(process.toPath().resolve("maps"));
    return new Census(
        classes,
        threads,
        new File(process, "fd").list().length,
        mappings.stream().filter(line -> line.contains("/n" + node + "/")).count());
  }

  double heapMegabytes() {
    return classes.values().stream().mapToLong(Live::bytes).sum() / 1e6;
  }

  Live live(String className) {
    return classes.getOrDefault(className, new Live(0, 0));
  }
}
