package io.gannet.api.mapping;

import io.gannet.analysis.Chain;
import io.gannet.common.GannetException;
import io.gannet.common.JsonOut;
import io.gannet.task.Task;
import java.io.IOException;
import java.io.StringReader;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import org.apache.lucene.analysis.Analyzer;
import org.apache.lucene.analysis.TokenStream;
import org.apache.lucene.analysis.tokenattributes.CharTermAttribute;
import org.apache.lucene.analysis.tokenattributes.OffsetAttribute;
import org.apache.lucene.analysis.tokenattributes.PositionIncrementAttribute;
import org.apache.lucene.analysis.tokenattributes.PositionLengthAttribute;
import org.apache.lucene.analysis.tokenattributes.TypeAttribute;
import org.jspecify.annotations.Nullable;

/**
 * Writes the tokens of some texts, as if they were the values of one field.
 *
 * @param attributes the extra attributes that an explanation shows; empty for all
 */
record TokenReport(List<String> texts, int maxTokens, List<String> attributes, Task task) {
  private static final Set<String> ALWAYS_SHOWN =
      Set.of("term", "startOffset", "endOffset", "type", "positionIncrement");

  void write(JsonOut out, String name, Analyzer analyzer, boolean explain) {
    out.object();
    try {
      if (!explain) {
        tokens(out, analyzer, false);
      } else if (analyzer instanceof Chain chain) {
        stages(out.object("detail").field("custom_analyzer", true), chain).end();
      } else {
        out.object("detail").field("custom_analyzer", false).object("analyzer").field("name", name);
        tokens(out, analyzer, true).end().end();
      }
    } catch (IOException
        | IllegalArgumentException
        | IllegalStateException
        | IndexOutOfBoundsException
        | StackOverflowError e) {
      throw GannetException.illegalArgument("failed to analyze the text: " + e);
    }
    out.end();
  }

  private JsonOut stages(JsonOut out, Chain chain) throws IOException {
    out.array("charfilters");
    for (int i = 0; i < chain.charFilters().size(); i++) {
      out.object().field("name", chain.charFilters().get(i).name()).array("filtered_text");
      for (String text : texts) {
        out.value(chain.filtered(new StringReader(text), i + 1).readAllAsString());
      }
      out.end().end();
    }
    stage(out.end().name("tokenizer"), chain.tokenizerName(), chain, 0);
    out.array("tokenfilters");
    for (int i = 0; i < chain.filters().size(); i++) {
      stage(out, chain.filters().get(i).name(), chain, i + 1);
    }
    return out.end();
  }

  private void stage(JsonOut out, String name, Chain chain, int filters) throws IOException {
    try (Chain partial = chain.withFilters(chain.filters().subList(0, filters))) {
      tokens(out.object().field("name", name), partial, true).end();
    }
  }

  private JsonOut tokens(JsonOut out, Analyzer analyzer, boolean explain) throws IOException {
    out.array("tokens");
    int count = 0;
    long position = -1;
    long base = 0;
    for (String text : texts) {
      try (TokenStream stream = analyzer.tokenStream("", text)) {
        CharTermAttribute term = stream.addAttribute(CharTermAttribute.class);
        OffsetAttribute offsets = stream.addAttribute(OffsetAttribute.class);
        TypeAttribute type = stream.addAttribute(TypeAttribute.class);
        PositionIncrementAttribute step = stream.addAttribute(PositionIncrementAttribute.class);
        PositionLengthAttribute length = stream.addAttribute(PositionLengthAttribute.class);
        stream.reset();
        while (stream.incrementToken()) {
          checkCount(++count);
          position += step.getPositionIncrement();
          out.object()
              .field("token", term.toString())
              .field("start_offset", base + offsets.startOffset())
              .field("end_offset", base + offsets.endOffset())
              .field("type", type.type())
              .field("position", position);
          if (explain) {
            extras(out, stream);
          } else if (length.getPositionLength() > 1) {
            out.field("positionLength", length.getPositionLength());
          }
          out.end();
        }
        stream.end();
        position += step.getPositionIncrement() + analyzer.getPositionIncrementGap("");
        base += offsets.endOffset() + 1;
      }
    }
    return out.end();
  }

  private void extras(JsonOut out, TokenStream stream) {
    Map<String, @Nullable Object> extras = new TreeMap<>();
    stream.reflectWith(
        (_, key, value) -> {
          if (!ALWAYS_SHOWN.contains(key)
              && (attributes.isEmpty() || attributes.stream().anyMatch(key::equalsIgnoreCase))) {
            extras.put(
                key,
                value == null || value instanceof Number || value instanceof Boolean
                    ? value
                    : value.toString());
          }
        });
    extras.forEach((key, value) -> out.name(key).any(value));
  }

  private void checkCount(int count) {
    task.check();
    if (count > maxTokens) {
      throw new GannetException(
          400,
          "illegal_state_exception",
          "The number of tokens produced by calling _analyze has exceeded the allowed maximum of ["
              + maxTokens
              + "]. This limit can be set by changing the [index.analyze.max_token_count] index"
              + " level setting.");
    }
  }
}
