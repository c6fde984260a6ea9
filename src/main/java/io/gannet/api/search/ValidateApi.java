package io.gannet.api.search;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.gannet.api.Operation;
import io.gannet.api.Request;
import io.gannet.api.Response;
import io.gannet.cluster.state.ClusterState;
import io.gannet.cluster.state.IndexMetadata;
import io.gannet.cluster.state.IndexOptions;
import io.gannet.common.GannetException;
import io.gannet.common.Json;
import io.gannet.common.JsonOut;
import io.gannet.common.Options;
import io.gannet.query.Lookup;
import io.gannet.query.Query;
import io.gannet.query.QueryContext;
import io.gannet.query.column.ColumnCache;
import io.gannet.script.StoredScripts;
import io.gannet.search.Plan;
import io.gannet.search.Scope;
import io.gannet.search.SearchCoordinator;
import io.gannet.search.SearchOptions;
import io.gannet.search.SearchRequest;
import io.gannet.search.SearchResult;
import io.gannet.search.node.ShardTarget;
import io.gannet.security.Privilege;
import io.gannet.shard.SearchSource;
import io.gannet.task.Task;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import org.apache.lucene.index.MultiReader;
import org.apache.lucene.search.IndexSearcher;

/**
 * {@code _validate/query}: compiles a query against each index's mapping and says what it means.
 */
public record ValidateApi(Searches searches, ColumnCache columns, Executor pool) {
  /** What one index, or with a {@code shard} other than -1 one shard, makes of the query. */
  private record Verdict(String index, int shard, boolean valid, String text) {}

  public List<Operation> operations() {
    return List.of(
        Operation.of("indices.validate_query", Privilege.READ, this::validate)
            .at("GET,POST", "/_validate/query", "/{index}/_validate/query")
            .taking(IndexOptions.PARAMETERS)
            .taking(SearchSource.QUERY_PARAMETERS)
            .taking("explain", "rewrite", "all_shards")
            .withBody());
  }

  private CompletableFuture<Response> validate(Request request) {
    Options parameters = request.parameters();
    boolean rewrite = parameters.bool("rewrite", false);
    boolean allShards = parameters.bool("all_shards", false);
    boolean explain = parameters.bool("explain", false) || rewrite;
    Scope scope = Scope.EVERYWHERE.read(parameters);
    Task task = request.task();
    SearchSource source;
    try {
      ObjectNode body = SearchApi.queryOnly(request).retain("query");
      StoredScripts.inline(body, searches.cluster().state().scripts());
      source =
          SearchSource.parse(
              body.put("size", 1)
                  .put("_source", false)
                  .put("terminate_after", 1)
                  .put("profile", true));
    } catch (GannetException e) {
      ObjectNode answer = Json.object().put("valid", false);
      return Response.ok(explain ? answer.put("error", e.reason()) : answer).now();
    }
    SearchCoordinator coordinator = searches.coordinator();
    return coordinator
        .plan(scope, task)
        .thenCompose(
            plan ->
                coordinator
                    .lookUp(source, plan, task)
                    .thenApplyAsync(
                        lookups -> compile(source.query().query(), plan, lookups, allShards, task),
                        pool))
        .thenCompose(
            verdicts ->
                rewrite && verdicts.stream().allMatch(Verdict::valid)
                    ? rewritten(
                        verdicts,
                        new SearchRequest(scope, source, SearchOptions.DEFAULT.strict()),
                        task)
                    : CompletableFuture.completedFuture(verdicts))
        .thenApply(verdicts -> Response.ok(out -> write(out, verdicts, explain)));
  }

  private List<Verdict> compile(
      Query query, Plan plan, Map<Lookup, List<Object>> lookups, boolean allShards, Task task) {
    ClusterState state = searches.cluster().state();
    List<Verdict> verdicts = new ArrayList<>();
    for (ShardTarget target : plan.shards()) {
      String name = target.shard().index();
      if (!allShards && !verdicts.isEmpty() && verdicts.getLast().index.equals(name)) {
        continue;
      }
      IndexMetadata index = state.requireIndex(name);
      int shard = allShards ? target.shard().shard() : -1;
      try (MultiReader empty = new MultiReader()) {
        var context =
            new QueryContext(
                name,
                shard,
                index.mapping(),
                new IndexSearcher(empty),
                task.clock().epochMillis(),
                lookups,
                columns,
                task);
        verdicts.add(
            new Verdict(
                name,
                shard,
                true,
                query.toLucene(context.limitedBy(state.queryLimits(index))).toString()));
      } catch (GannetException | IndexSearcher.TooManyClauses | IOException e) {
        verdicts.add(new Verdict(name, shard, false, GannetException.of(e).reason()));
      }
    }
    return verdicts;
  }

  /** Rewriting needs the shards' terms, so this reads the profile of a search for one hit. */
  private CompletableFuture<List<Verdict>> rewritten(
      List<Verdict> verdicts, SearchRequest search, Task task) {
    var style = new SearchResult.Style(false, false, 0);
    return searches
        .run(search, style, task)
        .thenApply(
            answer -> {
              JsonNode shards = Json.parse(answer.end().finish()).at("/profile/shards");
              return verdicts.stream().map(verdict -> withProfile(verdict, shards)).toList();
            });
  }

  private static Verdict withProfile(Verdict verdict, JsonNode shards) {
    for (JsonNode shard : shards) {
      if (shard.path("index").asText().equals(verdict.index)
          && (verdict.shard < 0 || shard.path("shard_id").asInt() == verdict.shard)) {
        return new Verdict(
            verdict.index,
            verdict.shard,
            true,
            shard.at("/searches/0/query/0/description").asText(verdict.text));
      }
    }
    return verdict;
  }

  private static void write(JsonOut out, List<Verdict> verdicts, boolean explain) {
    out.object()
        .object("_shards")
        .field("total", verdicts.size())
        .field("successful", verdicts.size());
    out.field("failed", 0).end().field("valid", verdicts.stream().allMatch(Verdict::valid));
    if (explain) {
      out.array("explanations");
      for (Verdict verdict : verdicts) {
        out.object().field("index", verdict.index);
        if (verdict.shard >= 0) {
          out.field("shard", verdict.shard);
        }
        out.field("valid", verdict.valid)
            .field(verdict.valid ? "explanation" : "error", verdict.text)
            .end();
      }
      out.end();
    }
    out.end();
  }
}
