package io.gannet.search.node;

import io.gannet.aggregation.PartialAggregations;
import io.gannet.common.ShardId;
import io.gannet.search.fanout.Phase;
import io.gannet.search.fanout.ShardFailure;
import io.gannet.shard.execution.Statistics;
import io.gannet.shard.execution.TopHits;
import io.gannet.shard.suggest.Suggestions;
import io.gannet.transport.Action;
import java.util.List;
import java.util.Map;
import org.apache.lucene.util.BytesRef;
import org.jspecify.annotations.Nullable;

/** The messages between the coordinator of a search and the nodes that hold its shards. */
public final class Protocol {
  private static final String SEARCH = "indices:data/read/search";

  public static final Action<DfsRequest, DfsReply> DFS =
      new Action<>(SEARCH + "[phase/dfs]", DfsRequest.class, DfsReply.class);
  public static final Action<QueryRequest, QueryReply> QUERY =
      Action.read(SEARCH + "[phase/query]", QueryRequest.class, QueryReply.class);
  public static final Action<FetchRequest, FetchReply> FETCH =
      Action.read(SEARCH + "[phase/fetch]", FetchRequest.class, FetchReply.class);

  /** Frees the readers held for a search that will fetch nothing from the node. */
  public static final Action<String, Void> RELEASE =
      new Action<>(SEARCH + "[free_context]", String.class, Void.class);

  private Protocol() {}

  public record DfsRequest(SearchJob job, List<ShardTarget> shards) {}

  public record DfsReply(Statistics statistics, List<ShardFailure> failures)
      implements Phase.Reply {}

  /** Which hits a node fetches in the same step as the query. */
  public enum Fetch {
    /** None: it holds its readers for the fetch phase. */
    LATER,
    /** All that could be on the page, since other nodes have hits too. */
    CANDIDATES,
    /** Those of the page, since it has every shard. If one fails, this becomes {@link #LATER}. */
    PAGE
  }

  /** The hits that a search returns: {@code size} of them, after the best {@code from}. */
  public record Window(int from, int size) {
    /** The hits of some of the shards that could end up in this window. */
    Window candidates() {
      return new Window(0, size == 0 ? 0 : from + size);
    }
  }

  /**
   * Asks a node to search its shards.
   *
   * @param skip whether to leave out shards that provably have no match
   * @param budgetNanos how long the shards may collect before they return what they have
   * @param concurrency the most shards to search at a time
   * @param useCache whether to use the request cache; null leaves it to each index
   */
  public record QueryRequest(
      SearchJob job,
      List<ShardTarget> shards,
      Window window,
      Fetch fetch,
      boolean skip,
      long budgetNanos,
      int concurrency,
      @Nullable Boolean useCache) {}

  /**
   * The shards of one node, reduced.
   *
   * @param isPage whether {@code hits} is the finished page rather than candidates for it
   * @param suggestions by the position of their shard
   * @param profiles one for each shard that answered, if the search asked for them
   */
  public record QueryReply(
      List<ShardHits> hits,
      boolean isPage,
      Totals totals,
      @Nullable PartialAggregations aggregations,
      Map<Integer, Suggestions> suggestions,
      int skipped,
      List<ShardProfile> profiles,
      List<ShardFailure> failures)
      implements Phase.Reply {}

  /**
   * Hits of one shard, best first.
   *
   * @param target names the checkpoint that the hits' numbers belong to
   * @param json the finished hits, if they have been fetched
   */
  public record ShardHits(ShardTarget target, TopHits hits, @Nullable List<BytesRef> json)
      implements Phase.Target {
    @Override
    public int position() {
      return target.position();
    }

    @Override
    public ShardId shard() {
      return target.shard();
    }
  }

  /**
   * Why a shard was skipped, or else where its search spent the time.
   *
   * @param fetchNanos 0 unless its hits were fetched together with the query
   */
  public record ShardProfile(
      ShardId shard,
      String nodeId,
      @Nullable String skipReason,
      @Nullable BytesRef json,
      long fetchNanos) {}

  public record FetchRequest(SearchJob job, List<ShardHits> shards) {}

  public record FetchReply(List<Fetched> shards, List<ShardFailure> failures)
      implements Phase.Reply {}

  public record Fetched(int position, List<BytesRef> json, long nanos) {}
}
