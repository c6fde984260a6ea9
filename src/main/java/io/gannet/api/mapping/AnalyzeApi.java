package io.gannet.api.mapping;

import com.fasterxml.jackson.databind.JsonNode;
import io.gannet.analysis.Analyzers;
import io.gannet.analysis.Chain;
import io.gannet.api.Operation;
import io.gannet.api.Request;
import io.gannet.api.Response;
import io.gannet.cluster.state.ClusterState;
import io.gannet.cluster.state.IndexMetadata;
import io.gannet.cluster.state.IndexResolver;
import io.gannet.common.GannetException;
import io.gannet.common.Options;
import io.gannet.common.Pool;
import io.gannet.common.Settings;
import io.gannet.mapping.FieldType;
import io.gannet.security.Privilege;
import java.util.List;
import java.util.Objects;
import java.util.function.Supplier;
import org.apache.lucene.analysis.Analyzer;
import org.jspecify.annotations.Nullable;

/** {@code _analyze}: the tokens that an analyzer, a field or a chain of parts makes of a text. */
public record AnalyzeApi(Supplier<ClusterState> state, Pool pool) {

  public List<Operation> operations() {
    return List.of(
        Operation.of(
                "indices.analyze", Privilege.VIEW, request -> pool.submit(() -> analyze(request)))
            .at("GET,POST", "/_analyze", "/{index}/_analyze")
            .taking("index")
            .withBody());
  }

  private Response analyze(Request request) {
    String name = request.parameters().string("index");
    IndexMetadata index =
        name == null
            ? null
            : IndexResolver.forGet(state.get(), request.task().access(), name).index();
    Analyzers analyzers =
        index == null ? Analyzers.of(Settings.EMPTY) : index.mapping().analyzers();
    int maxTokens =
        (index == null ? Settings.EMPTY : index.settings().values()).get(Analyzers.MAX_TOKEN_COUNT);

    Options body = Options.of(request.json(), "analyze_request", "x_content_parse_exception");
    List<String> texts = body.strings("text");
    String analyzerName = body.string("analyzer");
    String normalizer = body.string("normalizer");
    String field = body.string("field");
    JsonNode tokenizer = body.node("tokenizer");
    List<JsonNode> filters = body.list("filter");
    List<JsonNode> charFilters = body.list("char_filter");
    boolean explain = body.bool("explain", false);
    TokenReport report =
        new TokenReport(texts, maxTokens, body.strings("attributes"), request.task());
    body.finish();

    boolean hasParts = tokenizer != null || !filters.isEmpty() || !charFilters.isEmpty();
    if (texts.isEmpty()) {
      throw GannetException.validation("text is missing");
    } else if (hasParts && (analyzerName != null || normalizer != null || field != null)) {
      throw GannetException.validation(
          "cannot define extra components on a named analyzer, a normalizer or a field");
    } else if (hasParts) {
      try (Chain chain = analyzers.chain(charFilters, tokenizer, filters)) {
        return Response.ok(out -> report.write(out, "_custom", chain, explain));
      }
    }
    Analyzer analyzer;
    if (analyzerName != null) {
      analyzer =
          found(
              analyzers.analyzer(analyzerName),
              "failed to find %sanalyzer [%s]"
                  .formatted(index == null ? "global " : "", analyzerName));
    } else if (normalizer != null) {
      analyzer =
          found(
              analyzers.normalizer(normalizer),
              "failed to find normalizer under [" + normalizer + "]");
    } else {
      analyzer = field == null ? analyzers.defaultAnalyzer() : ofField(index, field);
    }
    return Response.ok(
        out ->
            report.write(
                out, Objects.requireNonNullElse(analyzerName, "default"), analyzer, explain));
  }

  private static Analyzer ofField(@Nullable IndexMetadata index, String name) {
    if (index == null) {
      throw GannetException.illegalArgument("analysis based on a specific field requires an index");
    }
    FieldType field = index.mapping().field(name);
    return field == null
        ? index.mapping().analyzers().defaultAnalyzer()
        : found(
            field.indexAnalyzer(),
            "Can't process field ["
                + name
                + "], Analysis requests are only supported on tokenized fields");
  }

  private static Analyzer found(@Nullable Analyzer analyzer, String otherwise) {
    if (analyzer == null) {
      throw GannetException.illegalArgument(otherwise);
    }
    return analyzer;
  }
}
