package io.gannet.scroll;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.gannet.cluster.Cluster;
import io.gannet.common.GannetException;
import io.gannet.common.Json;
import io.gannet.script.Script;
import io.gannet.scroll.CursorHolder.Given;
import io.gannet.search.Plan;
import io.gannet.search.SearchCoordinator;
import io.gannet.search.SearchOptions;
import io.gannet.search.SearchRequest;
import io.gannet.search.SearchResult;
import io.gannet.search.node.Protocol.Window;
import io.gannet.search.node.SearchJob;
import io.gannet.search.node.ShardTarget;
import io.gannet.search.node.Totals;
import io.gannet.shard.SearchSource;
import io.gannet.shard.execution.QuerySpec;
import io.gannet.shard.execution.ScriptSort;
import io.gannet.shard.execution.SortSpec;
import io.gannet.task.Task;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** Pages through a search on pinned checkpoints. A page is whole or it is an error. */
public final class Scrolls {
  private final SearchCoordinator coordinator;
  private final Cursors cursors;
  private final Cluster cluster;

  /** A page, and the id that asks for the one after it. */
  public record Page(SearchResult result, String nextId) {}

  /** The page after a place. */
  private record Next(Scrolls scrolls, Cursor cursor, ScrollId place) implements ReadAhead.Step {
    @Override
    public Object identity() {
      return place;
    }

    @Override
    public CompletableFuture<SearchResult> run(Task task) {
      return scrolls.nextPage(cursor, place, task);
    }

    @Override
    public Next after(SearchResult page) {
      return new Next(scrolls, cursor, place.after(page.page().lastHits()));
    }
  }

  public Scrolls(SearchCoordinator coordinator, Cursors cursors, Cluster cluster) {
    this.coordinator = coordinator;
    this.cursors = cursors;
    this.cluster = cluster;
  }

  public CompletableFuture<Page> open(SearchRequest request, Duration requested, Task task) {
    refuseWhatCannotScroll(request);
    Duration keepAlive = cursors.checked(requested);
    SearchSource source = request.source();
    boolean scan = request.options().type() == SearchOptions.Type.SCAN;
    ObjectNode body = Json.object().setAll((ObjectNode) source.json());
    body.put("track_total_hits", true);
    if (scan) {
      body.put("sort", SortSpec.DOC);
    }
    ObjectNode firstBody = Json.object().setAll(body);
    firstBody.put("size", scan ? 0 : source.query().size());
    body.remove(List.of("aggs", "aggregations", "suggest", "profile"));
    boolean allowPartial = Boolean.TRUE.equals(request.options().allowPartial());
    long now = task.clock().epochMillis();
    return coordinator
        .plan(request.scope(), task)
        .thenCompose(
            plan ->
                coordinator
                    .lookUp(source, plan, task)
                    .thenCompose(
                        lookups -> {
                          Cursor.Scroll scroll =
                              new Cursor.Scroll(body, request.options().strict(), now, lookups);
                          Plan fitted = plan.fit(request, true, cluster.state(), task);
                          return cursors
                              .open(
                                  fitted,
                                  scroll,
                                  keepAlive,
                                  allowPartial,
                                  source.timeoutMillis(),
                                  task)
                              .thenCompose(cursor -> firstPage(cursor, scroll, firstBody, task));
                        }));
  }

  private CompletableFuture<Page> firstPage(
      Cursor cursor, Cursor.Scroll scroll, ObjectNode body, Task task) {
    SearchSource source = SearchSource.parse(body);
    Window window = new Window(0, source.query().size());
    return cursors
        .keepDuring(
            cursor,
            null,
            () -> run(cursor, scroll, SearchJob.Kind.PINNED, source, cursor.shards(), window, task))
        .whenComplete(
            (result, _) -> {
              if (result == null) {
                var _ = cursors.close(List.of(cursor.id()), task);
              }
            })
        .thenApply(
            result -> {
              Totals totals = result.totals();
              ScrollId first =
                  ScrollId.start(cursor.id(), totals.hits(), totals.maxScore())
                      .after(result.page().lastHits());

              return new Page(Cursors.account(cursor, result, totals), first.encode());
            });
  }

  /** The page after the one that gave this id; a null keep-alive repeats the last one. */
  public CompletableFuture<Page> next(String scrollId, @Nullable Duration requested, Task task) {
    ScrollId id = ScrollId.decode(scrollId, "scroll");
    Duration keepAlive = requested == null ? null : cursors.checked(requested);
    return cursors
        .find(id.cursor(), id.isFirst(), task)
        .thenCompose(
            found -> {
              Given last = id.isFirst() ? found.furthest() : null;
              return (last == null
                      ? CompletableFuture.completedFuture(id)
                      : cursors.placeAfter(last, task))
                  .thenCompose(place -> turn(found.cursor(), place, keepAlive, id.isFirst(), task));
            });
  }

  private CompletableFuture<Page> turn(
      Cursor cursor,
      ScrollId place,
      @Nullable Duration keepAlive,
      boolean mustBeRemembered,
      Task task) {
    return cursors
        .keepDuring(
            cursor, keepAlive, () -> cursors.ahead().page(new Next(this, cursor, place), task))
        .thenCompose(result -> give(cursor, place, result, mustBeRemembered, task));
  }

  private CompletableFuture<SearchResult> nextPage(Cursor cursor, ScrollId place, Task task) {
    Cursor.Scroll scroll = cursor.scroll();
    if (scroll == null) {
      throw GannetException.illegalArgument("this is the id of a point in time, not of a scroll");
    }
    SearchSource source = SearchSource.parse(scroll.body());
    List<ShardTarget> shards = new ArrayList<>(cursor.shards().size());
    for (ShardTarget target : cursor.shards()) {
      shards.add(target.continuing(place.lastHits().get(target.position())));
    }
    boolean scan = scroll.options().type() == SearchOptions.Type.SCAN;
    long size = (long) source.query().size() * (scan ? shards.size() : 1);
    Window window = new Window(0, Math.clamp(size, 0, Integer.MAX_VALUE));
    return run(cursor, scroll, SearchJob.Kind.NEXT_PAGE, source, shards, window, task);
  }

  /** A client that resends the first id relies on the holders to remember this page. */
  private CompletableFuture<Page> give(
      Cursor cursor, ScrollId place, SearchResult result, boolean mustBeRemembered, Task task) {
    task.check();
    // A scroll with no hits has only one place to name.
    ScrollId next = place.total() == 0 ? place : place.after(result.page().lastHits());
    Totals totals = new Totals(place.total(), true, place.maxScore(), false, false);
    Page page = new Page(Cursors.account(cursor, result, totals), next.encode());
    Given given = cursors.given(place, next);
    CompletableFuture<?> renewed = cursors.renew(cursor, given);
    task.onLostAnswer(
        () -> {
          var _ = cursors.renew(cursor, given.lost());
        });
    return mustBeRemembered
        ? renewed.thenApply(_ -> page)
        : CompletableFuture.completedFuture(page);
  }

  private CompletableFuture<SearchResult> run(
      Cursor cursor,
      Cursor.Scroll scroll,
      SearchJob.Kind kind,
      SearchSource source,
      List<ShardTarget> shards,
      Window window,
      Task task) {
    SearchJob job = SearchJob.of(cursor.id(), kind, source, scroll.nowMillis(), scroll.lookups());
    return coordinator.run(job, cursors.plan(cursor, shards), scroll.options(), window, null, task);
  }

  /** Frees these scrolls, or all of them if there are no ids, and counts their shards. */
  public CompletableFuture<Integer> clear(List<String> scrollIds, Task task) {
    return cursors.close(
        scrollIds.stream().map(id -> ScrollId.decode(id, "scroll").cursor()).toList(), task);
  }

  private static void refuseWhatCannotScroll(SearchRequest request) {
    QuerySpec spec = request.source().query();
    SearchOptions.Type type = request.options().type();
    refuseIf(type == SearchOptions.Type.COUNT, "[search_type] cannot be [count]");
    refuseIf(request.source().pit() != null, "using [point in time] is not allowed");
    refuseIf(spec.from() > 0, "using [from] is not allowed");
    refuseIf(spec.size() == 0, "[size] cannot be [0]");
    refuseIf(!spec.rescore().isEmpty(), "using [rescore] is not allowed");
    refuseIf(!spec.searchAfter().isEmpty(), "[search_after] cannot be used");
    refuseIf(spec.collapse() != null, "cannot use `collapse`");
    refuseIf(
        Boolean.TRUE.equals(request.options().requestCache()), "[request_cache] cannot be used");
    // A page continues after the last sort value, so values that change would never end.
    refuseIf(
        spec.sort().stream()
            .anyMatch(
                by ->
                    by.computed() instanceof ScriptSort sort
                        && !Script.isRepeatable(sort.script().source())),
        "a [sort] script cannot use a random number or the time");
    refuseIf(
        request.source().json().has("track_total_hits")
            && spec.trackTotalHits() != QuerySpec.EXACT_TOTAL,
        "disabling [track_total_hits] is not allowed");
    refuseIf(
        type == SearchOptions.Type.SCAN
            && spec.sort().stream().anyMatch(by -> !by.field().equals(SortSpec.DOC)),
        "[search_type=scan] cannot [sort]");
  }

  private static void refuseIf(boolean wrong, String what) {
    if (wrong) {
      throw GannetException.validation(what + " in a scroll context");
    }
  }
}
