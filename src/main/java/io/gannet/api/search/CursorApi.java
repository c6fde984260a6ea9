package io.gannet.api.search;

import io.gannet.api.Operation;
import io.gannet.api.Request;
import io.gannet.api.Response;
import io.gannet.common.GannetException;
import io.gannet.common.Json;
import io.gannet.common.Options;
import io.gannet.scroll.Scrolls;
import io.gannet.search.Scope;
import io.gannet.search.SearchOptions;
import io.gannet.search.SearchResult.Style;
import io.gannet.security.Privilege;
import io.gannet.task.Task;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;

/** Continues and clears scrolls, and opens and closes points in time. */
public record CursorApi(Searches searches, Scrolls scrolls) {
  private static final String ID = "scroll_id";
  private static final String ILLEGAL = "illegal_argument_exception";

  public List<Operation> operations() {
    String[] scrollPaths = {"/_search/scroll", "/_search/scroll/{scroll_id}"};
    return List.of(
        Operation.of("scroll", Privilege.READ, this::scroll)
            .at("GET,POST", scrollPaths)
            .taking(Searches.STYLE_PARAMETERS)
            .taking("scroll", ID)
            .withBody(),
        Operation.of("clear_scroll", Privilege.READ, this::clear)
            .at("DELETE", scrollPaths)
            .taking(ID)
            .withBody(),
        Operation.of("open_point_in_time", Privilege.READ, this::openPointInTime)
            .at("POST", "/{index}/_pit")
            .taking(Scope.PARAMETERS)
            .taking("keep_alive", "allow_partial_search_results", "max_concurrent_shard_requests")
            .withBody(),
        Operation.of("close_point_in_time", Privilege.READ, this::closePointInTime)
            .at("DELETE", "/_pit")
            .withBody());
  }

  private CompletableFuture<Response> scroll(Request request) {
    Options body = scrollBody(request);
    String id = body.has(ID) ? body.string(ID) : request.parameters().string(ID);
    Duration keepAlive = (body.has("scroll") ? body : request.parameters()).duration("scroll");
    body.finish();
    if (id == null) {
      throw GannetException.validation("scrollId is missing");
    }
    Style style = searches.style(request.parameters());
    return scrolls
        .next(id, keepAlive, request.task())
        .thenApply(page -> answer(page, style, request.task()));
  }

  static Response answer(Scrolls.Page page, Style style, Task task) {
    return Searches.answer(page.result().render("_scroll_id", page.nextId(), style, task));
  }

  private CompletableFuture<Response> clear(Request request) {
    Options body = scrollBody(request);
    List<String> ids = (body.has(ID) ? body : request.parameters()).commaList(ID);
    body.finish();
    if (ids.isEmpty()) {
      throw GannetException.validation("no scroll ids specified");
    }
    boolean all = ids.equals(List.of("_all"));
    return scrolls
        .clear(all ? List.of() : ids, request.task())
        .thenApply(freed -> freed(all || freed > 0, freed));
  }

  /** A JSON object, or as old clients send it, nothing but the id. */
  private static Options scrollBody(Request request) {
    String text = request.body().utf8ToString().strip();
    boolean raw = !text.isEmpty() && !text.startsWith("{");
    return Options.of(raw ? Json.object().put(ID, text) : request.json(), "scroll", ILLEGAL);
  }

  private CompletableFuture<Response> openPointInTime(Request request) {
    Options.of(request.json(), "open_point_in_time").finish();
    Options parameters = request.parameters();
    Duration keepAlive = parameters.duration("keep_alive");
    if (keepAlive == null) {
      throw GannetException.validation("[keep_alive] is not specified");
    }
    boolean partial = Boolean.TRUE.equals(SearchOptions.DEFAULT.read(parameters).allowPartial());
    return searches
        .pointsInTime()
        .open(Scope.EVERYWHERE.read(parameters), keepAlive, partial, request.task())
        .thenApply(
            opened ->
                Response.ok(
                    out -> {
                      opened.shards().write(out.object().field("id", opened.id()));
                      out.end();
                    }));
  }

  private CompletableFuture<Response> closePointInTime(Request request) {
    Options body = Options.of(request.json(), "close_point_in_time", ILLEGAL);
    String id = body.requiredString("id");
    body.finish();
    return searches
        .pointsInTime()
        .close(id, request.task())
        .thenApply(freed -> freed(freed > 0, freed));
  }

  private static Response freed(boolean found, int shards) {
    return Response.json(
        found ? 200 : 404,
        out -> out.object().field("succeeded", true).field("num_freed", shards).end());
  }
}
