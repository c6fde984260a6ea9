package io.gannet.api.cluster;

import io.gannet.api.Operation;
import io.gannet.api.Request;
import io.gannet.api.Response;
import io.gannet.cluster.state.ClusterState;
import io.gannet.cluster.state.Command;
import io.gannet.cluster.state.Entries;
import io.gannet.common.GannetException;
import io.gannet.common.Options;
import io.gannet.script.Script;
import io.gannet.security.Privilege;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** Stored scripts. */
public record ScriptApi(Admin admin) {
  private static final String PATH = "/_scripts/{id}";

  public List<Operation> operations() {
    return List.of(
        admin
            .changing("put_script", Privilege.MANAGE_CLUSTER, this::put)
            .at("PUT,POST", PATH)
            .withBody(),
        admin.reading("get_script", Privilege.MANAGE_CLUSTER, ScriptApi::get).at("GET", PATH),
        admin
            .changing(
                "delete_script",
                Privilege.MANAGE_CLUSTER,
                (request, state) -> change(request, state, null))
            .at("DELETE", PATH));
  }

  private CompletableFuture<Response> put(Request request, ClusterState state) {
    Options body = Options.of(request.json(), "stored script");
    Script script = Script.parse(body.required("script"));
    body.finish();
    if (!script.params().isEmpty()) {
      throw GannetException.illegalArgument("a stored script has no [params]; each use gives them");
    }
    // Where it will be used is not known, so any place's variables are allowed.
    return change(
        request, state, script.checkedFor("doc", "ctx", "_score", "_value", "values").source());
  }

  private CompletableFuture<Response> change(
      Request request, ClusterState state, @Nullable String source) {
    String id = request.parameters().requiredString("id");
    String old = state.scripts().get(id);
    if (source == null && old == null) {
      throw GannetException.notFound(
          "stored script [" + id + "] does not exist and cannot be deleted");
    }
    return admin.acknowledge(request, new Command.PutEntry(Entries.Kind.SCRIPT, id, old, source));
  }

  private static CompletableFuture<Response> get(Request request, ClusterState state) {
    String id = request.parameters().requiredString("id");
    String source = state.scripts().get(id);
    return Response.json(
            source == null ? 404 : 200,
            out -> {
              out.object().field("_id", id).field("found", source != null);
              if (source != null) {
                out.object("script").field("lang", "painless").field("source", source).end();
              }
              out.end();
            })
        .now();
  }
}
