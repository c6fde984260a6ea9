package io.gannet.limits;

import static io.gannet.testing.Eventually.eventually;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.gannet.testing.TestCluster;
import io.gannet.testing.TestNode;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.lang.foreign.Arena;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Base64;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class MappedFilesTest {
  private static final Path LIMIT = Path.of("/proc/sys/vm/max_map_count");

  @Test
  void largeSegmentsArePackedAndThenWritesRefusedAsMappingsRunShort(@TempDir Path folder)
      throws IOException {
    assumeTrue(Files.exists(LIMIT));
    long allowed = Long.parseLong(Files.readAllLines(LIMIT).getFirst());
    assumeTrue(allowed < 2_000_000);
    try (TestCluster cluster = TestCluster.start(2);
        Arena arena = Arena.ofConfined();
        FileChannel page = FileChannel.open(Files.write(folder.resolve("page"), new byte[1]))) {
      TestNode node = cluster.node(0);
      node.put(
              "/many?wait_for_active_shards=all",
              "{\"mappings\":{\"properties\":{\"noise\":{\"type\":\"binary\"}}}}")
          .ok();
      node.put("/many/_doc/loose?refresh", large("a")).ok();
      assertThat(packedFiles()).isEmpty();

      for (long i = 0; i <= allowed / 4; i++) {
        page.map(FileChannel.MapMode.READ_ONLY, 0, 1, arena);
      }
      node.put("/many/_doc/packed?refresh", large("a b")).ok();
      List<String> flushed = packedFiles();
      assertThat(flushed).as("on both copies").hasSize(2);
      node.post("/many/_forcemerge?max_num_segments=1").ok();
      node.post("/many/_refresh").ok();
      eventually(() -> assertThat(packedFiles()).anyMatch(file -> !flushed.contains(file)));
      for (int copy = 0; copy < 2; copy++) {
        assertThat(cluster.node(copy).get("/many/_search?q=t:a&preference=_local").ids())
            .containsExactly("loose", "packed");
      }

      try (Arena more = Arena.ofConfined()) {
        for (long i = 0; i <= allowed / 2; i++) {
          page.map(FileChannel.MapMode.READ_ONLY, 0, 1, more);
        }
        assertThat(node.put("/many/_doc/late", "{}").error(429, "circuit_breaking_exception"))
            .contains("vm.max_map_count");
      }
      node.put("/many/_doc/late", "{}").ok();
    }
  }

  private static String large(String text) {
    byte[] noise = new byte[1_200_000];
    new Random(text.length()).nextBytes(noise);
    return "{\"t\":\"%s\",\"noise\":\"%s\"}"
        .formatted(text, Base64.getEncoder().encodeToString(noise));
  }

  private static List<String> packedFiles() {
    try (var lines = Files.lines(Path.of("/proc/self/maps"))) {
      return lines.filter(line -> line.endsWith(".cfs")).toList();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
