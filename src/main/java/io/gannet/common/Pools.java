package io.gannet.common;

import java.util.List;

/** One pool for each kind of work, so that none can starve another. */
public record Pools(Pool search, Pool get, Pool write, Pool background) implements AutoCloseable {
  public static Pools forCores(int cores, MemoryBudget budget) {
    int background = Math.max(4, cores);
    return new Pools(
        new Pool("search", cores, searchThreads(cores), 1_000 * searchThreads(cores), budget),
        new Pool("get", cores, cores, 10_000, budget),
        new Pool("write", cores, cores, Math.max(10_000, 750 * cores), budget),
        new Pool("background", background, background, 100_000, budget));
  }

  public List<Pool> all() {
    return List.of(search, get, write, background);
  }

  public static int searchThreads(int cores) {
    return cores * 3 / 2 + 1;
  }

  @Override
  public void close() {
    all().forEach(Pool::close);
  }
}
