package io.gannet.shard.fetch;

import com.fasterxml.jackson.databind.JsonNode;
import io.gannet.common.GannetException;
import io.gannet.common.Json;
import io.gannet.mapping.FieldType;
import io.gannet.shard.execution.ShardSearcher;
import io.gannet.shard.fetch.MatchFinder.Match;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.IntStream;
import org.apache.lucene.analysis.Analyzer;
import org.apache.lucene.search.Query;
import org.apache.lucene.search.highlight.SimpleHTMLEncoder;
import org.apache.lucene.search.uhighlight.Passage;
import org.apache.lucene.search.uhighlight.PassageScorer;
import org.apache.lucene.util.BytesRef;
import org.jspecify.annotations.Nullable;

/** Highlights one field of a shard's hits. */
final class FieldPassages {
  private final FieldType type;
  private final HighlightOptions options;
  private final SourceValues values;
  private final List<MatchFinder> finders = new ArrayList<>();
  private final boolean wholeValues;
  private final int longest;
  private @Nullable PassageCutter cutter;

  private record Fragment(String text, int start, int end, List<Match> matches, int base) {}

  FieldPassages(ShardSearcher shard, FieldType type, HighlightOptions options) throws IOException {
    this.type = type;
    this.options = options;
    values = new SourceValues(shard.mapping(), type, null);
    wholeValues = options.fragments() == 0 || type.searchAnalyzer() == null;
    // Elasticsearch reads the offsets of a field that has them, and so sets it no limit.
    JsonNode mapped =
        Objects.requireNonNullElse(shard.mapping().definitionOf(type.name(), false), Json.object());
    boolean hasOffsets =
        (mapped.path("index_options").asText() + mapped.path("term_vector").asText())
            .contains("offsets");
    longest =
        hasOffsets && !options.plain()
            ? Integer.MAX_VALUE
            : shard.context().limits().maxAnalyzedOffset();
    Query query =
        options.query() == null
            ? shard.queryToHighlight()
            : options.query().toLucene(shard.context());
    Set<String> names = new LinkedHashSet<>(List.of(type.name()));
    names.addAll(options.matchedFields());
    for (String name : names) {
      FieldType field = shard.mapping().field(name);
      Analyzer analyzer = field == null ? null : field.indexAnalyzer();
      if (field != null && analyzer != null) {
        finders.add(new MatchFinder(field.name(), analyzer, query, options.requireFieldMatch()));
      }
    }
    finders.removeIf(MatchFinder::findsNothing);
  }

  List<String> of(Hit hit) {
    if (finders.isEmpty() && options.noMatchSize() <= 0) {
      return List.of();
    }
    List<@Nullable Object> texts = values.of(hit);
    List<Fragment> fragments = new ArrayList<>();
    int length = 0;
    for (Object value : texts) {
      String text = String.valueOf(value);
      cut(text, find(text), length, fragments);
      length += text.length() + 1;
    }
    if (fragments.isEmpty() && !texts.isEmpty() && options.noMatchSize() > 0) {
      String opening = cutter(String.valueOf(texts.getFirst())).opening(options.noMatchSize());
      return opening.isBlank() ? List.of() : List.of(encode(opening).strip());
    }
    return choose(fragments, length).stream().map(this::format).toList();
  }

  private List<Match> find(String text) {
    int limit = options.maxAnalyzedOffset();
    if (Math.min(limit < 0 ? Integer.MAX_VALUE : limit, text.length()) > longest) {
      throw GannetException.illegalArgument(
          ("The length [%s] of field [%s] exceeds the [index.highlight.max_analyzed_offset] limit"
                  + " [%s]. Set [max_analyzed_offset] in the request to highlight no more than that"
                  + " of it.")
              .formatted(text.length(), type.name(), longest));
    }
    String analyzed = limit > 0 && limit < text.length() ? cutter(text).opening(limit) : text;
    List<Match> matches = new ArrayList<>();
    for (MatchFinder finder : finders) {
      finder.find(analyzed, matches);
    }
    matches.sort(Comparator.comparingInt(Match::start));
    return matches;
  }

  private PassageCutter cutter(String text) {
    if (cutter == null) {
      cutter = new PassageCutter(options);
    }
    cutter.reset(text);
    return cutter;
  }

  private void cut(String text, List<Match> matches, int base, List<Fragment> fragments) {
    if (matches.isEmpty()) {
      return;
    }
    if (wholeValues) {
      fragments.add(new Fragment(text, 0, text.length(), matches, base));
      return;
    }
    PassageCutter passage = cutter(text);
    for (int from = 0, to = 0; from < matches.size(); from = to) {
      passage.moveTo(matches.get(from).start());
      for (; to < matches.size() && matches.get(to).start() < passage.end; to++) {
        passage.end = Math.max(passage.end, matches.get(to).end());
      }
      fragments.add(
          new Fragment(text, passage.start, passage.end, matches.subList(from, to), base));
    }
  }

  /** The best fragments, in the order of the text unless the request wants the best first. */
  private List<Fragment> choose(List<Fragment> fragments, int length) {
    int most = options.fragments() == 0 ? Integer.MAX_VALUE : options.fragments();
    if (fragments.size() <= (options.bestFirst() ? 1 : most)) {
      return fragments;
    }
    Map<BytesRef, Integer> counts = new HashMap<>();
    fragments.forEach(f -> f.matches.forEach(match -> counts.merge(match.term(), 1, Integer::sum)));
    float[] scores = new float[fragments.size()];
    PassageScorer scorer = new PassageScorer();
    for (int i = 0; i < scores.length; i++) {
      Fragment fragment = fragments.get(i);
      Passage passage = new Passage();
      passage.setStartOffset(fragment.base + fragment.start);
      passage.setEndOffset(fragment.base + fragment.end);
      for (Match match : fragment.matches) {
        int start = fragment.base + match.start();
        passage.addMatch(start, start + 1, match.term(), counts.getOrDefault(match.term(), 1));
      }
      scores[i] = scorer.score(passage, length);
    }
    var best =
        IntStream.range(0, scores.length)
            .boxed()
            .sorted((a, b) -> Float.compare(scores[b], scores[a]))
            .limit(most);
    return (options.bestFirst() ? best : best.sorted()).map(fragments::get).toList();
  }

  private String format(Fragment fragment) {
    StringBuilder out = new StringBuilder();
    int written = fragment.start;
    for (int i = 0; i < fragment.matches.size(); ) {
      int start = fragment.matches.get(i).start();
      int end = fragment.matches.get(i++).end();
      // Overlapping tokens, such as n-grams and synonyms, share one pair of tags.
      for (; i < fragment.matches.size() && fragment.matches.get(i).start() < end; i++) {
        end = Math.max(end, fragment.matches.get(i).end());
      }
      out.append(encode(fragment.text.substring(written, start))).append(options.preTag());
      out.append(encode(fragment.text.substring(start, end))).append(options.postTag());
      written = end;
    }
    return out.append(encode(fragment.text.substring(written, fragment.end))).toString().strip();
  }

  private String encode(String text) {
    return options.html() ? SimpleHTMLEncoder.htmlEncode(text) : text;
  }
}
