package io.gannet.shard.execution;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Hits of one shard, best first, as parallel arrays.
 *
 * @param scores NaN where no score was computed
 * @param columns one for each sort of the request; none when hits are ranked by score alone
 * @param groups under {@code collapse} the value that each hit stands for, otherwise empty
 */
@SuppressWarnings("ArrayRecordComponent")
public record TopHits(
    int[] docs, float[] scores, List<SortColumn> columns, List<@Nullable Object> groups) {
  public static final TopHits EMPTY = new TopHits(new int[0], new float[0], List.of(), List.of());

  /** Hits without sort values. */
  public static TopHits of(int[] docs, float[] scores) {
    return new TopHits(docs, scores, List.of(), List.of());
  }

  public int size() {
    return docs.length;
  }

  public Position position(int rank) {
    return new Position(docs[rank], scores[rank]);
  }

  TopHits detached() {
    return columns.isEmpty()
        ? this
        : new TopHits(docs, scores, columns.stream().map(SortColumn::detached).toList(), groups);
  }

  /** The hits at these ranks, in the order given. */
  public TopHits select(int[] ranks) {
    int[] chosenDocs = new int[ranks.length];
    float[] chosenScores = new float[ranks.length];
    List<@Nullable Object> chosenGroups = new ArrayList<>();
    for (int i = 0; i < ranks.length; i++) {
      chosenDocs[i] = docs[ranks[i]];
      chosenScores[i] = scores[ranks[i]];
      if (!groups.isEmpty()) {
        chosenGroups.add(groups.get(ranks[i]));
      }
    }
    List<SortColumn> chosenColumns = new ArrayList<>(columns.size());
    for (SortColumn column : columns) {
      chosenColumns.add(column.select(ranks));
    }
    return new TopHits(chosenDocs, chosenScores, chosenColumns, chosenGroups);
  }

  /** The hits from rank {@code from} to just before {@code to}, or as many as there are. */
  public TopHits slice(int from, int to) {
    if (from == 0 && to >= size()) {
      return this;
    }
    int[] ranks = new int[Math.max(0, Math.min(to, size()) - from)];
    Arrays.setAll(ranks, i -> from + i);
    return select(ranks);
  }

  /** The ranks in order of document number, which is the order in which an index is read. */
  public int[] ranksByDoc() {
    long[] pairs = new long[docs.length];
    for (int rank = 0; rank < docs.length; rank++) {
      pairs[rank] = (long) docs[rank] << 32 | rank;
    }
    Arrays.sort(pairs);
    int[] ranks = new int[docs.length];
    for (int i = 0; i < ranks.length; i++) {
      ranks[i] = (int) pairs[i];
    }
    return ranks;
  }

  /** Negative if this list's hit comes first; zero for a tie, which the caller breaks. */
  int compare(int rank, TopHits other, int otherRank, List<SortSpec> sort) {
    if (sort.isEmpty()) {
      return Float.compare(other.scores[otherRank], scores[rank]);
    }
    for (int i = 0; i < sort.size(); i++) {
      int order = columns.get(i).compare(rank, other.columns.get(i), otherRank, sort.get(i));
      if (order != 0) {
        return order;
      }
    }
    return 0;
  }

  /** The best {@code limit} of two lists from the same shard that share no document. */
  TopHits union(TopHits other, List<SortSpec> sort, int limit) {
    if (size() == 0 || other.size() == 0) {
      return (size() == 0 ? other : this).slice(0, limit);
    }
    int[] ranks = new int[Math.min(limit, size() + other.size())];
    int mine = 0;
    int theirs = 0;
    for (int i = 0; i < ranks.length; i++) {
      int order =
          mine == size() ? 1 : theirs == other.size() ? -1 : compare(mine, other, theirs, sort);
      boolean takeMine = order == 0 ? docs[mine] < other.docs[theirs] : order < 0;
      ranks[i] = takeMine ? mine++ : size() + theirs++;
    }
    return concat(other).select(ranks);
  }

  TopHits concat(TopHits other) {
    if (size() == 0 || other.size() == 0) {
      return size() == 0 ? other : this;
    }
    int[] allDocs = Arrays.copyOf(docs, size() + other.size());
    float[] allScores = Arrays.copyOf(scores, allDocs.length);
    System.arraycopy(other.docs, 0, allDocs, size(), other.size());
    System.arraycopy(other.scores, 0, allScores, size(), other.size());
    List<SortColumn> allColumns = new ArrayList<>(columns.size());
    for (int i = 0; i < columns.size(); i++) {
      allColumns.add(columns.get(i).concat(other.columns.get(i)));
    }
    List<@Nullable Object> allGroups = new ArrayList<>(groups);
    allGroups.addAll(other.groups);
    return new TopHits(allDocs, allScores, allColumns, allGroups);
  }
}
