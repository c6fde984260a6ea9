package io.gannet.shard.store;

import static org.assertj.core.api.Assertions.assertThat;

import io.gannet.common.Disk;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Random;
import org.apache.lucene.store.IOContext;
import org.apache.lucene.store.IndexInput;
import org.apache.lucene.store.IndexOutput;
import org.apache.lucene.store.MergeInfo;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class SegmentDraftsTest {
  private static final IOContext SMALL_MERGE = IOContext.merge(new MergeInfo(9, 1000, false, -1));

  @TempDir Path folder;

  @Test
  void aSmallFileStaysOffTheDisk() throws IOException {
    assertThat(bytesOnDiskWhileWriting(100_000)).isZero();
  }

  @Test
  void aFileFarLargerThanItsMergeWasEstimatedIsNotHeldInMemory() throws IOException {
    assertThat(bytesOnDiskWhileWriting(5_000_000)).isGreaterThan(4_000_000);
  }

  private long bytesOnDiskWhileWriting(int length) throws IOException {
    byte[] content = new byte[length];
    new Random(1).nextBytes(content);
    Path file = folder.resolve("_0.src");
    long onDisk;
    try (var drafts = new SegmentDrafts(Disk.REAL, folder)) {
      try (IndexOutput out = drafts.createOutput("_0.src", SMALL_MERGE)) {
        for (int at = 0; at < length; at += 1000) {
          out.writeBytes(content, at, 1000);
        }
        onDisk = Files.exists(file) ? Files.size(file) : 0;
      }
      drafts.createOutput("_0.si", SMALL_MERGE).close();
      try (IndexInput in = drafts.openInput("_0.src", IOContext.DEFAULT)) {
        assertThat(in.length()).isEqualTo(length);
      }
    }
    assertThat(file).hasBinaryContent(content);
    return onDisk;
  }
}
