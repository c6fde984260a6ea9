package io.gannet.search;

import io.gannet.search.node.Protocol.Fetched;
import io.gannet.search.node.Protocol.ShardHits;
import io.gannet.search.node.Protocol.Window;
import io.gannet.search.node.Ranking;
import io.gannet.shard.execution.Position;
import io.gannet.shard.execution.QuerySpec;
import io.gannet.shard.execution.TopHits;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.lucene.util.BytesRef;
import org.jspecify.annotations.Nullable;

/** The hits that a search returns, chosen from all shards' candidates and filled in as fetched. */
public final class Page {
  private final List<ShardHits> candidates;
  private final Ranking ranking;
  private final Map<Integer, List<BytesRef>> fetched = new HashMap<>();
  private @Nullable List<BytesRef> finished;
  private long bytes;

  Page(QuerySpec spec, List<ShardHits> candidates, Window window) {
    this.candidates = candidates;
    candidates.sort(Comparator.comparingInt(ShardHits::position));
    List<TopHits> lists = new ArrayList<>(candidates.size());
    candidates.forEach(shard -> lists.add(shard.hits()));
    ranking = Ranking.of(spec, lists, window);
  }

  /** The winners that did not come fetched. */
  List<ShardHits> toFetch() {
    List<ShardHits> wanted = new ArrayList<>();
    for (int list = 0; list < candidates.size(); list++) {
      TopHits winners = ranking.winners().get(list);
      if (candidates.get(list).json() == null && winners.size() > 0) {
        wanted.add(new ShardHits(candidates.get(list).target(), winners, null));
      }
    }
    return wanted;
  }

  void fill(Fetched shard) {
    fetched.put(shard.position(), shard.json());
  }

  /** The finished hits in order, without those of a shard whose fetch failed. */
  public List<BytesRef> hits() {
    if (finished == null) {
      finished = gather();
      for (BytesRef hit : finished) {
        bytes += hit.length + 1;
      }
    }
    return finished;
  }

  /** The length of the finished hits, with a comma for each. */
  public long bytes() {
    hits();
    return bytes;
  }

  private List<BytesRef> gather() {
    List<@Nullable List<BytesRef>> winners = new ArrayList<>(candidates.size());
    candidates.forEach(shard -> winners.add(fetched.get(shard.position())));
    List<BytesRef> hits = new ArrayList<>(ranking.page().size());
    int[] taken = new int[candidates.size()];
    for (int place = 0; place < ranking.page().size(); place++) {
      int list = ranking.page().lists()[place];
      List<BytesRef> byRank = candidates.get(list).json();
      List<BytesRef> inOrder = winners.get(list);
      if (byRank != null) {
        hits.add(byRank.get(ranking.page().ranks()[place]));
      } else if (inOrder != null) {
        hits.add(inOrder.get(taken[list]++));
      }
    }
    return hits;
  }

  /** The last hit of each shard that has one on this page, by the shard's position. */
  public Map<Integer, Position> lastHits() {
    Map<Integer, Position> last = new HashMap<>();
    for (int list = 0; list < candidates.size(); list++) {
      TopHits winners = ranking.winners().get(list);
      if (winners.size() > 0) {
        last.put(candidates.get(list).position(), winners.position(winners.size() - 1));
      }
    }
    return last;
  }
}
