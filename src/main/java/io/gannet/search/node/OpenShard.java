package io.gannet.search.node;

import io.gannet.mapping.Mapping;
import io.gannet.query.Queries;
import io.gannet.query.QueryLimits;
import io.gannet.search.node.ReaderHolds.Held;
import io.gannet.shard.SearchSource;
import io.gannet.shard.execution.CanMatch;
import io.gannet.shard.execution.DfsPhase;
import io.gannet.shard.execution.QueryPhase;
import io.gannet.shard.execution.QueryResult;
import io.gannet.shard.execution.SearchCaches;
import io.gannet.shard.execution.ShardRequest;
import io.gannet.shard.execution.ShardSearcher;
import io.gannet.shard.execution.SpareCores;
import io.gannet.shard.execution.Statistics;
import io.gannet.shard.execution.TopHits;
import io.gannet.shard.fetch.FetchPhase;
import io.gannet.shard.fetch.SharedFetch;
import io.gannet.shard.store.ShardReader;
import io.gannet.shard.suggest.Suggest;
import io.gannet.shard.suggest.Suggestions;
import io.gannet.task.Task;
import java.io.IOException;
import java.util.IdentityHashMap;
import java.util.List;
import org.apache.lucene.util.BytesRef;
import org.jspecify.annotations.Nullable;

/** One search on one reader, which it owns. The skip, the query and the fetch all see the same. */
final class OpenShard implements AutoCloseable {
  private final Held held;
  private final SearchJob job;
  private final SearchSource source;
  private final ShardTarget target;
  private final SearchCaches caches;
  private final ShardSearcher searcher;

  OpenShard(
      Held held,
      SearchJob job,
      SearchSource source,
      ShardTarget target,
      long budgetNanos,
      QueryLimits limits,
      SearchCaches caches,
      Task task) {
    this.held = held;
    this.job = job;
    this.source = source;
    this.target = target;
    this.caches = caches;
    ShardRequest request =
        new ShardRequest(
            target.shard().index(),
            target.shard().shard(),
            target.position(),
            job.nowMillis(),
            target.boost(),
            target.filter() == null ? null : Queries.parse(target.filter()),
            job.statistics(),
            budgetNanos,
            target.slice(),
            job.lookups());
    searcher = new ShardSearcher(held.reader(), request, source.query(), caches, task);
    searcher.context().limitedBy(limits);
  }

  ShardReader reader() {
    return held.reader();
  }

  int documentCount() {
    return held.reader().reader().maxDoc();
  }

  Statistics statistics() throws IOException {
    return DfsPhase.run(searcher);
  }

  /**
   * The proof that the shard has nothing to add, or null if it may have.
   *
   * @param passed the mappings, with their limits, under which the request has been found valid
   */
  @Nullable String skipReason(IdentityHashMap<Mapping, QueryLimits> passed) throws IOException {
    if (source.suggest() != null) {
      return null;
    }
    QueryLimits limits = searcher.context().limits();
    if (!limits.equals(passed.get(searcher.mapping()))) {
      searcher.validate();
      passed.put(searcher.mapping(), limits);
    }
    CanMatch.Verdict verdict = CanMatch.check(searcher);
    return verdict.mayMatch() ? null : verdict.reason();
  }

  boolean wantsHits() {
    return source.query().size() > 0;
  }

  /** What the request cache knows this search by, or null if its result must not be kept. */
  RequestCache.@Nullable Question question() {
    if (job.kind() == SearchJob.Kind.NEXT_PAGE
        || source.query().profile()
        || !Repeatable.test(job, target)) {
      return null;
    }
    return new RequestCache.Question(
        job.body(), target, job.lookups(), job.statistics(), searcher.context().limits());
  }

  QueryResult query(SpareCores cores) throws IOException {
    if (job.kind() == SearchJob.Kind.LIVE) {
      reader().noteSearch();
    }
    trackFilters();
    searcher.helpedBy(cores);
    return job.kind() == SearchJob.Kind.NEXT_PAGE
        ? QueryPhase.next(searcher, target.after(), held.buffer())
        : QueryPhase.run(searcher, FetchPhase.loader(searcher));
  }

  @Nullable Suggestions suggestions() throws IOException {
    Suggest suggest = source.suggest();
    return suggest == null ? null : suggest.run(searcher, source.fetch());
  }

  List<BytesRef> fetch(TopHits hits, SpareCores cores) throws IOException {
    trackFilters();
    return SharedFetch.run(searcher, source.fetch(), hits, cores);
  }

  private void trackFilters() {
    caches.filters().track(target.shard(), reader().reader());
  }

  @Override
  public void close() {
    held.reader().close();
  }
}
