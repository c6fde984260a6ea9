package io.gannet.shard.store;

import static org.apache.lucene.search.DocIdSetIterator.NO_MORE_DOCS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.gannet.common.Account;
import io.gannet.common.Json;
import io.gannet.common.Settings;
import io.gannet.mapping.DocumentColumns;
import io.gannet.mapping.DocumentParser;
import io.gannet.mapping.IndexedField;
import io.gannet.mapping.Mapping;
import io.gannet.mapping.MetaFields;
import io.gannet.mapping.ParsedDocument;
import io.gannet.shard.store.codec.Gannet1Codec;
import io.gannet.shard.store.codec.SourceFormat;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.StringJoiner;
import org.apache.lucene.document.StoredField;
import org.apache.lucene.document.StringField;
import org.apache.lucene.index.DirectoryReader;
import org.apache.lucene.index.FieldInfo;
import org.apache.lucene.index.IndexWriter;
import org.apache.lucene.index.IndexWriterConfig;
import org.apache.lucene.index.LeafReader;
import org.apache.lucene.index.LeafReaderContext;
import org.apache.lucene.index.NoMergePolicy;
import org.apache.lucene.index.NumericDocValues;
import org.apache.lucene.index.PostingsEnum;
import org.apache.lucene.index.SortedSetDocValues;
import org.apache.lucene.index.Terms;
import org.apache.lucene.index.TermsEnum;
import org.apache.lucene.search.TermInSetQuery;
import org.apache.lucene.store.ByteBuffersDirectory;
import org.apache.lucene.util.BytesRef;
import org.junit.jupiter.api.Test;

class InversionTest {
  private static final IndexedField STORED =
      IndexedField.bytes(SourceFormat.FIELD, StoredField.TYPE);
  private static final IndexedField UNCHECKED =
      IndexedField.bytes("unchecked", StringField.TYPE_NOT_STORED);
  private static final String SETTINGS =
      """
      {"index.analysis.analyzer.stacked":{"tokenizer":"whitespace","filter":["keyword_repeat","stop","porter_stem"]}}\
      """;
  private static final String MAPPING =
      """
      {"properties":{"flag":{"type":"boolean"},"one":{"type":"keyword"},
        "rare":{"type":"text","fields":{"whole":{"type":"keyword"}}},
        "inner":{"type":"nested","properties":{"k":{"type":"keyword"},"t":{"type":"text"}}},
        "k":{"type":"keyword","fields":{
          "unindexed":{"type":"keyword","index":false},
          "unsorted":{"type":"keyword","doc_values":false},
          "counted":{"type":"keyword","index_options":"freqs","norms":true}}},
        "t":{"type":"text","fields":{
          "stacked":{"type":"text","analyzer":"stacked","position_increment_gap":0},
          "whole":{"type":"text","analyzer":"keyword","position_increment_gap":1000},
          "loaded":{"type":"text","fielddata":true,"norms":false},
          "offsets":{"type":"text","index_options":"offsets"}}}}}\
      """;
  private static final List<String> WORDS =
      List.of(
          "",
          "the",
          "a",
          "running",
          "é",
          "東京",
          "eightchr",
          "ninechars",
          "fourteencharac",
          "fifteencharacte",
          "a\0",
          "a\0\0\0\0\0\0\0",
          "x".repeat(254),
          "x".repeat(255),
          "...");

  private final Mapping mapping =
      Mapping.parse(Json.parse(MAPPING), Settings.of(Json.parse(SETTINGS)));

  /** Batches replace documents of earlier ones, and one is refused halfway. */
  @Test
  void segmentsHoldWhatLuceneWouldHaveBuiltItself() throws IOException {
    for (int seed = 0; seed < 2; seed++) {
      List<String> expected = index(new Random(seed), false);
      assertThat(expected).hasSizeGreaterThan(1000).anyMatch(line -> line.startsWith("t["));
      assertThat(index(new Random(seed), true)).isEqualTo(expected);
    }
  }

  private List<String> index(Random random, boolean inverts) throws IOException {
    var config = new IndexWriterConfig().setCodec(new Gannet1Codec());
    config.setMergePolicy(NoMergePolicy.INSTANCE);
    try (IndexWriter writer = new IndexWriter(new ByteBuffersDirectory(), config)) {
      for (int number = 0; number < 12; number++) {
        var batch = new DocumentColumns(inverts);
        List<BytesRef> ids = new ArrayList<>();
        for (int left = number == 10 ? 500 : 1 + random.nextInt(40); left > 0; left--) {
          ids.add(add(batch, left + "-" + random.nextInt(8), document(random)));
        }
        // Fields whose terms are mostly new stop hashing them, and must still find the repeats.
        for (int left = number == 9 ? 800 : 0; left > 0; left--) {
          ids.add(add(batch, "rare" + left, mostlyNew(random)));
        }
        if (number == 4 || number == 7) {
          batch.addBytes(UNCHECKED, new BytesRef(new byte[IndexWriter.MAX_TERM_LENGTH + 1]));
          assertThatThrownBy(() -> writer.addBatch(batch))
              .isInstanceOf(IllegalArgumentException.class);
        } else {
          writer.updateDocuments(new TermInSetQuery(MetaFields.ID, ids), batch);
        }
        if (number == 0 || number == 7) {
          writer.flush();
        }
      }
      List<String> lines = new ArrayList<>();
      try (DirectoryReader reader = DirectoryReader.open(writer)) {
        for (LeafReaderContext leaf : reader.leaves()) {
          for (FieldInfo field : leaf.reader().getFieldInfos()) {
            dumpPostings(leaf.reader(), field.name, lines);
            dumpValues(leaf.reader(), field.name, lines);
          }
        }
      }
      return lines;
    }
  }

  private BytesRef add(DocumentColumns batch, String id, ObjectNode source) {
    var parsed =
        (ParsedDocument)
            new DocumentParser(mapping, Account.NONE).parse(id, null, Json.bytes(source));
    batch.add(parsed);
    batch.addBytes(STORED, parsed.idTerm());
    return parsed.idTerm();
  }

  private static ObjectNode document(Random random) {
    ObjectNode source = Json.object();
    if (random.nextBoolean()) {
      source.put("flag", random.nextBoolean()).put("one", word(random));
    }
    for (int values = random.nextInt(4); values > 0; values--) {
      boolean longest = random.nextInt(100) == 0;
      source
          .withArrayProperty("t")
          .add(longest ? "z".repeat(IndexWriter.MAX_TERM_LENGTH) : text(random));
    }
    for (int values = random.nextInt(6); values > 0; values--) {
      source.withArrayProperty("k").add(word(random));
    }
    for (int objects = random.nextInt(3); objects > 0; objects--) {
      source.withArrayProperty("inner").addObject().put("k", word(random)).put("t", text(random));
    }
    return source;
  }

  private static ObjectNode mostlyNew(Random random) {
    ObjectNode source = Json.object();
    for (int values = random.nextInt(24); values > 0; values--) {
      String word =
          random.nextInt(9) == 0
              ? word(random)
              : "seventh".substring(random.nextInt(7)) + random.nextInt(3000);
      source.withArrayProperty("rare").add(word);
    }
    return source;
  }

  private static String word(Random random) {
    String word = WORDS.get(random.nextInt(WORDS.size()));
    return random.nextBoolean() ? word : word + random.nextInt(100);
  }

  private static String text(Random random) {
    StringJoiner text = new StringJoiner(" ").add(random.nextInt(9) == 0 ? "" : "often");
    for (int words = random.nextInt(random.nextInt(20) == 0 ? 100 : 8); words > 0; words--) {
      text.add(word(random));
    }
    return text.toString();
  }

  private static boolean isLive(LeafReader reader, int doc) {
    return reader.getLiveDocs() == null || reader.getLiveDocs().get(doc);
  }

  private static void dumpPostings(LeafReader reader, String field, List<String> lines)
      throws IOException {
    TermsEnum terms = Terms.getTerms(reader, field).iterator();
    for (BytesRef term; (term = terms.next()) != null; ) {
      // Blocks of postings note their best frequencies and norms, by which searches skip them.
      if (terms.docFreq() > 256) {
        var impacts = terms.impacts(PostingsEnum.FREQS);
        impacts.advanceShallow(0);
        var best = impacts.getImpacts().getImpacts(0);
        lines.add(field + Arrays.toString(Arrays.copyOf(best.norms, best.size)));
      }
      PostingsEnum postings = terms.postings(null, PostingsEnum.POSITIONS);
      while (postings.nextDoc() != NO_MORE_DOCS) {
        var line = new StringBuilder(field + " " + term.utf8ToString() + " " + postings.docID());
        for (int left = postings.freq(); left > 0; left--) {
          line.append(' ').append(postings.nextPosition());
        }
        if (isLive(reader, postings.docID())) {
          lines.add(line.toString());
        }
      }
    }
  }

  private static void dumpValues(LeafReader reader, String field, List<String> lines)
      throws IOException {
    NumericDocValues norms = reader.getNormValues(field);
    SortedSetDocValues values = reader.getSortedSetDocValues(field);
    for (int doc = 0; doc < reader.maxDoc(); doc++) {
      if (isLive(reader, doc) && norms != null && norms.advanceExact(doc)) {
        lines.add(field + " norm " + doc + " " + norms.longValue());
      }
      if (isLive(reader, doc) && values != null && values.advanceExact(doc)) {
        for (int left = values.docValueCount(); left > 0; left--) {
          lines.add(field + " value " + doc + " " + values.lookupOrd(values.nextOrd()));
        }
      }
    }
  }
}
