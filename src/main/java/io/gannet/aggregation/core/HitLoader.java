package io.gannet.aggregation.core;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import java.util.List;
import org.apache.lucene.index.LeafReaderContext;
import org.apache.lucene.util.BytesRef;

/** Lent by the shard, which knows how to sort and fetch, to aggregations that return documents. */
public interface HitLoader {
  /**
   * Reads the search options of one aggregation ({@code sort}, {@code _source}, {@code highlight}
   * and so on, without {@code from} and {@code size}), refusing bad ones as a search would.
   */
  Hits prepare(JsonNode options) throws IOException;

  /** Sorts and renders hits as one aggregation asked. */
  interface Hits {
    boolean needsScores();

    /** How many longs make up the sort key of a document. */
    int width();

    Keys open(LeafReaderContext segment) throws IOException;

    /** The hits of these documents, numbered in the shard, in the order given. */
    List<Loaded> load(int[] docs, float[] scores) throws IOException;

    /** What a hit would show as its source. It stays charged only until the next call. */
    JsonNode source(int doc) throws IOException;
  }

  /** Reads sort keys that hold for the whole shard: the least is the best. */
  interface Keys {
    /** Documents must ascend. */
    void read(int doc, float score, long[] out) throws IOException;
  }

  /** A finished hit. Among those of all shards, the least {@code order} is the best. */
  record Loaded(BytesRef order, BytesRef json) {}
}
