package io.gannet.scroll;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.gannet.common.GannetException;
import io.gannet.common.Json;
import io.gannet.search.Plan;
import io.gannet.search.Scope;
import io.gannet.search.SearchCoordinator;
import io.gannet.search.SearchOptions;
import io.gannet.search.SearchRequest;
import io.gannet.search.SearchResult;
import io.gannet.search.ShardCounts;
import io.gannet.search.node.Repeatable;
import io.gannet.search.node.SearchJob;
import io.gannet.shard.SearchSource;
import io.gannet.shard.execution.QuerySpec;
import io.gannet.task.Task;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** Pinned checkpoints that any number of different searches can read. */
public final class PointsInTime {
  private static final String KIND = "point in time";

  private final SearchCoordinator coordinator;
  private final Cursors cursors;

  public record Opened(String id, ShardCounts shards) {}

  /** One search, which an export follows with the same one after its last hit. */
  private record Search(PointsInTime all, Cursor cursor, SearchRequest request)
      implements ReadAhead.Step {
    @Override
    public Object identity() {
      // Trees are equal whatever the order of their members, but a sort's order has a meaning.
      JsonNode body = request.source().json();
      return Arrays.asList(
          body, Json.text(body.path("sort")), request.options(), request.watcher());
    }

    @Override
    public CompletableFuture<SearchResult> run(Task task) {
      Plan plan = all.cursors.plan(cursor, cursor.shards());
      return all.coordinator.search(cursor.id(), SearchJob.Kind.PINNED, plan, request, task);
    }

    @Override
    public @Nullable Search after(SearchResult page) {
      JsonNode last = isPlainPaging() ? Json.parse(page.page().hits().getLast()).get("sort") : null;
      if (last == null) {
        return null;
      }
      ObjectNode body = Json.object().setAll((ObjectNode) request.source().json());
      SearchSource next = SearchSource.parse(body.set("search_after", last));
      return new Search(all, cursor, new SearchRequest(request.scope(), next, request.options()));
    }

    /** Whether the next page is only hits, and the same now as when the client asks for it. */
    private boolean isPlainPaging() {
      QuerySpec spec = request.source().query();
      return request.watcher() == null
          && spec.from() == 0
          && spec.aggregations() == null
          && spec.collapse() == null
          && !spec.profile()
          && spec.lookups().isEmpty()
          && Repeatable.test(request.source().json())
          && cursor.shards().stream().allMatch(shard -> shard.filter() == null);
    }
  }

  public PointsInTime(SearchCoordinator coordinator, Cursors cursors) {
    this.coordinator = coordinator;
    this.cursors = cursors;
  }

  public CompletableFuture<Opened> open(
      Scope scope, Duration requested, boolean allowPartial, Task task) {
    Duration keepAlive = cursors.checked(requested);
    return coordinator
        .plan(scope, task)
        .thenCompose(plan -> cursors.open(plan, null, keepAlive, allowPartial, -1, task))
        .thenApply(
            cursor -> {
              var _ = cursors.renew(cursor, null);
              int total = cursor.shards().size() + cursor.missing().size();
              return new Opened(
                  ScrollId.start(cursor.id(), 0, 0).encode(),
                  new ShardCounts(total, 0, cursor.missing()));
            });
  }

  /** A lost shard is an error unless the request allows it, or an export could end short. */
  public CompletableFuture<SearchResult> search(
      SearchRequest request, SearchSource.Pit pit, Task task) {
    if (!request.scope().equals(Scope.EVERYWHERE)) {
      throw GannetException.validation(
          "[indices], [routing], [preference] and index options cannot be used with point in time");
    }
    Duration keepAlive = pit.keepAlive() == null ? null : cursors.checked(pit.keepAlive());
    SearchOptions options = request.options();
    SearchRequest strict =
        options.allowPartial() == null
            ? new SearchRequest(
                request.scope(), request.source(), options.strict(), request.watcher())
            : request;
    return cursors
        .find(ScrollId.decode(pit.id(), KIND).cursor(), false, task)
        .thenCompose(
            found -> {
              Cursor cursor = found.cursor();
              if (cursor.scroll() != null) {
                throw GannetException.illegalArgument(
                    "this is the id of a scroll, not of a " + KIND);
              }
              return cursors
                  .keepDuring(
                      cursor,
                      keepAlive,
                      () -> cursors.ahead().page(new Search(this, cursor, strict), task))
                  .thenApply(result -> Cursors.account(cursor, result, result.totals()));
            });
  }

  /** Counts the shards freed. */
  public CompletableFuture<Integer> close(String id, Task task) {
    return cursors.close(List.of(ScrollId.decode(id, KIND).cursor()), task);
  }
}
