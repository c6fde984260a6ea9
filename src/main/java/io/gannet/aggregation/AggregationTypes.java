package io.gannet.aggregation;

import static java.util.Map.entry;

import io.gannet.aggregation.bucket.AdjacencyMatrix;
import io.gannet.aggregation.bucket.AutoDateHistogram;
import io.gannet.aggregation.bucket.Composite;
import io.gannet.aggregation.bucket.Filter;
import io.gannet.aggregation.bucket.Filters;
import io.gannet.aggregation.bucket.Global;
import io.gannet.aggregation.bucket.Histogram;
import io.gannet.aggregation.bucket.Join;
import io.gannet.aggregation.bucket.Missing;
import io.gannet.aggregation.bucket.Nested;
import io.gannet.aggregation.bucket.Ranges;
import io.gannet.aggregation.bucket.RareTerms;
import io.gannet.aggregation.bucket.ReverseNested;
import io.gannet.aggregation.bucket.Sampler;
import io.gannet.aggregation.bucket.SignificantTerms;
import io.gannet.aggregation.bucket.Terms;
import io.gannet.aggregation.bucket.VariableWidthHistogram;
import io.gannet.aggregation.core.Aggregation;
import io.gannet.aggregation.core.Definition;
import io.gannet.aggregation.core.Pipeline;
import io.gannet.aggregation.metric.Cardinality;
import io.gannet.aggregation.metric.MedianDeviation;
import io.gannet.aggregation.metric.Percentiles;
import io.gannet.aggregation.metric.Stats;
import io.gannet.aggregation.metric.TopHits;
import io.gannet.aggregation.metric.TopMetrics;
import io.gannet.aggregation.metric.WeightedAvg;
import io.gannet.aggregation.pipeline.BucketScript;
import io.gannet.aggregation.pipeline.BucketSort;
import io.gannet.aggregation.pipeline.BucketSummary;
import io.gannet.aggregation.pipeline.CumulativeSum;
import io.gannet.aggregation.pipeline.Derivative;
import io.gannet.aggregation.pipeline.MovingFunction;
import io.gannet.aggregation.pipeline.SerialDiff;
import java.util.Map;
import java.util.function.Function;

/** The table of aggregation types. */
final class AggregationTypes {
  static final Map<String, Function<Definition, Aggregation<?>>> BUCKETS =
      Map.ofEntries(
          entry("adjacency_matrix", AdjacencyMatrix::parse),
          entry("auto_date_histogram", AutoDateHistogram::parse),
          entry("children", Join::parse),
          entry("composite", Composite::parse),
          entry("date_histogram", Histogram::parseDates),
          entry("date_range", Ranges::parse),
          entry("filter", Filter::parse),
          entry("filters", Filters::parse),
          entry("global", Global::parse),
          entry("histogram", Histogram::parseNumbers),
          entry("ip_range", Ranges::parse),
          entry("missing", Missing::parse),
          entry("multi_terms", Terms::parseMulti),
          entry("nested", Nested::parse),
          entry("parent", Join::parse),
          entry("range", Ranges::parse),
          entry("rare_terms", RareTerms::parse),
          entry("reverse_nested", ReverseNested::parse),
          entry("sampler", Sampler::parse),
          entry("significant_terms", SignificantTerms::parse),
          entry("terms", Terms::parse),
          entry("variable_width_histogram", VariableWidthHistogram::parse));

  static final Map<String, Function<Definition, Aggregation<?>>> METRICS =
      Map.ofEntries(
          entry("avg", Stats::parse),
          entry("cardinality", Cardinality::parse),
          entry("extended_stats", Stats::parse),
          entry("max", Stats::parse),
          entry("median_absolute_deviation", MedianDeviation::parse),
          entry("min", Stats::parse),
          entry("percentile_ranks", Percentiles::parse),
          entry("percentiles", Percentiles::parse),
          entry("stats", Stats::parse),
          entry("sum", Stats::parse),
          entry("top_hits", TopHits::parse),
          entry("top_metrics", TopMetrics::parse),
          entry("value_count", Stats::parse),
          entry("weighted_avg", WeightedAvg::parse));

  static final Map<String, Function<Definition, Pipeline>> PIPELINES =
      Map.ofEntries(
          entry("avg_bucket", BucketSummary::parse),
          entry("bucket_script", BucketScript::parse),
          entry("bucket_selector", BucketScript::parse),
          entry("bucket_sort", BucketSort::parse),
          entry("cumulative_sum", CumulativeSum::parse),
          entry("derivative", Derivative::parse),
          entry("extended_stats_bucket", BucketSummary::parse),
          entry("max_bucket", BucketSummary::parse),
          entry("min_bucket", BucketSummary::parse),
          entry("moving_fn", MovingFunction::parse),
          entry("percentiles_bucket", BucketSummary::parse),
          entry("serial_diff", SerialDiff::parse),
          entry("stats_bucket", BucketSummary::parse),
          entry("sum_bucket", BucketSummary::parse));

  private AggregationTypes() {}
}
