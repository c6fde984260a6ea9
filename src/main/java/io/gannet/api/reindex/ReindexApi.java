package io.gannet.api.reindex;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.gannet.api.Operation;
import io.gannet.api.Request;
import io.gannet.api.Response;
import io.gannet.cluster.Cluster;
import io.gannet.cluster.state.ClusterState;
import io.gannet.cluster.state.DocumentTarget;
import io.gannet.cluster.state.IndexOptions;
import io.gannet.cluster.state.IndexResolver;
import io.gannet.common.GannetException;
import io.gannet.common.Json;
import io.gannet.common.Options;
import io.gannet.reindex.Change;
import io.gannet.reindex.Job;
import io.gannet.reindex.Jobs;
import io.gannet.script.Script;
import io.gannet.script.StoredScripts;
import io.gannet.search.Scope;
import io.gannet.security.Privilege;
import io.gannet.shard.SearchSource;
import io.gannet.task.Task;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** {@code _reindex}, {@code _update_by_query} and {@code _delete_by_query}. */
public record ReindexApi(Cluster cluster, Jobs jobs) {
  private static final List<String> SEARCH_PARAMETERS =
      Stream.concat(SearchSource.QUERY_PARAMETERS.stream(), Stream.of("sort")).toList();

  private enum OpType {
    INDEX,
    CREATE
  }

  private enum VersionType {
    INTERNAL,
    EXTERNAL,
    EXTERNAL_GT,
    EXTERNAL_GTE
  }

  public List<Operation> operations() {
    return List.of(
        Operation.of("reindex", Privilege.WRITE, this::reindex)
            .at("POST", "/_reindex")
            .taking(JobOptions.PARAMETERS)
            .taking("require_alias")
            .withBody(),
        byQuery("update_by_query", this::update).taking("pipeline"),
        byQuery("delete_by_query", this::delete));
  }

  private static Operation byQuery(String name, Operation.Handler handler) {
    return Operation.of(name, Privilege.WRITE, handler)
        .at("POST", "/{index}/_" + name)
        .taking(JobOptions.PARAMETERS)
        .taking(Scope.PARAMETERS)
        .taking(SEARCH_PARAMETERS)
        .taking("conflicts", "scroll_size", "search_timeout", "request_cache")
        .withBody();
  }

  private CompletableFuture<Response> update(Request request) {
    Options body = body(request, "update_by_query");
    Request.refusePipeline(request.parameters());
    // The Python DSL sends this with every search. Any other filter would drop fields for good.
    Options source = body.object("_source");
    source.bool("exclude_vectors", false);
    source.finish();
    Change change = new Change.Update(script(body));
    return byQuery(request, body, searchOf(request, body), change);
  }

  private CompletableFuture<Response> delete(Request request) {
    Options body = body(request, "delete_by_query");
    // A client may send the body of a search, though a delete reads no source.
    body.node("_source");
    ObjectNode search = searchOf(request, body).put("_source", false);
    JobOptions.require(search.has("query"), "query is missing");
    return byQuery(request, body, search, new Change.Delete());
  }

  private static ObjectNode searchOf(Request request, Options body) {
    Options parameters = request.parameters();
    ObjectNode search =
        SearchSource.withParameters(
            pick(body, List.of("query", "sort", "slice", "min_score")),
            Options.of(pick(parameters, SEARCH_PARAMETERS), "request"));
    if (parameters.has("search_timeout")) {
      search.put("timeout", parameters.string("search_timeout"));
    }
    search.put("size", parameters.integer("scroll_size", JobOptions.PAGE));
    // Only a script can see the version.
    return search.put("seq_no_primary_term", true).put("version", body.has("script"));
  }

  private CompletableFuture<Response> byQuery(
      Request request, Options body, ObjectNode search, Change change) {
    Scope scope = Scope.EVERYWHERE.read(request.parameters());
    return run(request, JobOptions.read(request.parameters(), body, scope, search, change));
  }

  private CompletableFuture<Response> reindex(Request request) {
    Options body = body(request, "reindex");
    Options source = body.object("source");
    if (source.has("remote")) {
      throw GannetException.illegalArgument("[source.remote] is not supported: no remote clusters");
    }
    List<String> indices = source.commaList("index");
    JobOptions.require(
        !indices.isEmpty(), "use _all if you really want to copy from all existing indexes");
    ObjectNode search =
        pick(source, List.of("query", "sort", "slice", "min_score", "_source", "runtime_mappings"));
    JobOptions.require(
        !search.path("_source").asText().equals("false"),
        "_source:false is not supported in this context");
    search.put("size", source.integer("size", JobOptions.PAGE));
    source.finish();
    Change.Copy copy = copy(request, body.object("dest"), script(body));
    boolean versioned =
        copy.overwrite() == Change.Overwrite.OLDER
            || copy.overwrite() == Change.Overwrite.OLDER_OR_EQUAL;
    search.put("version", versioned || copy.script() != null);
    Scope scope = new Scope(indices, IndexOptions.SEARCH, null, null);
    Job job = JobOptions.read(request.parameters(), body, scope, search, copy);
    checkEnds(indices, copy.index(), request.task());
    return run(request, job);
  }

  private static Change.Copy copy(Request request, Options dest, @Nullable Script script) {
    Request.refusePipeline(dest);
    String index = dest.string("index", "");
    JobOptions.require(!index.isEmpty(), "index must be specified");
    String routing = dest.string("routing", "keep");
    JobOptions.require(
        routing.equals("keep") || routing.equals("discard") || routing.matches("=.+"),
        "routing must be unset, [keep], [discard] or [=<some new value>]");
    boolean creates = dest.choice("op_type", OpType.INDEX) == OpType.CREATE;
    Change.Overwrite overwrite =
        switch (dest.choice("version_type", VersionType.INTERNAL)) {
          case INTERNAL -> creates ? Change.Overwrite.NONE : Change.Overwrite.ANY;
          case EXTERNAL, EXTERNAL_GT -> Change.Overwrite.OLDER;
          case EXTERNAL_GTE -> Change.Overwrite.OLDER_OR_EQUAL;
        };
    JobOptions.require(
        !creates || overwrite == Change.Overwrite.NONE,
        "create operations only support internal versioning. use index instead");
    dest.finish();
    return new Change.Copy(
        index,
        request.parameters().bool("require_alias", false),
        routing.equals("keep"),
        routing.startsWith("=") ? routing.substring(1) : null,
        overwrite,
        script);
  }

  private void checkEnds(List<String> sources, String destination, Task task) {
    ClusterState state = cluster.state();
    DocumentTarget target = IndexResolver.forWrite(state, task.access(), destination);
    String written = target == null ? destination : target.index().name();
    JobOptions.require(
        IndexResolver.indices(
                state, task.identity().to(Privilege.READ), sources, IndexOptions.SEARCH)
            .stream()
            .noneMatch(index -> index.name().equals(written)),
        "reindex cannot write into an index its reading from [" + written + "]");
  }

  private CompletableFuture<Response> run(Request request, Job job) {
    boolean waits = request.parameters().bool("wait_for_completion", true);
    Jobs.Started started = jobs.start(job, !waits, request.task());
    if (!waits) {
      String task = cluster.localNode().id() + ":" + started.taskId();
      return Response.ok(out -> out.object().field("task", task).end()).now();
    }
    // From here on the job's task stands for the request, which would else be listed twice.
    request.task().close();
    return started.outcome().thenApply(done -> Response.json(done.status(), done.answer()));
  }

  private Options body(Request request, String name) {
    JsonNode json = request.json();
    StoredScripts.inline(json, cluster.state().scripts());
    return Options.of(json, name);
  }

  private static @Nullable Script script(Options body) {
    JsonNode script = body.node("script");
    return script == null ? null : Script.parse(script).checkedFor("ctx");
  }

  private static ObjectNode pick(Options options, List<String> names) {
    ObjectNode picked = Json.object();
    names.stream().filter(options::has).forEach(name -> picked.set(name, options.node(name)));
    return picked;
  }
}
