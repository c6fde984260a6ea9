package io.gannet.query.column;

import static io.gannet.testing.Documents.json;
import static org.assertj.core.api.Assertions.assertThat;

import io.gannet.common.MemoryBudget;
import io.gannet.common.Settings;
import io.gannet.mapping.FieldType;
import io.gannet.mapping.Mapping;
import java.io.IOException;
import java.util.List;
import org.apache.lucene.document.SortedNumericDocValuesField;
import org.apache.lucene.index.DirectoryReader;
import org.apache.lucene.index.IndexWriter;
import org.apache.lucene.index.IndexWriterConfig;
import org.apache.lucene.index.LeafReader;
import org.apache.lucene.store.ByteBuffersDirectory;
import org.junit.jupiter.api.Test;

class ColumnCacheTest {
  private static final Mapping MAPPING =
      Mapping.parse(
          json("{'properties':{'a':{'type':'long'},'b':{'type':'long'}}}"), Settings.EMPTY);
  private static final FieldType A = MAPPING.field("a");
  private static final FieldType B = MAPPING.field("b");

  private static DirectoryReader thousandDocuments() throws IOException {
    var directory = new ByteBuffersDirectory();
    try (var writer = new IndexWriter(directory, new IndexWriterConfig())) {
      for (long i = 0; i < 1000; i++) {
        writer.addDocument(
            List.of(
                new SortedNumericDocValuesField("a", Long.MIN_VALUE + i),
                new SortedNumericDocValuesField("b", i)));
      }
    }
    return DirectoryReader.open(directory);
  }

  @Test
  void aColumnIsChargedUntilItsSegmentCloses() throws IOException {
    var budget = new MemoryBudget(1 << 20);
    var cache = new ColumnCache(new ReaderCache(budget));
    try (DirectoryReader reader = thousandDocuments()) {
      LeafReader segment = reader.leaves().getFirst().reader();
      Column column = cache.column(segment, A, 0);
      assertThat(column.value(999)).isEqualTo(Long.MIN_VALUE + 999);
      assertThat(column.zoneMin(1)).isEqualTo(Long.MIN_VALUE + 128);
      assertThat(cache.column(segment, A, 0)).isSameAs(column);
      assertThat(budget.used()).isGreaterThan(4000);
    }
    assertThat(budget.used()).isZero();
  }

  @Test
  void workThatNeedsTheMemoryGetsIt() throws IOException {
    var budget = new MemoryBudget(1 << 20);
    var cache = new ColumnCache(new ReaderCache(budget));
    try (DirectoryReader reader = thousandDocuments()) {
      cache.column(reader.leaves().getFirst().reader(), A, 0);
      assertThat(budget.used()).isPositive();
      budget.charge(budget.limit(), "work");
    }
    assertThat(budget.used()).isEqualTo(budget.limit());
  }

  @Test
  void aFullCacheGivesUpOnlyWhatGoesUnused() throws IOException {
    var budget = new MemoryBudget(12_000);
    var cache = new ColumnCache(new ReaderCache(budget));
    try (DirectoryReader reader = thousandDocuments()) {
      LeafReader segment = reader.leaves().getFirst().reader();
      Column first = cache.column(segment, A, 0);
      for (int pass = 0; pass < 10; pass++) {
        assertThat(cache.column(segment, B, 0).value(7)).isEqualTo(7);
        assertThat(cache.column(segment, A, 0)).isSameAs(first);
      }
      for (int pass = 0; pass < 10; pass++) {
        cache.column(segment, B, 0);
      }
      assertThat(cache.column(segment, B, 0)).isSameAs(cache.column(segment, B, 0));
      assertThat(budget.used()).isLessThanOrEqualTo(6000);
    }
  }
}
