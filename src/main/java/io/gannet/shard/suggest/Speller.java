package io.gannet.shard.suggest;

import io.gannet.common.Options;
import io.gannet.mapping.FieldType;
import io.gannet.query.column.TermTrie;
import io.gannet.shard.execution.ShardSearcher;
import io.gannet.shard.suggest.Suggestions.Option;
import java.io.IOException;
import java.util.Arrays;
import java.util.List;
import org.apache.lucene.index.Term;
import org.apache.lucene.search.spell.DirectSpellChecker;
import org.apache.lucene.search.spell.JaroWinklerDistance;
import org.apache.lucene.search.spell.LevenshteinDistance;
import org.apache.lucene.search.spell.LuceneLevenshteinDistance;
import org.apache.lucene.search.spell.NGramDistance;
import org.apache.lucene.search.spell.SuggestMode;
import org.apache.lucene.search.spell.SuggestWordFrequencyComparator;
import org.apache.lucene.search.spell.SuggestWordQueue;

/** Finds the terms of a field that are a few edits from a word. */
record Speller(String field, DirectSpellChecker checker, SuggestMode mode, boolean byFrequency) {
  private enum Mode {
    MISSING,
    POPULAR,
    ALWAYS
  }

  private enum Sort {
    SCORE,
    FREQUENCY
  }

  private enum Distance {
    INTERNAL,
    DAMERAU_LEVENSHTEIN,
    LEVENSHTEIN,
    JARO_WINKLER,
    NGRAM
  }

  static Speller parse(Options options) {
    DirectSpellChecker checker = new DirectSpellChecker();
    boolean byFrequency = options.choice("sort", Sort.SCORE) == Sort.FREQUENCY;
    try {
      checker.setMaxEdits(options.integer("max_edits", 2));
      checker.setMinPrefix(Math.max(0, options.integer("prefix_length", 1)));
      checker.setMinQueryLength(options.integer("min_word_length", 4));
      checker.setMaxInspections(Suggester.positive(options, "max_inspections", 5));
      checker.setThresholdFrequency(options.floatValue("min_doc_freq", 0));
      checker.setMaxQueryFrequency(options.floatValue("max_term_freq", 0.01f));
      checker.setAccuracy(options.floatValue("accuracy", 0.5f));
    } catch (IllegalArgumentException | UnsupportedOperationException e) {
      throw options.error(String.valueOf(e.getMessage()));
    }
    checker.setLowerCaseTerms(false);
    checker.setComparator(
        byFrequency ? new SuggestWordFrequencyComparator() : SuggestWordQueue.DEFAULT_COMPARATOR);
    checker.setDistance(
        switch (options.choice("string_distance", Distance.INTERNAL)) {
          case INTERNAL -> DirectSpellChecker.INTERNAL_LEVENSHTEIN;
          case DAMERAU_LEVENSHTEIN -> new LuceneLevenshteinDistance();
          case LEVENSHTEIN -> new LevenshteinDistance();
          case JARO_WINKLER -> new JaroWinklerDistance();
          case NGRAM -> new NGramDistance();
        });
    SuggestMode mode =
        switch (options.choice("suggest_mode", Mode.MISSING)) {
          case MISSING -> SuggestMode.SUGGEST_WHEN_NOT_IN_INDEX;
          case POPULAR -> SuggestMode.SUGGEST_MORE_POPULAR;
          case ALWAYS -> SuggestMode.SUGGEST_ALWAYS;
        };
    return new Speller(options.requiredString("field"), checker, mode, byFrequency);
  }

  List<Option> similar(ShardSearcher shard, String word, int size) throws IOException {
    shard.task().check();
    FieldType type = Suggester.field(shard, field);
    DirectSpellChecker own =
        TermTrie.suits(type, word)
            ? new TrieSpellChecker(checker, shard.context().columns())
            : checker;
    Term term = new Term(type.name(), word);
    return Arrays.stream(own.suggestSimilar(term, size, shard.getIndexReader(), mode))
        .map(found -> new Option(found.string, found.score, found.freq, null))
        .toList();
  }
}
