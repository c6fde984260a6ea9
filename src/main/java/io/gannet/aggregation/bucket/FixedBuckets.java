package io.gannet.aggregation.bucket;

import io.gannet.aggregation.core.AggregationContext;
import io.gannet.aggregation.core.Aggregator;
import io.gannet.aggregation.core.Aggregators;
import io.gannet.aggregation.core.Block;
import io.gannet.aggregation.core.Level;
import io.gannet.aggregation.core.Partial;
import io.gannet.common.GannetException;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.IntFunction;

/** The same few buckets inside every owner, of which a document may be in any number. */
final class FixedBuckets {
  private final AggregationContext context;
  private final int width;
  private final Aggregators children;
  private final Block inBuckets = new Block();
  private long[] counts = {};
  private int[] numbers = {};

  FixedBuckets(AggregationContext context, int width, int owners, Level level) throws IOException {
    this.context = context;
    this.width = width;
    this.children =
        level.aggregators(context, (int) Math.min(Aggregator.MANY, (long) owners * width));
  }

  boolean countsOnly() {
    return children.isEmpty();
  }

  void count(int owner, int position, long documents) {
    makeRoom(owner + 1);
    counts[owner * width + position] += documents;
  }

  /** Puts each row into the bucket at this position of its owner. */
  void add(Block block, int position) throws IOException {
    int owner = block.onlyBucket();
    if (owner >= 0) {
      count(owner, position, block.size());
      children.collect(inBuckets.sameDocs(block).inBucket(owner * width + position));
      return;
    }
    int limit = makeRoom(block.bucketLimit());
    numbers = Block.room(numbers, block.size());
    int[] owners = block.buckets();
    for (int row = 0; row < block.size(); row++) {
      numbers[row] = owners[row] * width + position;
      counts[numbers[row]]++;
    }
    children.collect(inBuckets.sameDocs(block).inBuckets(numbers, limit));
  }

  private int makeRoom(int owners) {
    int limit = checked(owners);
    counts = context.grow(counts, limit);
    return limit;
  }

  private int checked(long owners) {
    if (owners * width >= Aggregator.NO_BUCKET / 2) {
      throw GannetException.illegalArgument("Trying to create too many buckets in one shard");
    }
    return (int) owners * width;
  }

  /** The buckets of each owner, by position. */
  List<List<Bucket>> build(int[] owners, IntFunction<Object> keys) throws IOException {
    context.charge(4L * checked(owners.length));
    int[] all = new int[owners.length * width];
    for (int i = 0; i < all.length; i++) {
      long number = (long) owners[i / width] * width + i % width;
      all[i] = (int) Math.min(Aggregator.NO_BUCKET, number);
    }
    List<List<Partial>> below = children.build(all);
    List<List<Bucket>> byOwner = new ArrayList<>(owners.length);
    for (int owner = 0; owner < owners.length; owner++) {
      List<Bucket> buckets = new ArrayList<>(width);
      for (int position = 0, i = owner * width; position < width; position++, i++) {
        long count = all[i] < counts.length ? counts[all[i]] : 0;
        buckets.add(new Bucket(keys.apply(position), count, 0, below.get(i)));
      }
      byOwner.add(buckets);
    }
    return byOwner;
  }

  /** The buckets of each owner that have documents, by position. */
  List<List<Bucket>> buildUsed(int[] owners, IntFunction<Object> keys) throws IOException {
    int[] used = {};
    int count = 0;
    int[] ends = new int[owners.length];
    for (int i = 0; i < owners.length; i++) {
      long start = (long) owners[i] * width;
      for (long number = start; number < Math.min(start + width, counts.length); number++) {
        if (counts[(int) number] > 0) {
          used = context.grow(used, count + 1);
          used[count++] = (int) number;
        }
      }
      ends[i] = count;
    }
    List<List<Partial>> below = children.build(Arrays.copyOf(used, count));
    List<List<Bucket>> byOwner = new ArrayList<>(owners.length);
    for (int i = 0, next = 0; i < owners.length; i++) {
      List<Bucket> buckets = new ArrayList<>(ends[i] - next);
      for (; next < ends[i]; next++) {
        buckets.add(
            new Bucket(keys.apply(used[next] % width), counts[used[next]], 0, below.get(next)));
      }
      byOwner.add(buckets);
    }
    return byOwner;
  }
}
