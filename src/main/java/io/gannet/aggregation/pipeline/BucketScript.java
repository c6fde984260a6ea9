package io.gannet.aggregation.pipeline;

import com.fasterxml.jackson.databind.JsonNode;
import io.gannet.aggregation.core.Definition;
import io.gannet.aggregation.core.Path;
import io.gannet.aggregation.core.Pipeline;
import io.gannet.aggregation.core.Result;
import io.gannet.aggregation.core.Style;
import io.gannet.common.GannetException;
import io.gannet.script.Script;
import io.gannet.script.ScriptValues;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * A script over some numbers of each bucket. {@code bucket_script} adds its result to the bucket;
 * {@code bucket_selector} keeps the buckets for which it is true.
 */
public record BucketScript(Map<String, Input> inputs, Script script, boolean selects, Style style)
    implements Pipeline.Parent {

  public static Pipeline parse(Definition definition) {
    Input.GapPolicy gaps = Input.GapPolicy.parse(definition);
    JsonNode paths = definition.options().required("buckets_path");
    Map<String, Input> inputs = new LinkedHashMap<>();
    paths.forEachEntry(
        (name, path) -> inputs.put(name, new Input(Path.parse(path.asText()), gaps)));
    for (int i = 0; paths.isArray() && i < paths.size(); i++) {
      inputs.put("_value" + i, new Input(Path.parse(paths.get(i).asText()), gaps));
    }
    if (paths.isValueNode()) {
      inputs.put("_value", new Input(Path.parse(paths.asText()), gaps));
    }
    boolean selects = definition.type().equals("bucket_selector");
    return new BucketScript(
        inputs,
        Script.parse(definition.options().required("script")).checkedFor(),
        selects,
        selects ? Style.PLAIN : Input.style(definition));
  }

  @Override
  public List<Path> paths() {
    return inputs.values().stream().map(Input::path).toList();
  }

  @Override
  public void apply(List<Result.Labelled> buckets, Output output) {
    if (selects) {
      buckets.removeIf(each -> !keeps(numbers(each.bucket(), output), output));
      return;
    }
    for (Result.Labelled each : buckets) {
      Map<String, Double> numbers = numbers(each.bucket(), output);
      Object value =
          numbers.containsValue(Double.NaN)
              ? null
              : script.run(Map.of(), numbers, output::checkpoint);
      if (value != null) {
        output.add(
            each.bucket(), Input.single("simple_value", ScriptValues.toDouble(value), style));
      }
    }
  }

  private Map<String, Double> numbers(Result bucket, Output output) {
    output.checkpoint();
    Map<String, Double> numbers = new HashMap<>();
    inputs.forEach((name, input) -> numbers.put(name, input.of(bucket)));
    return numbers;
  }

  private boolean keeps(Map<String, Double> numbers, Output output) {
    if (script.run(Map.of(), numbers, output::checkpoint) instanceof Boolean keep) {
      return keep;
    }
    throw GannetException.illegalArgument("a [bucket_selector] script must return a boolean");
  }
}
