package io.gannet.aggregation.bucket;

import com.fasterxml.jackson.databind.JsonNode;
import io.gannet.aggregation.core.AggregationContext;
import io.gannet.aggregation.core.Definition;
import io.gannet.aggregation.core.Keys;
import io.gannet.aggregation.core.Style;
import io.gannet.aggregation.core.ValueSource;
import io.gannet.aggregation.core.ValueSource.Test;
import io.gannet.common.AutomatonLimit;
import io.gannet.common.GannetException;
import io.gannet.common.Options;
import io.gannet.query.Scalars;
import java.io.IOException;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import org.apache.lucene.internal.hppc.BitMixer;
import org.apache.lucene.util.BytesRef;
import org.apache.lucene.util.NumericUtils;
import org.apache.lucene.util.StringHelper;
import org.apache.lucene.util.automaton.ByteRunAutomaton;
import org.apache.lucene.util.automaton.Operations;
import org.apache.lucene.util.automaton.RegExp;
import org.jspecify.annotations.Nullable;

/** The {@code include} and {@code exclude} of an aggregation over terms. */
record TermFilter(String name, @Nullable Rule include, @Nullable Rule exclude) {
  private static final int MAX_PATTERN_LENGTH = 1000;

  /** Elasticsearch's, so that a term falls in the same partition. */
  private static final int PARTITION_SEED = 31;

  sealed interface Rule {}

  record Pattern(ByteRunAutomaton automaton) implements Rule {}

  record Listed(List<Object> values) implements Rule {}

  record Partition(int partition, int partitions) implements Rule {}

  static TermFilter parse(Definition definition) {
    Rule exclude = rule(definition, "exclude");
    if (exclude instanceof Partition) {
      throw definition.options().error("[exclude] must be a pattern or a list of values");
    }
    return new TermFilter(definition.name(), rule(definition, "include"), exclude);
  }

  private static @Nullable Rule rule(Definition definition, String option) {
    JsonNode json = definition.options().node(option);
    if (json == null) {
      return null;
    }
    if (json.isArray()) {
      return new Listed(json.valueStream().map(item -> Scalars.of(item, option)).toList());
    }
    if (!json.isObject()) {
      return pattern(json.asText(), definition);
    }
    Options options = Options.of(json, option);
    var rule =
        new Partition(options.integer("partition", -1), options.integer("num_partitions", 0));
    options.finish();
    if (rule.partition < 0 || rule.partition >= rule.partitions) {
      throw definition.invalid("[partition] must be at least 0 and less than [num_partitions]");
    }
    return rule;
  }

  private static Pattern pattern(String text, Definition definition) {
    if (text.length() > MAX_PATTERN_LENGTH) {
      throw definition.invalid("A pattern may have at most " + MAX_PATTERN_LENGTH + " characters");
    }
    try {
      @SuppressWarnings("deprecation")
      var automaton =
          AutomatonLimit.checked(new RegExp(text, RegExp.ALL | RegExp.DEPRECATED_COMPLEMENT))
              .toAutomaton();
      return new Pattern(
          new ByteRunAutomaton(
              Operations.determinize(automaton, Operations.DEFAULT_DETERMINIZE_WORK_LIMIT)));
    } catch (IllegalArgumentException e) {
      throw definition.invalid("Invalid pattern [" + text + "]: " + e.getMessage());
    }
  }

  /** Null when every value passes. */
  @Nullable Test bind(ValueSource source, AggregationContext context) throws IOException {
    if (include == null && exclude == null) {
      return null;
    }
    Test included = include == null ? _ -> true : bind(include, source, context);
    Test excluded = exclude == null ? _ -> false : bind(exclude, source, context);
    return value -> included.passes(value) && !excluded.passes(value);
  }

  private Test bind(Rule rule, ValueSource source, AggregationContext context) throws IOException {
    return switch (rule) {
      case Listed(var values) when !source.isOrdered() -> {
        Set<Object> keys =
            values.stream().map(item -> source.style().parse(item, 0)).collect(Collectors.toSet());
        yield value -> keys.contains(source.key(value));
      }
      case Listed(var values) -> {
        long[] present = present(values, source, context.queries().nowMillis());
        yield value -> Arrays.binarySearch(present, value) >= 0;
      }
      case Partition(int partition, int partitions) ->
          value -> Math.floorMod(hash(source.key(value)), partitions) == partition;
      case Pattern(var automaton) -> {
        if (!source.style().isText() && source.style().kind() != Style.Kind.UNMAPPED) {
          throw GannetException.illegalArgument(
              "Aggregation ["
                  + name
                  + "] cannot support regular expression style include/exclude settings as they"
                  + " can only be applied to string fields. Use an array of values for"
                  + " include/exclude clauses");
        }
        BitSet tried = new BitSet();
        BitSet matched = new BitSet();
        yield value -> {
          if (!tried.get((int) value)) {
            BytesRef term = (BytesRef) source.key(value);
            tried.set((int) value);
            matched.set((int) value, automaton.run(term.bytes, term.offset, term.length));
          }
          return matched.get((int) value);
        };
      }
    };
  }

  private static long[] present(List<Object> listed, ValueSource source, long now)
      throws IOException {
    long[] present = new long[listed.size()];
    int count = 0;
    for (Object item : source.min() > source.max() ? List.of() : listed) {
      Object wanted = source.style().parse(item, now);
      Long value = source.first(each -> Keys.compare(source.key(each), wanted) >= 0);
      if (value != null && Keys.compare(source.key(value), wanted) == 0) {
        present[count++] = value;
      }
    }
    Arrays.sort(present, 0, count);
    return Arrays.copyOf(present, count);
  }

  private static long hash(Object key) {
    return switch (key) {
      case BytesRef term -> StringHelper.murmurhash3_x86_32(term, PARTITION_SEED);
      case Double number -> BitMixer.mix64(NumericUtils.doubleToSortableLong(number));
      default -> BitMixer.mix64(((Number) key).longValue());
    };
  }
}
