package io.gannet.aggregation.pipeline;

import io.gannet.aggregation.core.Definition;
import io.gannet.aggregation.core.Pipeline;
import io.gannet.aggregation.core.Result;
import io.gannet.aggregation.core.Style;
import io.gannet.script.Script;
import io.gannet.script.ScriptValues;
import java.util.Arrays;
import java.util.List;
import java.util.Map;

/** {@code moving_fn}: a script over the values of the buckets before each one, gaps left out. */
public record MovingFunction(Input input, int window, int shift, Script script, Style style)
    implements OverSeries {

  private static final String VALUES = "values";

  public static Pipeline parse(Definition definition) {
    definition.options().required("window");
    return new MovingFunction(
        Input.parse(definition),
        definition.atLeast("window", 1, 1),
        definition.options().integer("shift", 0),
        Script.parse(definition.options().required("script")).checkedFor(VALUES),
        Input.style(definition));
  }

  @Override
  public void apply(List<Result.Labelled> buckets, Output output) {
    List<Result> present =
        buckets.stream()
            .map(Result.Labelled::bucket)
            .filter(bucket -> !Double.isNaN(input.of(bucket)))
            .toList();
    double[] series = present.stream().mapToDouble(input::of).toArray();
    for (int i = 0; i < series.length; i++) {
      output.checkpoint();
      int from = Math.clamp((long) i + shift - window, 0, series.length);
      int to = Math.clamp((long) i + shift, 0, series.length);
      Object value =
          script.run(
              Map.of(VALUES, Arrays.copyOfRange(series, from, to)), Map.of(), output::checkpoint);
      output.add(present.get(i), Input.single("simple_value", ScriptValues.toDouble(value), style));
    }
  }
}
