package io.gannet.aggregation.bucket;

import com.fasterxml.jackson.databind.JsonNode;
import io.gannet.aggregation.core.AggregationContext;
import io.gannet.aggregation.core.Block;
import io.gannet.aggregation.core.Partial;
import io.gannet.aggregation.core.Style;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;

/**
 * Finds a shard's first combinations after the cursor. Once it has a page of them it ignores the
 * documents whose first value comes later, so that it does not hold every combination.
 */
final class CompositeAggregator extends ZonedAggregator {
  private final Composite composite;
  private final Ranks first;

  /** For each source, how a rank compares to the cursor's value; empty without a cursor. */
  private final List<Side> cursor = new ArrayList<>();

  private long rowsUntilNarrowing;

  private interface Side {
    int of(long rank) throws IOException;
  }

  CompositeAggregator(
      Composite composite, AggregationContext context, List<Ranks> ranks, int owners)
      throws IOException {
    super(context, List.copyOf(ranks), owners, composite.children(), composite.size());
    this.composite = composite;
    first = ranks.getFirst();
    JsonNode after = composite.after();
    for (int i = 0; after != null && i < ranks.size(); i++) {
      CompositeSource spec = composite.sources().get(i);
      cursor.add(place(spec, ranks.get(i), after, context));
    }
  }

  /** Leaves out the values of the first source that come before the cursor. */
  static void skipToCursor(Composite composite, Ranks first, AggregationContext context)
      throws IOException {
    if (composite.after() != null && first.isOrdered()) {
      Side cursor = place(composite.sources().getFirst(), first, composite.after(), context);
      Long least = first.first(rank -> cursor.of(rank) >= 0);
      first.limit(least == null ? Long.MAX_VALUE : least, Long.MAX_VALUE);
    }
  }

  private static Side place(
      CompositeSource spec, Ranks source, JsonNode after, AggregationContext context)
      throws IOException {
    JsonNode given = after.get(spec.name());
    // A field that is not mapped has only the absent key, to which all values compare alike.
    Object wanted =
        source.style().kind() == Style.Kind.UNMAPPED && !given.isNull()
            ? given
            : spec.read(given, source.style(), context.queries().nowMillis());
    Side byKey = rank -> spec.compare(source.key(rank), wanted);
    if (!source.isOrdered()) {
      return byKey;
    }
    Long next = source.first(rank -> byKey.of(rank) >= 0);
    if (next == null) {
      return _ -> -1;
    }
    int atNext = byKey.of(next);
    return rank -> rank == next ? atNext : Long.compare(rank, next);
  }

  private boolean isAfterCursor(int bucket) throws IOException {
    for (int i = 0; i < cursor.size(); i++) {
      int side = cursor.get(i).of(groups.value(bucket, i));
      if (side != 0) {
        return side > 0;
      }
    }
    return cursor.isEmpty();
  }

  @Override
  public void collect(Block block) throws IOException {
    super.collect(block);
    rowsUntilNarrowing -= block.size();
    if (rowsUntilNarrowing < 0 && first.isOrdered()) {
      int[] page = page(0);
      if (page.length == composite.size()) {
        first.limit(Long.MIN_VALUE, groups.value(page[page.length - 1], 0));
      }
      rowsUntilNarrowing = 16L * Math.max(Block.ROWS, groups.index().limit());
    }
  }

  /** Its parents have one bucket each, so its only owner is 0. */
  private int[] page(int owner) throws IOException {
    int[] all = groups.bucketsOf(new int[] {owner})[0];
    int count = 0;
    for (int bucket : all) {
      if (isAfterCursor(bucket)) {
        all[count++] = bucket;
      }
    }
    return Best.of(all, count, composite.size(), groups::compare);
  }

  boolean hasFullPage() throws IOException {
    return page(0).length == composite.size();
  }

  @Override
  public Partial[] build(int[] owners) throws IOException {
    int[][] chosen = new int[owners.length][];
    for (int i = 0; i < owners.length; i++) {
      chosen[i] = page(owners[i]);
    }
    return buckets(chosen).stream()
        .map(list -> new Composite.Found(styles, list))
        .toArray(Partial[]::new);
  }
}
