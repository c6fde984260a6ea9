package io.gannet.shard.store;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import com.sun.management.ThreadMXBean;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import org.apache.lucene.util.IORunnable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class StoredFormatTest {
  private static final String SECRET = "swordfish-is-the-password";

  @TempDir Path folder;
  private final Random random = new Random(1);
  private final Map<String, String> written = new HashMap<>();

  /** The sizes are those of a plain segment, a sampled dictionary and a trained one. */
  @ParameterizedTest
  @ValueSource(ints = {20, 1000, 12_000})
  void aMergeTakesDeletedTextOffTheDisk(int documents) throws IOException {
    try (var rig = new Rig(folder, "{'dynamic':false}")) {
      Rig.Copy copy = rig.newCopy();
      copy.lead();
      List<Write> deletes = new ArrayList<>();
      List<Write> writes = new ArrayList<>();
      for (int i = 0; i < documents; i++) {
        writes.add(document("id" + i, i % 3 == 0 ? SECRET : "", 30));
        if (i % 3 == 0) {
          deletes.add(Rig.delete("id" + i));
          written.remove("id" + i);
        }
      }
      copy.write(writes);
      copy.flush();
      assertThat(diskHolds(copy, SECRET)).as("before").isTrue();

      copy.write(deletes);
      copy.store.forceMerge(1, false);
      copy.flush();
      assertThat(diskHolds(copy, SECRET)).as("after").isFalse();
      assertHoldsWhatWasWritten(copy);
    }
  }

  @Test
  void segmentsOfEveryKindMergeAndReadBackExactly() throws IOException {
    try (var rig = new Rig(folder, "{'dynamic':false}")) {
      Rig.Copy copy = rig.newCopy();
      copy.lead();
      int[][] countsAndWords = {{3, 5}, {9000, 40}, {500, 30}, {2, 300_000}, {9001, 40}, {1, 0}};
      for (int round = 0; round < countsAndWords.length; round++) {
        List<Write> writes = new ArrayList<>();
        for (int i = 0; i < countsAndWords[round][0]; i++) {
          writes.add(document("é" + round + "-" + i, "", countsAndWords[round][1]));
        }
        copy.write(writes);
        copy.checkpoint(true);
        if (round % 2 == 1) {
          copy.store.forceMerge(1, false);
        }
      }
      copy.flush();
      copy.restart();
      assertHoldsWhatWasWritten(copy);
      long raw = written.values().stream().mapToLong(String::length).sum();
      assertThat(copy.store.stats().segmentBytes()).isLessThan(raw / 2);
      for (int i = 0; i < 9000; i += 7) {
        assertThat(copy.get("é1-" + i).source().utf8ToString()).isEqualTo(written.get("é1-" + i));
        assertThat(copy.get("é9-" + i)).isNull();
      }
    }
  }

  @Test
  void aLongDocumentAmongShortOnesIsReadAlone() throws IOException {
    try (var rig = new Rig(folder, "{'dynamic':false}")) {
      Rig.Copy copy = rig.newCopy();
      copy.lead();
      for (int batch = 0; batch < 30; batch++) {
        List<Write> writes = new ArrayList<>();
        for (int i = 0; i < 1000; i++) {
          writes.add(document(batch + "-" + i, "", batch == 29 && i < 20 ? 25_000 : 10));
        }
        copy.write(writes);
      }
      copy.checkpoint(true);
      assertHoldsWhatWasWritten(copy);
      assertThat(allocatedBy(() -> copy.get("29-10")))
          .isLessThan(3L * written.get("29-10").length());
    }
  }

  @Test
  void aRecentDocumentIsNotReadToBeDeleted() throws IOException {
    try (var rig = new Rig(folder, "{'dynamic':false}")) {
      Rig.Copy copy = rig.newCopy();
      copy.lead();
      copy.write(Rig.put("first", "{}"));
      copy.write(Rig.delete("first"));
      List<Write> deletes = new ArrayList<>();
      for (int i = 0; i < 20; i++) {
        copy.write(document("id" + i, "", 50_000));
        deletes.add(Rig.delete("id" + i));
      }
      assertThat(allocatedBy(() -> copy.write(deletes)))
          .isLessThan(3L * written.get("id0").length());
      copy.checkpoint(true);
      assertThat(copy.searchable()).isEmpty();
    }
  }

  private static long allocatedBy(IORunnable work) throws IOException {
    var threads = (ThreadMXBean) ManagementFactory.getThreadMXBean();
    long before = threads.getCurrentThreadAllocatedBytes();
    work.run();
    return threads.getCurrentThreadAllocatedBytes() - before;
  }

  private Write document(String id, String extra, int words) {
    var text = new StringBuilder("{ \"text\": \"").append(extra);
    for (int i = 0; i < words; i++) {
      text.append(" word").append(random.nextInt(500));
    }
    written.put(id, text.append("\" }").toString());
    return Rig.put(id, text.toString());
  }

  private void assertHoldsWhatWasWritten(Rig.Copy copy) throws IOException {
    Map<String, String> read = new HashMap<>();
    copy.searchable()
        .forEach(document -> read.put(document.id(), document.source().utf8ToString()));
    assertThat(read.equals(written)).isTrue();
  }

  private static boolean diskHolds(Rig.Copy copy, String text) throws IOException {
    for (Path file : Rig.filesUnder(copy.data)) {
      if (new String(Files.readAllBytes(file), ISO_8859_1).contains(text)) {
        return true;
      }
    }
    return false;
  }
}
