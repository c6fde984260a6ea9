package io.gannet.shard.store;

import static org.assertj.core.api.Assertions.assertThat;

import io.gannet.common.MemoryBudget;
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
    var open = new OpenSegments(new MemoryBudget(1000));
    assertThat(segmentsAfterSixFlushes(open)).isEqualTo(6);
    open.add(500);
    assertThat(segmentsAfterSixFlushes(open)).isLessThan(3);
  }

  private static int segmentsAfterSixFlushes(OpenSegments open) throws IOException {
    SegmentPolicy policy = new SegmentPolicy(open);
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
    }
  }
}
