package io.gannet.api.document;

import io.gannet.api.Operation;
import io.gannet.api.Request;
import io.gannet.api.Response;
import io.gannet.cluster.state.ClusterState;
import io.gannet.common.GannetException;
import io.gannet.common.Options;
import io.gannet.document.DocumentWriter;
import io.gannet.document.GeneratedIds;
import io.gannet.replication.WriteOptions;
import io.gannet.security.Privilege;
import io.gannet.shard.fetch.SourceFilter;
import io.gannet.shard.store.WriteResult;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.function.Supplier;

/** Index, create, update and delete, alone or in a bulk. */
public final class WriteApi {

  private final DocumentWriter writer;
  private final Executor pool;
  private final Supplier<ClusterState> state;
  private final GeneratedIds ids = new GeneratedIds();

  public WriteApi(DocumentWriter writer, Executor pool, Supplier<ClusterState> state) {
    this.pool = pool;
    this.state = state;
    this.writer = writer;
  }

  public List<Operation> operations() {
    return List.of(
        storing("index", this::index)
            .at("PUT,POST", "/{index}/_doc/{id}")
            .at("POST", "/{index}/_doc")
            .taking("op_type", "pipeline")
            .taking(WriteAction.CONDITIONS),
        storing("create", request -> one(WriteAction.CREATE, request))
            .at("PUT,POST", "/{index}/_create/{id}")
            .taking("pipeline")
            .taking(WriteAction.CONDITIONS),
        storing("update", request -> one(WriteAction.UPDATE, request))
            .at("POST", "/{index}/_update/{id}")
            .taking("retry_on_conflict")
            .taking(WriteAction.CONDITIONS)
            .taking(SourceFilter.PARAMETERS),
        writing("delete", request -> one(WriteAction.DELETE, request))
            .at("DELETE", "/{index}/_doc/{id}")
            .taking(WriteAction.CONDITIONS),
        storing("bulk", this::bulk)
            .at("PUT,POST", "/_bulk", "/{index}/_bulk")
            .taking("pipeline")
            .taking(SourceFilter.PARAMETERS));
  }

  private static Operation writing(String name, Operation.Handler handler) {
    return Operation.of(name, Privilege.WRITE, handler)
        .taking("routing")
        .taking(List.copyOf(WriteOptions.PARAMETERS));
  }

  private static Operation storing(String name, Operation.Handler handler) {
    return writing(name, handler).taking("require_alias").withBody();
  }

  private CompletableFuture<Response> index(Request request) {
    return one(WriteAction.INDEX.withOpType(request.parameters()), request);
  }

  private CompletableFuture<Response> one(WriteAction action, Request request) {
    Options parameters = request.parameters();
    WriteOptions options = WriteOptions.read(parameters);
    SourceFilter returned =
        action == WriteAction.UPDATE ? SourceFilter.fromParameters(parameters) : null;
    if (action == WriteAction.UPDATE) {
      request.task().chargeTree(request.body());
    }
    WriteHeader.Prepared prepared =
        WriteHeader.read(
                action, parameters.requiredString("index"), parameters, parameters, returned)
            .prepare(parameters.string("id"), request.body(), ids, state.get().scripts());
    return writer
        .write(List.of(prepared.item()), options, request.task())
        .thenApply(
            results ->
                switch (results.getFirst().result()) {
                  case WriteResult.Failed(GannetException error) -> throw error;
                  case WriteResult.Done done ->
                      Response.json(
                          done.outcome().status(),
                          out -> {
                            out.object()
                                .field("_index", results.getFirst().index())
                                .field("_id", prepared.item().write().id());
                            WriteAnswers.done(
                                out, results.getFirst(), done, prepared.returned(), options);
                            out.end();
                          });
                });
  }

  private CompletableFuture<Response> bulk(Request request) {
    WriteOptions options = WriteOptions.read(request.parameters());
    BulkParser parser = new BulkParser(request, ids, state.get().scripts());
    List<String> filterPaths = request.parameters().commaList("filter_path");
    return new Bulk(writer, pool, parser, options, filterPaths, request.task()).run();
  }
}
