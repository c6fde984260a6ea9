package io.gannet.shard.execution;

import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.PriorityQueue;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Merges the hits of several shards. Ties go to the earlier list, then to the lower document. */
public final class HitMerger {
  private HitMerger() {}

  /** The merged hits: hit {@code i} is number {@code ranks[i]} of list {@code lists[i]}. */
  @SuppressWarnings("ArrayRecordComponent")
  public record Page(int[] lists, int[] ranks) {
    public int size() {
      return lists.length;
    }
  }

  /** Skips {@code from} hits and takes {@code size}. Under collapse, a group counts once. */
  public static Page merge(QuerySpec spec, List<TopHits> lists, int from, int size) {
    return merge(spec.sort(), lists, from, size);
  }

  static Page merge(List<SortSpec> sort, List<TopHits> lists, int from, int size) {
    PriorityQueue<Head> heads =
        new PriorityQueue<>(Math.max(1, lists.size()), (a, b) -> a.compare(b, sort));
    long available = 0;
    for (int list = 0; list < lists.size(); list++) {
      if (lists.get(list).size() > 0) {
        heads.add(new Head(list, lists.get(list)));
        available += lists.get(list).size();
      }
    }
    int[] pageLists = new int[Math.clamp(available - from, 0, size)];
    int[] pageRanks = new int[pageLists.length];
    Set<@Nullable Object> groups = new HashSet<>();
    int taken = -from;
    Head head = heads.poll();
    while (head != null && taken < pageLists.length) {
      if (head.hits.groups().isEmpty() || groups.add(head.hits.groups().get(head.rank))) {
        if (taken >= 0) {
          pageLists[taken] = head.list;
          pageRanks[taken] = head.rank;
        }
        taken++;
      }
      if (++head.rank == head.hits.size()) {
        head = heads.poll();
      } else if (!heads.isEmpty() && heads.element().compare(head, sort) < 0) {
        Head overtaken = head;
        head = heads.poll();
        heads.add(overtaken);
      }
    }
    int count = Math.max(0, taken);
    return count == pageLists.length
        ? new Page(pageLists, pageRanks)
        : new Page(Arrays.copyOf(pageLists, count), Arrays.copyOf(pageRanks, count));
  }

  private static final class Head {
    final int list;
    final TopHits hits;
    int rank;

    Head(int list, TopHits hits) {
      this.list = list;
      this.hits = hits;
    }

    int compare(Head other, List<SortSpec> sort) {
      int order = hits.compare(rank, other.hits, other.rank, sort);
      return order != 0 ? order : Integer.compare(list, other.list);
    }
  }
}
