package io.gannet.shard.execution;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.AbstractList;
import java.util.Arrays;
import java.util.List;
import org.apache.lucene.index.SortedSetDocValues;
import org.apache.lucene.util.BytesRef;
import org.apache.lucene.util.IOSupplier;
import org.jspecify.annotations.Nullable;

/**
 * Sort values that are looked up in their segment only when read. A look-up decompresses a block of
 * terms, and most of a segment's best hits lose to those of others on an earlier key.
 */
final class SortTerms extends AbstractList<@Nullable BytesRef> {
  /** Each a term, null, or an {@link Ordinal}. */
  private final @Nullable Object[] cells;

  record Ordinal(IOSupplier<SortedSetDocValues> terms, long ordinal) {}

  SortTerms(@Nullable Object[] cells) {
    this.cells = cells;
  }

  private static @Nullable Object[] cellsOf(List<@Nullable BytesRef> terms) {
    return terms instanceof SortTerms lazy ? lazy.cells : terms.toArray();
  }

  static SortTerms select(List<@Nullable BytesRef> terms, int[] rows) {
    @Nullable Object[] all = cellsOf(terms);
    @Nullable Object[] chosen = new @Nullable Object[rows.length];
    for (int i = 0; i < rows.length; i++) {
      chosen[i] = all[rows[i]];
    }
    return new SortTerms(chosen);
  }

  static SortTerms concat(List<@Nullable BytesRef> first, List<@Nullable BytesRef> second) {
    @Nullable Object[] both = Arrays.copyOf(cellsOf(first), first.size() + second.size());
    System.arraycopy(cellsOf(second), 0, both, first.size(), second.size());
    return new SortTerms(both);
  }

  @Override
  public @Nullable BytesRef get(int row) {
    if (cells[row] instanceof Ordinal pending) {
      try {
        cells[row] = BytesRef.deepCopyOf(pending.terms.get().lookupOrd(pending.ordinal));
      } catch (IOException e) {
        throw new UncheckedIOException(e);
      }
    }
    return (BytesRef) cells[row];
  }

  @Override
  public int size() {
    return cells.length;
  }
}
