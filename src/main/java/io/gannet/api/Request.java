package io.gannet.api;

import com.fasterxml.jackson.databind.JsonNode;
import io.gannet.cluster.state.ClusterState;
import io.gannet.cluster.state.IndexMetadata;
import io.gannet.cluster.state.IndexOptions;
import io.gannet.cluster.state.IndexResolver;
import io.gannet.common.GannetException;
import io.gannet.common.Json;
import io.gannet.common.Options;
import io.gannet.common.Units;
import io.gannet.task.Task;
import java.util.List;
import org.apache.lucene.util.BytesRef;

/**
 * A call of an operation, whichever door it came through.
 *
 * @param parameters the path's variables and the URL's parameters, decoded and checked by name
 * @param body unzipped and without a byte-order mark; empty if there was none
 * @param task cancelled if the client goes away, and closed once the answer is sent
 */
public record Request(Options parameters, BytesRef body, Task task) {
  /** Refuses a body that is too large for any door. */
  public static void checkSize(long bytes, long limit) {
    if (bytes > limit) {
      throw new GannetException(
          413,
          "content_too_long_exception",
          "the request body is over [http.max_content_length] of " + Units.formatBytes(limit));
    }
  }

  /** The parsed body, or a missing node if there is none. */
  public JsonNode json() {
    task.chargeTree(body);
    return body.length == 0 ? Json.NODES.missingNode() : Json.parseRequest(body);
  }

  /** The expressions in {@code {index}}; empty if the path has none. */
  public List<String> indices() {
    return parameters.commaList("index");
  }

  /** The indices that those expressions stand for, with the options changed by the parameters. */
  public List<IndexMetadata> resolve(ClusterState state, IndexOptions defaults) {
    return IndexResolver.indices(state, task.access(), indices(), defaults.read(parameters));
  }

  /** Refuses any {@code pipeline} but {@code _none}. */
  public static void refusePipeline(Options options) {
    if (!options.string("pipeline", "_none").equals("_none")) {
      throw GannetException.illegalArgument(
          "[pipeline] is not supported: there are no ingest pipelines");
    }
  }
}
