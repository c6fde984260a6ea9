package io.gannet.shard.store;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.util.List;
import org.apache.lucene.document.Field;
import org.apache.lucene.document.StringField;
import org.apache.lucene.index.DirectoryReader;
import org.apache.lucene.index.IndexWriter;
import org.apache.lucene.index.IndexWriterConfig;
import org.apache.lucene.index.SerialMergeScheduler;
import org.apache.lucene.store.ByteBuffersDirectory;
import org.junit.jupiter.api.Test;

class SegmentPolicyTest {
  @Test
  void tinySegmentsAreMergedEarlyOnlyWhileSegmentsCrowdTheHeap() throws IOException {
    SegmentPolicy others = new SegmentPolicy();
    try {
      others.count(Integer.MAX_VALUE);
      assertThat(segmentsAfterSixFlushes()).isLessThan(3);
    } finally {
      others.count(0);
    }
    assertThat(segmentsAfterSixFlushes()).isEqualTo(6);
  }

  private static int segmentsAfterSixFlushes() throws IOException {
    SegmentPolicy policy = new SegmentPolicy();
    IndexWriterConfig config = new IndexWriterConfig().setMergePolicy(policy);
    config.setMergeScheduler(new SerialMergeScheduler()).setMaxFullFlushMergeWaitMillis(0);
    try (IndexWriter writer = new IndexWriter(new ByteBuffersDirectory(), config)) {
      for (int i = 0; i < 6; i++) {
        writer.addDocument(List.of(new StringField("id", "" + i, Field.Store.NO)));
        writer.flush();
      }
      try (DirectoryReader reader = DirectoryReader.open(writer)) {
        assertThat(reader.numDocs()).isEqualTo(6);
        return reader.leaves().size();
      }
    } finally {
      policy.count(0);
    }
  }
}
