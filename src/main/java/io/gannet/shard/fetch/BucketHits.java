package io.gannet.shard.fetch;

import com.fasterxml.jackson.databind.JsonNode;
import io.gannet.aggregation.core.HitLoader;
import io.gannet.common.Options;
import io.gannet.query.QueryParser;
import io.gannet.shard.execution.BucketSort;
import io.gannet.shard.execution.ShardSearcher;
import io.gannet.shard.execution.SortSpec;
import io.gannet.shard.execution.TopHits;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.apache.lucene.index.LeafReaderContext;
import org.apache.lucene.util.BytesRef;

/** Sorts and fetches the hits of one {@code top_hits} aggregation. */
final class BucketHits implements HitLoader.Hits {
  private final BucketSort sort;
  private final boolean scored;
  private final FetchPhase fetch;

  BucketHits(ShardSearcher shard, JsonNode json) throws IOException {
    Options options = Options.of(json, "top_hits");
    QueryParser queries = new QueryParser();
    FetchSpec spec = FetchSpec.parse(options, queries);
    sort = new BucketSort(shard, SortSpec.parse(options.list("sort"), queries));
    scored = options.bool("track_scores", false) || sort.needsScores();
    options.finish();
    fetch = new FetchPhase(shard, spec, sort.shown());
  }

  @Override
  public boolean needsScores() {
    return scored;
  }

  @Override
  public int width() {
    return sort.width();
  }

  @Override
  public HitLoader.Keys open(LeafReaderContext segment) throws IOException {
    return sort.open(segment);
  }

  @Override
  public List<HitLoader.Loaded> load(int[] docs, float[] scores) throws IOException {
    float[] shown = scores.clone();
    if (!scored) {
      Arrays.fill(shown, Float.NaN);
    }
    TopHits hits = sort.hits(docs, shown);
    List<HitLoader.Loaded> loaded = new ArrayList<>(docs.length);
    for (BytesRef json : fetch.render(hits)) {
      loaded.add(new HitLoader.Loaded(sort.order(hits, loaded.size()), json));
    }
    return loaded;
  }

  @Override
  public JsonNode source(int doc) throws IOException {
    return fetch.parsedSource(doc);
  }
}
