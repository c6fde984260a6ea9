package io.gannet.shard.suggest;

import com.fasterxml.jackson.databind.JsonNode;
import io.gannet.common.AutomatonLimit;
import io.gannet.common.GannetException;
import io.gannet.common.JsonOut;
import io.gannet.common.Options;
import io.gannet.mapping.CompletionType;
import io.gannet.shard.execution.ShardSearcher;
import io.gannet.shard.execution.TopHits;
import io.gannet.shard.fetch.FetchPhase;
import io.gannet.shard.fetch.FetchSpec;
import io.gannet.shard.suggest.Suggestions.Entry;
import io.gannet.shard.suggest.Suggestions.Option;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.apache.lucene.index.Term;
import org.apache.lucene.search.suggest.document.CompletionQuery;
import org.apache.lucene.search.suggest.document.FuzzyCompletionQuery;
import org.apache.lucene.search.suggest.document.PrefixCompletionQuery;
import org.apache.lucene.search.suggest.document.SuggestIndexSearcher;
import org.apache.lucene.search.suggest.document.TopSuggestDocs.SuggestScoreDoc;
import org.apache.lucene.search.suggest.document.TopSuggestDocsCollector;
import org.apache.lucene.util.BytesRef;
import org.apache.lucene.util.automaton.Operations;
import org.apache.lucene.util.automaton.TooComplexToDeterminizeException;
import org.jspecify.annotations.Nullable;

/** Completes a prefix from a {@code completion} field, heaviest input first. */
record CompletionSuggester(
    String prefix,
    String field,
    int size,
    boolean skipDuplicates,
    @Nullable Fuzzy fuzzy,
    @Nullable JsonNode contexts)
    implements Suggester {
  /** Lucene's own limit on the suggestions of one search. */
  private static final int MOST_INPUTS = 5000;

  record Fuzzy(
      int edits, boolean transpositions, int prefixLength, int minLength, boolean unicode) {
    static @Nullable Fuzzy parse(@Nullable JsonNode json, String prefix) {
      if (json == null || (json.isBoolean() && !json.booleanValue())) {
        return null;
      }
      Options options = Options.of(json.isBoolean() ? null : json, "fuzzy");
      int length = prefix.codePointCount(0, prefix.length());
      boolean automatic = "auto".equalsIgnoreCase(options.string("fuzziness"));
      Fuzzy fuzzy =
          new Fuzzy(
              automatic ? Math.min(2, length / 3) : options.integer("fuzziness", 1),
              options.bool("transpositions", true),
              options.integer("prefix_length", 1),
              options.integer("min_length", 3),
              options.bool("unicode_aware", false));
      options.finish();
      if (fuzzy.edits < 0 || fuzzy.edits > 2 || fuzzy.prefixLength < 0 || fuzzy.minLength < 0) {
        throw options.error("[fuzziness] must be 0, 1, 2 or AUTO, and no length may be negative");
      }
      return fuzzy;
    }
  }

  static Suggester parse(Options named, @Nullable String sharedText) {
    Options options = named.object("completion");
    String prefix =
        named.has("prefix") ? named.requiredString("prefix") : Suggest.text(named, sharedText);
    // Every shard returns as many options as can be shown, so more would change nothing.
    options.integer("shard_size", 0);
    Suggester suggester =
        new CompletionSuggester(
            prefix,
            options.requiredString("field"),
            Suggester.positive(options, "size", 5),
            options.bool("skip_duplicates", false),
            Fuzzy.parse(options.node("fuzzy"), prefix),
            options.node("contexts"));
    options.finish();
    return suggester;
  }

  @Override
  public List<Entry> suggest(ShardSearcher shard, FetchSpec fetch) throws IOException {
    if (!(Suggester.field(shard, field) instanceof CompletionType type)) {
      throw GannetException.illegalArgument(
          "Field [" + field + "] is not a completion suggest field");
    }
    if (fuzzy != null) {
      shard.task().cover(AutomatonLimit.fuzzyBytes(prefix), "a long fuzzy prefix");
    }
    List<SuggestScoreDoc> found = bestOfEachDocument(shard, type.inContexts(query(type), contexts));
    int[] docs = new int[found.size()];
    float[] scores = new float[found.size()];
    for (int i = 0; i < docs.length; i++) {
      docs[i] = found.get(i).doc;
      scores[i] = found.get(i).score;
    }
    List<Option> options = new ArrayList<>();
    for (BytesRef hit : FetchPhase.unsorted(shard, fetch, TopHits.of(docs, scores))) {
      SuggestScoreDoc input = found.get(options.size());
      JsonOut out = new JsonOut(hit.length).object().raw(hit.bytes, hit.offset + 1, hit.length - 2);
      if (input.context != null && !input.context.isEmpty()) {
        out.name("contexts").any(type.describeContext(input.context));
      }
      BytesRef members = out.finish();
      members.offset++;
      members.length--;
      options.add(new Option(input.key.toString(), input.score, 0, members));
    }
    return List.of(new Entry(prefix, 0, prefix.length(), options));
  }

  private CompletionQuery query(CompletionType type) {
    AutomatonLimit.checkLength(prefix.length());
    Term term = new Term(type.suggestField(), prefix);
    return fuzzy == null
        ? new PrefixCompletionQuery(type.suggestAnalyzer(), term)
        : new FuzzyCompletionQuery(
            type.suggestAnalyzer(),
            term,
            null,
            fuzzy.edits,
            fuzzy.transpositions,
            fuzzy.prefixLength,
            fuzzy.minLength,
            fuzzy.unicode,
            Operations.DEFAULT_DETERMINIZE_WORK_LIMIT);
  }

  /** A document may match with several inputs, so this asks for more until it has enough. */
  private List<SuggestScoreDoc> bestOfEachDocument(ShardSearcher shard, CompletionQuery query)
      throws IOException {
    for (int inputs = size; ; inputs *= 4) {
      shard.task().check();
      TopSuggestDocsCollector collector = new TopSuggestDocsCollector(inputs, skipDuplicates);
      try {
        new SuggestIndexSearcher(shard.getIndexReader()).suggest(query, collector);
      } catch (TooComplexToDeterminizeException e) {
        throw GannetException.illegalArgument("the prefix is too long for a fuzzy completion");
      }
      SuggestScoreDoc[] all = collector.get().scoreLookupDocs();
      Set<Integer> seen = new HashSet<>();
      List<SuggestScoreDoc> best =
          Arrays.stream(all).filter(input -> seen.add(input.doc)).limit(size).toList();
      if (best.size() == size || all.length < inputs || inputs >= MOST_INPUTS) {
        return best;
      }
    }
  }

  @Override
  public List<Option> choose(List<Option> found) {
    return skipDuplicates
        ? Suggester.distinct(found, BEST_FIRST, size)
        : found.stream().sorted(BEST_FIRST).limit(size).toList();
  }

  @Override
  public void write(JsonOut out, Option option) {}
}
