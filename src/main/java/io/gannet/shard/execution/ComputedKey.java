package io.gannet.shard.execution;

import java.io.IOException;
import org.apache.lucene.index.LeafReaderContext;
import org.apache.lucene.util.NumericUtils;

/** The key of a {@link ComputedSort}. A document without a number counts as infinitely large. */
record ComputedKey(SortSpec spec, ComputedSort.Values values, NestedSort.Source holders)
    implements NumericKey {
  @Override
  public SortColumn.Kind kind() {
    return SortColumn.Kind.DOUBLE;
  }

  @Override
  public Reader open(LeafReaderContext leaf) throws IOException {
    ComputedSort.Segment segment = values.open(leaf);
    long missingKey = spec.flip(NumericUtils.doubleToSortableLong(Double.POSITIVE_INFINITY));
    Reader reader =
        new ManyValues(
            spec,
            kind(),
            holders.open(leaf),
            missingKey,
            (doc, all) ->
                segment.read(
                    doc,
                    all.score(),
                    number -> all.add(NumericUtils.doubleToSortableLong(number))));
    if (spec.descending() || spec.nested() != null) {
      return reader;
    }
    return new Reader() {
      @Override
      public long key(int doc, float score) throws IOException {
        return segment.isAboveLimit(doc) ? missingKey : reader.key(doc, score);
      }

      // A loop of its own, so that the quick look is inlined whatever other sorts have run.
      @Override
      public void keys(int[] docs, float[] scores, int count, long[] keys) throws IOException {
        for (int i = 0; i < count; i++) {
          keys[i] = key(docs[i], scores[i]);
        }
      }

      @Override
      public void ignoreBeyond(long key) {
        if (key < missingKey) {
          segment.limit(NumericUtils.sortableLongToDouble(key));
        }
      }
    };
  }
}
