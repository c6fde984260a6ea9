package io.gannet.bench;

import java.util.List;
import java.util.Random;
import java.util.function.Function;
import java.util.stream.Stream;

/**
 * One kind of request, of which the benchmark draws many.
 *
 * @param operations how many operations one request counts for
 */
record Row(Group group, String name, int operations, Function<Random, Call> draw) {
  List<Call> calls(int count, long seed) {
    Random random = new Random(seed * 31 + name.hashCode());
    return Stream.generate(() -> draw.apply(random)).limit(count).toList();
  }

  @Override
  public String toString() {
    return group + ": " + name;
  }
}
