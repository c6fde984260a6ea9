package io.gannet.shard.execution;

import com.fasterxml.jackson.databind.JsonNode;
import io.gannet.common.GannetException;
import io.gannet.common.JsonOut;
import io.gannet.mapping.FieldType;
import io.gannet.mapping.ValueFormat;
import io.gannet.query.column.GlobalOrdinals;
import java.io.IOException;
import java.util.Collections;
import java.util.HashMap;
import java.util.Map;
import org.apache.lucene.index.DocValues;
import org.apache.lucene.index.LeafReader;
import org.apache.lucene.index.LeafReaderContext;
import org.apache.lucene.index.PostingsEnum;
import org.apache.lucene.index.SortedDocValues;
import org.apache.lucene.index.SortedSetDocValues;
import org.apache.lucene.index.Terms;
import org.apache.lucene.index.TermsEnum;
import org.apache.lucene.search.DocIdSetIterator;
import org.apache.lucene.util.BytesRef;
import org.apache.lucene.util.DocIdSetBuilder;
import org.apache.lucene.util.IOSupplier;
import org.jspecify.annotations.Nullable;

/**
 * Sorts by a keyword or ip field. A term of the segment has four times its ordinal plus three. The
 * keys in between are for terms that the segment lacks: the one that stands for a missing value,
 * and those below and above it.
 */
final class TermKey implements SortKey {
  private static final int PRESENT = 3;

  private final SortSpec spec;
  private final FieldType type;
  private final NestedSort.Source holders;
  private final ValueFormat format;
  private final @Nullable BytesRef missing;
  private final Map<LeafReaderContext, SortedSetDocValues> dictionaries = new HashMap<>();

  TermKey(SortSpec spec, FieldType type, NestedSort.Source holders) {
    if (spec.mode() != SortSpec.Mode.MIN && spec.mode() != SortSpec.Mode.MAX) {
      throw GannetException.illegalArgument(
          "we only support AVG, MEDIAN and SUM on number based fields");
    }
    if (spec.numericType() != null) {
      throw GannetException.illegalArgument(
          "[numeric_type] option cannot be set on a non-numeric field, got " + type.typeName());
    }
    this.spec = spec;
    this.type = type;
    this.holders = holders;
    format = type.valueFormat(spec.format(), null);
    missing = spec.hasMissingValue() ? format.parseBytes(spec.missing()) : null;
  }

  @Override
  public SortSpec spec() {
    return spec;
  }

  @Override
  public SortColumn.Kind kind() {
    return SortColumn.Kind.TERM;
  }

  @Override
  public Reader open(LeafReaderContext leaf) throws IOException {
    SortedSetDocValues all = type.ordinals(leaf.reader());
    long missingKey = keyOf(all, missing);
    SortedDocValues single = DocValues.unwrapSingleton(all);
    if (single != null && spec.nested() == null) {
      return (doc, _) ->
          single.advanceExact(doc) ? spec.flip(4L * single.ordValue() + PRESENT) : missingKey;
    }
    return new ManyValues(
        spec,
        kind(),
        holders.open(leaf),
        missingKey,
        (doc, values) -> {
          for (int i = all.advanceExact(doc) ? all.docValueCount() : 0; i > 0; i--) {
            values.add(4 * all.nextOrd() + PRESENT);
          }
        });
  }

  @Override
  public @Nullable DocIdSetIterator between(
      ShardSearcher shard, LeafReaderContext leaf, long from, long to) throws IOException {
    LeafReader segment = leaf.reader();
    SortedSetDocValues values = type.ordinals(segment);
    Terms terms = type.isPlainLuceneField() ? segment.terms(type.name()) : null;
    long missingKey = keyOf(values, missing);
    if (terms == null
        || terms.size() != values.getValueCount()
        || DocValues.unwrapSingleton(values) == null
        || (from <= missingKey && missingKey <= to && terms.getDocCount() < segment.maxDoc())) {
      return null;
    }
    long first = Math.max(0, Math.min(spec.flip(from), spec.flip(to)) / 4);
    long last = Math.min(terms.size() - 1, Math.max(spec.flip(from), spec.flip(to)) / 4);
    DocIdSetBuilder docs = new DocIdSetBuilder(segment.maxDoc(), terms);
    TermsEnum cursor = terms.iterator();
    PostingsEnum postings = null;
    for (long ordinal = first; ordinal <= last; ordinal++) {
      if (ordinal == first) {
        cursor.seekCeil(values.lookupOrd(first));
      } else {
        cursor.next();
      }
      postings = cursor.postings(postings, PostingsEnum.NONE);
      docs.add(postings);
    }
    return docs.build().iterator();
  }

  /** Keys from the shard's own numbering of terms, which hold across its segments. */
  Reader openShardWide(ShardSearcher shard, LeafReaderContext leaf) throws IOException {
    GlobalOrdinals global = shard.caches().columns().globalOrdinals(shard.getIndexReader(), type);
    int[] toGlobal = global.ofSegment(leaf.ord);
    long missingKey =
        missing == null
            ? keyOf(DocValues.emptySortedSet(), null)
            : spec.flip(shardWideValue(shard, global, missing));
    Reader local = open(leaf);
    return (doc, score) -> {
      long value = spec.flip(local.key(doc, score));
      if (!isPresent(value)) {
        return missingKey;
      }
      return spec.flip(toGlobal == null ? value : 4L * toGlobal[(int) (value / 4)] + PRESENT);
    };
  }

  private long shardWideValue(ShardSearcher shard, GlobalOrdinals global, BytesRef term)
      throws IOException {
    int low = 0;
    for (int high = global.count() - 1; low <= high; ) {
      int middle = (low + high) >>> 1;
      LeafReader segment = shard.getLeafContexts().get(global.segmentOf(middle)).reader();
      int order = type.ordinals(segment).lookupOrd(global.ordinalInSegment(middle)).compareTo(term);
      if (order == 0) {
        return 4L * middle + PRESENT;
      } else if (order < 0) {
        low = middle + 1;
      } else {
        high = middle - 1;
      }
    }
    return 4L * low;
  }

  private static boolean isPresent(long value) {
    return value >= 0 && value != Long.MAX_VALUE && value % 4 == PRESENT;
  }

  @Override
  public long keyOf(LeafReaderContext leaf, SortColumn column, int row) throws IOException {
    return keyOf(dictionary(leaf), column.terms().get(row));
  }

  /** For looking up terms only. Opening one costs as much as a look-up. */
  private SortedSetDocValues dictionary(LeafReaderContext leaf) throws IOException {
    SortedSetDocValues terms = dictionaries.get(leaf);
    if (terms == null) {
      terms = type.ordinals(leaf.reader());
      dictionaries.put(leaf, terms);
    }
    return terms;
  }

  private long keyOf(SortedSetDocValues terms, @Nullable BytesRef term) throws IOException {
    if (term == null) {
      return spec.missingFirst() ? Long.MIN_VALUE : Long.MAX_VALUE;
    }
    long ordinal = terms.lookupTerm(term);
    if (ordinal >= 0) {
      return spec.flip(4 * ordinal + PRESENT);
    }
    int side = missing == null ? 0 : Integer.signum(term.compareTo(missing));
    return spec.flip(4 * (-1 - ordinal) + 1 + side);
  }

  @Override
  public SortColumn values(LeafReaderContext leaf, long[] keys) throws IOException {
    return lazyValues(leaf, keys).detached();
  }

  @Override
  public SortColumn lazyValues(LeafReaderContext leaf, long[] keys) throws IOException {
    IOSupplier<SortedSetDocValues> terms = () -> dictionary(leaf);
    @Nullable Object[] cells = new @Nullable Object[keys.length];
    for (int i = 0; i < keys.length; i++) {
      long value = spec.flip(keys[i]);
      cells[i] = isPresent(value) ? new SortTerms.Ordinal(terms, value / 4) : missing;
    }
    return SortColumn.ofTerms(new SortTerms(cells));
  }

  @Override
  public Placed place(JsonNode value) {
    if (value.isContainerNode()) {
      throw GannetException.parsing("[search_after] takes single values, but got " + value);
    }
    BytesRef term = value.isNull() ? null : format.parseBytes(value.asText());
    return new Placed(SortColumn.ofTerms(Collections.singletonList(term)), 0);
  }

  @Override
  public void write(JsonOut out, SortColumn column, int row) {
    BytesRef term = column.terms().get(row);
    out.any(term == null ? null : format.format(term));
  }
}
