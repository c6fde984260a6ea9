package io.gannet.aggregation.core;

import com.fasterxml.jackson.databind.JsonNode;
import io.gannet.common.GannetException;
import io.gannet.common.Json;
import io.gannet.script.DocumentScript;
import io.gannet.script.Script;
import io.gannet.script.ScriptValues;
import java.io.IOException;
import java.util.Arrays;
import java.util.Collection;
import org.apache.lucene.index.LeafReaderContext;
import org.apache.lucene.util.BytesRef;
import org.apache.lucene.util.BytesRefHash;
import org.apache.lucene.util.NumericUtils;
import org.jspecify.annotations.Nullable;

/**
 * The values that a script gives for each document or, with a field, for each of the field's
 * values. Terms are numbered as they turn up, so their numbers are in no order.
 */
final class ScriptedValues implements ValueSource {

  private final AggregationContext context;
  private final Script script;
  private final boolean usesScore;
  private final @Nullable ValueSource field;
  private final Style style;
  private final @Nullable Object missing;
  private final Values values;
  private final BytesRefHash terms = new BytesRefHash();
  private @Nullable DocumentScript runner;
  private HitLoader.@Nullable Hits sources;
  private int segmentOrd = -1;
  private long[] results = {};
  private int count;

  ScriptedValues(
      AggregationContext context,
      Script script,
      @Nullable ValueSource field,
      Style style,
      @Nullable Object missing) {
    this.context = context;
    this.script = script;
    this.field = field;
    this.style = style;
    this.missing = missing == null ? null : style.parse(missing, context.queries().nowMillis());
    usesScore = script.usesScore();
    values = new Values(context);
  }

  @Override
  public Values read(Block block) throws IOException {
    LeafReaderContext segment = block.page().segment();
    if (runner == null || segment.ord != segmentOrd) {
      runner =
          script.on(
              context.queries().mapping(),
              type -> context.columns().cursor(segment.reader(), type),
              context::checkpoint);
      segmentOrd = segment.ord;
    }
    if (field == null && style.kind() == Style.Kind.DOUBLE && runner.givesNumbers()) {
      return readNumbers(runner, block);
    }
    Values inputs = field == null ? null : field.read(block);
    int[] buckets = block.buckets();
    boolean repeats = false;
    values.clear();
    for (int row = 0, input = 0; row < block.size(); row++) {

      int inPage = block.doc(row);
      int doc = block.page().firstDoc() + inPage;
      double score = usesScore ? context.scores()[inPage] : 0;
      if (runner.usesSource()) {
        runner.setSource(source(segment.docBase + doc));
      }
      count = 0;
      if (field == null || inputs == null) {
        addAll(runner.run(doc, score, null));
      } else {
        for (; inputs.belongsTo(input, inPage, buckets[row]); input++) {
          addAll(runner.run(doc, score, argument(field, inputs.longs()[input])));
        }
      }
      if (count == 0) {
        add(missing);
      }
      if (count > 1) {
        Arrays.sort(results, 0, count);
      }
      for (int i = 0; i < count; i++) {
        values.append(inPage, buckets[row], results[i]);
      }
      repeats |= count > 1;
    }
    return values.seal(block, repeats);
  }

  private Values readNumbers(DocumentScript numbers, Block block) {
    long[] longs = values.oneForEachRow(block);
    int[] docs = block.docs();
    int firstDoc = block.page().firstDoc();
    for (int row = 0; row < block.size(); row++) {
      double score = usesScore ? context.scores()[docs[row]] : 0;
      longs[row] = encode(numbers.runAsDouble(firstDoc + docs[row], score));
    }
    return values;
  }

  private JsonNode source(int doc) throws IOException {
    if (sources == null) {
      sources = context.hits().prepare(Json.object());
    }
    return sources.source(doc);
  }

  private Object argument(ValueSource from, long value) throws IOException {
    if (from.style().kind() == Style.Kind.BYTES) {
      return from.style().formatted(from.key(value));
    }
    return style.kind() == Style.Kind.LONG ? from.key(value) : from.toDouble(value);
  }

  private void addAll(@Nullable Object result) {
    switch (result) {
      case Number number -> add(number);
      case Collection<?> items -> items.forEach(this::add);
      case Object[] items -> Arrays.asList(items).forEach(this::add);
      case null, default -> add(result);
    }
  }

  private void add(@Nullable Object result) {
    if (result != null) {
      results = context.grow(results, count + 1);
      results[count++] = encode(result);
    }
  }

  private long encode(Object result) {
    if (style.kind() == Style.Kind.BYTES) {
      BytesRef term =
          result instanceof BytesRef bytes ? bytes : style.format().parseBytes(text(result));
      return numberOf(term);
    }
    if (style.kind() == Style.Kind.LONG) {
      long whole = result instanceof Long exact ? exact : (long) ScriptValues.toDouble(result);
      return Math.clamp(whole, min(), max());
    }
    return encode(ScriptValues.toDouble(result));
  }

  private static long encode(double number) {
    if (Double.isNaN(number)) {
      throw GannetException.illegalArgument("an aggregation's script returned NaN");
    }
    return NumericUtils.doubleToSortableLong(number);
  }

  private static String text(Object result) {
    if (result instanceof String text) {
      return text;
    }
    JsonNode json = ScriptValues.toJson(result);
    return json.isValueNode() ? json.asText() : json.toString();
  }

  private int numberOf(BytesRef term) {
    try {
      int number = terms.add(term);
      if (number >= 0) {
        context.charge(term.length + 24L);
      }
      return number >= 0 ? number : -number - 1;
    } catch (BytesRefHash.MaxBytesLengthExceededException e) {
      throw GannetException.illegalArgument("a script returned too long a term: " + e.getMessage());
    }
  }

  @Override
  public Style style() {
    return style;
  }

  @Override
  public long min() {
    return switch (style.kind()) {
      case LONG -> Long.MIN_VALUE + 1;
      case DOUBLE -> NumericUtils.doubleToSortableLong(Double.NEGATIVE_INFINITY);
      default -> 0;
    };
  }

  @Override
  public long max() {
    return switch (style.kind()) {
      case LONG -> Long.MAX_VALUE - 1;
      case DOUBLE -> NumericUtils.doubleToSortableLong(Double.POSITIVE_INFINITY);
      default -> Integer.MAX_VALUE;
    };
  }

  @Override
  public Object key(long value) {
    return switch (style.kind()) {
      case LONG -> Long.valueOf(value);
      case DOUBLE -> Double.valueOf(toDouble(value));
      default -> BytesRef.deepCopyOf(terms.get((int) value, new BytesRef()));
    };
  }

  @Override
  public double toDouble(long value) {
    return isPlain() ? (double) value : NumericUtils.sortableLongToDouble(value);
  }

  @Override
  public boolean isPlain() {
    return style.kind() != Style.Kind.DOUBLE;
  }

  @Override
  public boolean isOrdered() {
    return style.kind() != Style.Kind.BYTES;
  }

  @Override
  public int compare(long left, long right) {
    return isOrdered()
        ? Long.compare(left, right)
        : terms.get((int) left, new BytesRef()).compareTo(terms.get((int) right, new BytesRef()));
  }

  @Override
  public boolean isComputed() {
    return true;
  }
}
