package io.gannet.shard.suggest;

import static org.assertj.core.api.Assertions.assertThat;

import io.gannet.common.MemoryBudget;
import io.gannet.query.column.ColumnCache;
import io.gannet.query.column.ReaderCache;
import io.gannet.query.column.TermTrie.Spelling;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import org.apache.lucene.document.Field;
import org.apache.lucene.document.StringField;
import org.apache.lucene.index.DirectoryReader;
import org.apache.lucene.index.IndexWriter;
import org.apache.lucene.index.IndexWriterConfig;
import org.apache.lucene.index.LeafReader;
import org.apache.lucene.index.LeafReaderContext;
import org.apache.lucene.index.Term;
import org.apache.lucene.search.FuzzyTermsEnum;
import org.apache.lucene.search.spell.DirectSpellChecker;
import org.apache.lucene.search.spell.JaroWinklerDistance;
import org.apache.lucene.search.spell.SuggestMode;
import org.apache.lucene.store.ByteBuffersDirectory;
import org.apache.lucene.util.BytesRef;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

/** A trie of terms finds what Lucene's automata find. */
class TrieSpellCheckerTest {
  private static final int[] LETTERS = "aabbcdeé\uFFE6😀".codePoints().toArray();
  private static final ColumnCache COLUMNS =
      new ColumnCache(new ReaderCache(new MemoryBudget(1 << 26)));
  private static DirectoryReader reader;

  private final Random random = new Random(Long.getLong("seed", 7));

  @BeforeAll
  static void index() throws IOException {
    Random random = new Random(1);
    var config = new IndexWriterConfig().setMaxBufferedDocs(2000);
    try (IndexWriter writer = new IndexWriter(new ByteBuffersDirectory(), config)) {
      for (int doc = 0; doc < 5000; doc++) {
        String hash = Long.toHexString(random.nextLong()).repeat(2);
        writer.addDocument(
            List.of(
                new StringField("word", word(random), Field.Store.NO),
                new StringField("hash", hash, Field.Store.NO)));
      }
      reader = DirectoryReader.open(writer);
    }
    for (LeafReaderContext leaf : reader.leaves()) {
      assertThat(COLUMNS.trie(leaf.reader(), "word")).as("not built for one use").isNull();
    }
  }

  @AfterAll
  static void close() throws IOException {
    reader.close();
  }

  private static String word(Random random) {
    int[] letters =
        random.ints(random.nextInt(8), 0, LETTERS.length).map(i -> LETTERS[i]).toArray();
    String stem = random.nextInt(12) == 0 ? "x".repeat(54 + random.nextInt(3)) : "";
    return stem + new String(letters, 0, letters.length);
  }

  private String shortWord() {
    String word = word(random);
    return !word.isEmpty() && word.length() <= 60 ? word : shortWord();
  }

  @Test
  void findsTheTermsAndSimilaritiesOfAFuzzyQuery() throws IOException {
    LeafReader segment = reader.leaves().getFirst().reader();
    for (int round = 0; round < 400; round++) {
      String word = shortWord();
      int edits = 1 + random.nextInt(2);
      int prefix = random.nextBoolean() ? 0 : random.nextInt(5);
      boolean swaps = random.nextBoolean();
      var plain =
          new FuzzyTermsEnum(segment.terms("word"), new Term("word", word), edits, prefix, swaps);
      List<Spelling> expected = new ArrayList<>();
      while (plain.next() != null) {
        expected.add(
            new Spelling(BytesRef.deepCopyOf(plain.term()), plain.getBoost(), plain.docFreq()));
      }
      assertThat(COLUMNS.trie(segment, "word").near(word, edits, prefix, swaps))
          .as("%s~%d after %d, swaps %s", word, edits, prefix, swaps)
          .isEqualTo(expected);
    }
  }

  @Test
  void termsThatShareNothingGetNoTrieAndTakeNoRoom() throws IOException {
    MemoryBudget budget = new MemoryBudget(1 << 26);
    ColumnCache columns = new ColumnCache(new ReaderCache(budget));
    for (int use = 0; use < 3; use++) {
      assertThat(columns.trie(reader.leaves().getFirst().reader(), "hash")).isNull();
    }
    assertThat(budget.used()).isLessThan(10_000);
  }

  @Test
  void suggestsWhatLuceneSuggests() throws IOException {
    for (int round = 0; round < 300; round++) {
      DirectSpellChecker plain = new DirectSpellChecker();
      plain.setMaxEdits(1 + random.nextInt(2));
      plain.setMinPrefix(random.nextInt(3));
      plain.setMaxInspections(1 + random.nextInt(4));
      plain.setThresholdFrequency(random.nextInt(3));
      plain.setAccuracy(random.nextFloat(0.7f));
      if (random.nextInt(3) == 0) {
        plain.setDistance(new JaroWinklerDistance());
      }
      Term word = new Term("word", shortWord());
      SuggestMode mode = SuggestMode.values()[random.nextInt(3)];
      assertThat(suggestions(new TrieSpellChecker(plain, COLUMNS), word, mode))
          .as(word.text())
          .isEqualTo(suggestions(plain, word, mode));
    }
  }

  private static List<String> suggestions(DirectSpellChecker checker, Term word, SuggestMode mode)
      throws IOException {
    return Arrays.stream(checker.suggestSimilar(word, 3, reader, mode))
        .map(found -> found.string + " " + found.score + " " + found.freq)
        .toList();
  }
}
