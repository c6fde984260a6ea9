package io.gannet.query;

import io.gannet.common.GannetException;
import java.io.IOException;
import org.apache.lucene.index.LeafReaderContext;
import org.apache.lucene.util.IOFunction;

/** A number for each document, from its values and its score so far. */
interface Scoring {
  /** Reads one segment, on one thread and in ascending order. */
  interface Leaf {
    double of(int doc, float score) throws IOException;
  }

  /** A scoring as parsed, before it knows any mapping. */
  interface Unbound {
    Scoring bind(QueryContext context) throws IOException;
  }

  Leaf open(LeafReaderContext leaf) throws IOException;

  /** The greatest value in a segment; infinite if that is unknown, or if any document may fail. */
  default double max(LeafReaderContext leaf) throws IOException {
    return Double.POSITIVE_INFINITY;
  }

  /** The same scoring, for one that never fails nor exceeds 1. */
  static Scoring atMostOne(Scoring scoring) {
    return new Bounded(scoring, _ -> 1.0);
  }

  record Bounded(Scoring scoring, IOFunction<LeafReaderContext, Double> bound) implements Scoring {
    @Override
    public Leaf open(LeafReaderContext leaf) throws IOException {
      return scoring.open(leaf);
    }

    @Override
    public double max(LeafReaderContext leaf) throws IOException {
      return bound.apply(leaf);
    }
  }

  /** Refuses what cannot be a score. */
  static double checked(double value, String source) {
    if (!(value >= 0)) {
      throw GannetException.illegalArgument(
          source + " produced an invalid score [" + value + "]; a score must not be negative");
    }
    return value;
  }
}
