package io.gannet.bench;

import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.ToDoubleFunction;
import java.util.stream.Collectors;

/** Prints a Markdown table, a row at a time. Every pair of figures is Gannet's, then the peer's. */
final class Report {
  private static final double LOWEST_GOAL = 1.2;

  private final Map<Group, List<Double>> ratios = new EnumMap<>(Group.class);
  private final List<String> weakRows = new ArrayList<>();
  private final List<String> slowTails = new ArrayList<>();

  private record Figures(double perSecond, double p50Millis, double p99Millis, double cpuMicros) {
    static Figures of(Load.Sample sample, double operations) {
      long[] latencies = sample.latencies.build().sorted().toArray();
      return new Figures(
          operations / (sample.nanos / 1e9),
          latencies[latencies.length / 2] / 1e6,
          latencies[(int) (latencies.length * 0.99)] / 1e6,
          sample.cpuNanos / 1e3 / operations);
    }
  }

  Report(int nodes) {
    System.out.printf("%n### %d node%s%n%n", nodes, nodes == 1 ? "" : "s");
    System.out.println(
        "| group | row | Gannet / OpenSearch | ratio | p50, ms | p99, ms | CPU, µs each |");
    System.out.println("|---|---|---|---|---|---|---|");
  }

  /** A row in which less is better. */
  void cost(String name, String unit, List<Double> values) {
    String ratio = values.size() < 2 ? "" : times(values.getLast() / values.getFirst());
    System.out.printf(
        "| footprint | %s | %s %s | %s | | | |%n", name, pair(values, value -> value), unit, ratio);
  }

  void rate(
      Group group,
      String name,
      List<Load.Sample> samples,
      ToDoubleFunction<Load.Sample> operations) {
    List<Figures> figures =
        samples.stream()
            .map(sample -> Figures.of(sample, operations.applyAsDouble(sample)))
            .toList();
    double ratio = figures.getFirst().perSecond() / figures.getLast().perSecond();
    if (figures.size() > 1) {
      ratios.computeIfAbsent(group, _ -> new ArrayList<>()).add(ratio);
      if (ratio < LOWEST_GOAL) {
        weakRows.add(name);
      }
      if (figures.getFirst().p99Millis() > figures.getLast().p99Millis()) {
        slowTails.add(name);
      }
    }
    System.out.printf(
        "| %s | %s | %s per s | %s | %s | %s | %s |%n",
        group,
        name,
        pair(figures, Figures::perSecond),
        figures.size() < 2 ? "" : times(ratio),
        pair(figures, Figures::p50Millis),
        pair(figures, Figures::p99Millis),
        pair(figures, Figures::cpuMicros));
  }

  void summarize() {
    System.out.printf("%n| group | goal | geometric mean | lowest row |%n|---|---|---|---|%n");
    ratios.forEach(
        (group, each) ->
            System.out.printf(
                "| %s | %s | %s | %s |%n",
                group,
                times(group.goal),
                times(Math.exp(each.stream().mapToDouble(Math::log).average().orElseThrow())),
                times(each.stream().min(Double::compare).orElseThrow())));
    System.out.printf(
        "%nRows under %s: %s.%nRows with a worse p99: %s.%n",
        times(LOWEST_GOAL), list(weakRows), list(slowTails));
  }

  private static String list(List<String> names) {
    return names.isEmpty() ? "none" : String.join("; ", names);
  }

  private static String times(double ratio) {
    return String.format(Locale.ROOT, "%.2fx", ratio);
  }

  private static <T> String pair(List<T> both, ToDoubleFunction<T> figure) {
    return both.stream()
        .mapToDouble(figure)
        .mapToObj(
            value ->
                String.format(
                    Locale.ROOT, value >= 100 ? "%,.0f" : value >= 10 ? "%.1f" : "%.2f", value))
        .collect(Collectors.joining(" / "));
  }
}
