package io.gannet.api.search;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.gannet.api.Operation;
import io.gannet.api.Request;
import io.gannet.api.Response;
import io.gannet.common.GannetException;
import io.gannet.common.Json;
import io.gannet.common.Lines;
import io.gannet.common.Options;
import io.gannet.search.Scope;
import io.gannet.search.SearchOptions;
import io.gannet.search.SearchRequest;
import io.gannet.search.SearchResult.Style;
import io.gannet.security.Privilege;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import org.apache.lucene.util.BytesRef;

/** {@code _msearch}: lines of a header and a body. The URL gives the headers' defaults. */
public record MultiSearchApi(Searches searches, int searchThreads) {
  private static final String NAMED_SCORES = "include_named_queries_score";

  public List<Operation> operations() {
    return List.of(
        Operation.of("msearch", Privilege.READ, this::search)
            .at("GET,POST", "/_msearch", "/{index}/_msearch")
            .taking(Scope.PARAMETERS)
            .taking(SearchOptions.PARAMETERS)
            .taking(Searches.STYLE_PARAMETERS)
            .taking("index", "max_concurrent_searches", NAMED_SCORES)
            .withBody());
  }

  private CompletableFuture<Response> search(Request request) {
    Options parameters = request.parameters();
    int nodes = Math.max(1, searches.cluster().state().nodes().size());
    int concurrency =
        parameters.integer("max_concurrent_searches", nodes * Math.min(searchThreads, 10));
    if (concurrency < 1) {
      throw GannetException.illegalArgument("maxConcurrentSearchRequests must be positive");
    }
    Style style = searches.style(parameters);
    List<SearchRequest> requests = parse(request, style);
    request.task().describe(() -> "requests[" + requests.size() + "]");
    return new MultiSearch(searches, requests, style, request.task()).run(concurrency);
  }

  private List<SearchRequest> parse(Request request, Style style) {
    Scope scope = Scope.EVERYWHERE.read(request.parameters());
    SearchOptions options = SearchOptions.DEFAULT.read(request.parameters());
    JsonNode namedScores = request.parameters().node(NAMED_SCORES);
    request.task().chargeTree(request.body());
    List<JsonNode> lines = lines(request.body());
    List<SearchRequest> requests = new ArrayList<>(lines.size() / 2);
    for (int at = 0; at < lines.size(); at += 2) {
      if (at + 1 == lines.size() || !(lines.get(at + 1) instanceof ObjectNode body)) {
        throw GannetException.illegalArgument(
            "search [" + (at / 2 + 1) + "] needs a JSON object on the line after its header");
      }
      if (namedScores != null) {
        body.set(NAMED_SCORES, namedScores);
      }
      Options header = Options.of(lines.get(at), "msearch header", "illegal_argument_exception");
      requests.add(searches.request(scope.read(header), body, options.read(header), style));
      header.finish();
    }
    if (requests.isEmpty()) {
      throw GannetException.validation("no requests added");
    }
    return requests;
  }

  /**
   * A header may be a blank line. So blank lines are layout, and dropped, unless the line after
   * them is a search and no header.
   */
  private static List<JsonNode> lines(BytesRef body) {
    List<JsonNode> parsed = new ArrayList<>();
    BitSet afterBlank = new BitSet();
    Lines lines = new Lines(body);
    int previous = 0;
    for (BytesRef text; (text = lines.next()) != null; previous = lines.number()) {
      afterBlank.set(parsed.size(), lines.number() > previous + 1);
      try {
        parsed.add(Json.parse(text));
      } catch (GannetException e) {
        throw new GannetException(
            e.status(), e.type(), "Malformed line [" + lines.number() + "], " + e.reason());
      }
    }
    List<JsonNode> paired = new ArrayList<>(parsed.size());
    for (int i = 0; i < parsed.size(); i++) {
      JsonNode line = parsed.get(i);
      boolean bodyFollows = i + 1 < parsed.size() && !afterBlank.get(i + 1);
      if (paired.size() % 2 == 0 && afterBlank.get(i) && !isHeader(line, bodyFollows)) {
        paired.add(Json.object());
      }
      paired.add(line);
    }
    return paired;
  }

  private static boolean isHeader(JsonNode line, boolean bodyFollows) {
    return line.isEmpty()
        ? bodyFollows
        : line.propertyStream().map(Map.Entry::getKey).allMatch(MultiSearchApi::isHeaderKey);
  }

  private static boolean isHeaderKey(String key) {
    return key.equals("index")
        || Scope.PARAMETERS.contains(key)
        || SearchOptions.PARAMETERS.contains(key);
  }
}
