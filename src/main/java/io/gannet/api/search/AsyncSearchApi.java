package io.gannet.api.search;

import io.gannet.api.Events;
import io.gannet.api.Operation;
import io.gannet.api.Request;
import io.gannet.api.Response;
import io.gannet.async.AsyncSearches;
import io.gannet.async.AsyncSearches.Answer;
import io.gannet.async.Snapshot;
import io.gannet.async.Submission;
import io.gannet.async.View;
import io.gannet.common.GannetException;
import io.gannet.common.JsonOut;
import io.gannet.common.Options;
import io.gannet.search.Scope;
import io.gannet.search.SearchOptions;
import io.gannet.search.SearchRequest;
import io.gannet.security.Privilege;
import io.gannet.shard.SearchSource;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.apache.lucene.util.BytesRef;
import org.jspecify.annotations.Nullable;

/** {@code _async_search}. */
public record AsyncSearchApi(Searches searches, AsyncSearches async) {
  private static final String WAIT = "wait_for_completion_timeout";
  private static final String KEEP_ALIVE = "keep_alive";
  private static final String TYPED_KEYS = "typed_keys";
  private static final String INTERMEDIATE = "return_intermediate_results";

  /** An event is repeated after this long, so that no proxy takes the stream for dead. */
  private static final Duration HEARTBEAT = Duration.ofSeconds(30);

  /** A search is its user's own, so whoever else names it gets a 404 and never a 403. */
  public List<Operation> operations() {
    return List.of(
        Operation.of("async_search.submit", Privilege.READ, this::submit)
            .at("POST", "/_async_search", "/{index}/_async_search")
            .taking(Scope.PARAMETERS)
            .taking(SearchOptions.PARAMETERS)
            .taking(SearchSource.PARAMETERS)
            .taking(Searches.STYLE_PARAMETERS)
            .taking(WAIT, KEEP_ALIVE, "keep_on_completion", "scroll")
            .withBody(),
        Operation.of("async_search.get", Privilege.SIGNED_IN, this::get)
            .at("GET", "/_async_search/{id}")
            .taking(WAIT, KEEP_ALIVE, TYPED_KEYS, INTERMEDIATE),
        Operation.of("async_search.status", Privilege.SIGNED_IN, this::status)
            .at("GET", "/_async_search/status/{id}")
            .taking(KEEP_ALIVE),
        Operation.of("async_search.events", Privilege.SIGNED_IN, this::events)
            .at("GET", "/_async_search/{id}/events")
            .taking(KEEP_ALIVE, TYPED_KEYS, INTERMEDIATE)
            .within(Duration.ofDays(1)),
        Operation.of("async_search.delete", Privilege.SIGNED_IN, this::delete)
            .at("DELETE", "/_async_search/{id}"));
  }

  private CompletableFuture<Response> submit(Request request) {
    Options parameters = request.parameters();
    SearchRequest search =
        searches.request(
            Scope.EVERYWHERE.read(parameters),
            SearchSource.withParameters(request.json(), parameters),
            Submission.DEFAULTS.read(parameters),
            searches.style(parameters));
    SearchSource source = search.source();
    if (parameters.has("scroll")) {
      throw GannetException.validation("[scroll] queries are not supported");
    } else if (source.suggest() != null
        && !source.json().has("query")
        && source.query().aggregations() == null) {
      throw GannetException.validation("suggest-only queries are not supported");
    } else if (search.options().preFilterShardSize() != 1) {
      throw GannetException.validation(
          "[pre_filter_shard_size] cannot be changed for async search queries");
    }
    return async
        .submit(
            Submission.of(search, parameters),
            view(parameters, parameters.duration(WAIT, Duration.ofSeconds(1)), View.UNTIL_DONE),
            parameters.duration(KEEP_ALIVE, Duration.ofDays(5)),
            parameters.bool("keep_on_completion", false),
            request.task())
        .thenApply(AsyncSearchApi::whole);
  }

  private CompletableFuture<Response> get(Request request) {
    Options parameters = request.parameters();
    return look(
            request, view(parameters, parameters.duration(WAIT, Duration.ZERO), View.UNTIL_DONE))
        .thenApply(AsyncSearchApi::whole);
  }

  private CompletableFuture<Response> status(Request request) {
    return look(request, View.STATUS)
        .thenApply(
            answer ->
                Response.ok(
                    out -> {
                      Snapshot snapshot = answer.snapshot();
                      snapshot.shards().write(envelope(out, answer));
                      if (!snapshot.isRunning()) {
                        out.field("completion_status", snapshot.status());
                      }
                      out.end();
                    }));
  }

  /** The first look comes before the stream, so that an unknown id is an ordinary 404. */
  private CompletableFuture<Response> events(Request request) {
    return look(request, view(request.parameters(), Duration.ZERO, View.UNTIL_DONE))
        .thenApply(first -> Response.events(new Updates(request, first)));
  }

  /** Each event is the newest state, so a slow listener skips some and holds up nothing. */
  private final class Updates implements Events {
    private final Request request;
    private volatile @Nullable Answer first;
    private volatile long seen;
    private volatile boolean complete;

    Updates(Request request, Answer first) {
      this.request = request;
      this.first = first;
    }

    @Override
    public CompletableFuture<@Nullable Event> next() {
      Answer ready = first;
      first = null;
      if (ready != null || complete) {
        return CompletableFuture.<@Nullable Event>completedFuture(
            ready == null ? null : event(ready));
      }
      View view = view(request.parameters(), HEARTBEAT, seen);
      return request
          .task()
          .within(HEARTBEAT.multipliedBy(4), step -> async.get(id(request), view, null, step))
          .<@Nullable Event>thenApply(this::event);
    }

    private Event event(Answer answer) {
      seen = answer.snapshot().version();
      complete = !answer.snapshot().isRunning();
      return new Event(complete ? "complete" : "partial", whole(answer).body());
    }
  }

  private CompletableFuture<Response> delete(Request request) {
    return async.delete(id(request), request.task()).thenApply(_ -> Response.acknowledged());
  }

  private CompletableFuture<Answer> look(Request request, View view) {
    return async.get(id(request), view, request.parameters().duration(KEEP_ALIVE), request.task());
  }

  private static String id(Request request) {
    return request.parameters().requiredString("id");
  }

  private static View view(Options parameters, Duration patience, long seen) {

    return new View(
        parameters.bool(INTERMEDIATE, true), parameters.bool(TYPED_KEYS, false), patience, seen);
  }

  private static Response whole(Answer answer) {
    Snapshot snapshot = answer.snapshot();
    BytesRef content = snapshot.error() == null ? snapshot.response() : snapshot.error();
    JsonOut out = envelope(new JsonOut(512 + (content == null ? 0 : content.length)), answer);
    if (content != null) {
      out.name(snapshot.error() == null ? "response" : "error").raw(content);
    }
    return Response.json(snapshot.status(), out.end().finish());
  }

  private static JsonOut envelope(JsonOut out, Answer answer) {
    Snapshot snapshot = answer.snapshot();
    out.object();
    if (answer.id() != null) {
      out.field("id", answer.id());
    }
    out.field("is_partial", snapshot.partial())
        .field("is_running", snapshot.isRunning())
        .field("start_time_in_millis", answer.startMillis())
        .field("expiration_time_in_millis", answer.expiryMillis());
    return snapshot.isRunning()
        ? out
        : out.field("completion_time_in_millis", snapshot.completedMillis());
  }
}
