package io.gannet.shard.fetch;

import io.gannet.aggregation.core.HitLoader;
import io.gannet.common.JsonOut;
import io.gannet.common.MemoryBudget;
import io.gannet.shard.execution.Collapse;
import io.gannet.shard.execution.NestedObject;
import io.gannet.shard.execution.ShardSearcher;
import io.gannet.shard.execution.ShardSort;
import io.gannet.shard.execution.TopHits;
import io.gannet.shard.store.DocumentLoader;
import io.gannet.shard.store.StoredDocument;
import java.io.IOException;
import java.util.Arrays;
import java.util.List;
import org.apache.lucene.index.LeafReaderContext;
import org.apache.lucene.index.ReaderUtil;
import org.apache.lucene.util.BytesRef;

/** Renders hits as finished JSON. Documents are read in index order, whatever their ranks. */
public final class FetchPhase {
  private static final int CHARGE_STEP = 256 << 10;

  // Every hit has these, and copying them is cheaper than encoding them.
  private static final BytesRef ID = JsonOut.encodedName("_id");
  private static final BytesRef SOURCE = JsonOut.encodedName("_source");
  private static final BytesRef NO_SCORE = new BytesRef("\"_score\":null");

  private final ShardSearcher shard;
  private final FetchSpec spec;
  private final ShardSort sort;
  private final DocumentLoader loader;
  private final List<FetchSubPhase.Step> steps;
  private final BytesRef indexMember;

  /** A guess, until some hits have been seen. */
  private long bytesPerHit = 640;

  FetchPhase(ShardSearcher shard, FetchSpec spec, ShardSort sort) throws IOException {
    this.shard = shard;
    this.spec = spec;
    this.sort = sort;
    loader = shard.shard().loader().overwriting();
    indexMember = new JsonOut(48).field("_index", shard.request().index()).finish();
    steps = FetchSubPhase.prepareAll(spec.subPhases(), shard);
  }

  /** One JSON object for each hit, in the order given. Their memory is charged to the task. */
  public static List<BytesRef> run(ShardSearcher shard, FetchSpec spec, TopHits hits)
      throws IOException {
    return hits.size() == 0 ? List.of() : new FetchPhase(shard, spec, shard.sort()).render(hits);
  }

  /** The same for documents that the request's sort has not ranked. */
  public static List<BytesRef> unsorted(ShardSearcher shard, FetchSpec spec, TopHits hits)
      throws IOException {
    return new FetchPhase(shard, spec, new ShardSort(shard, List.of())).render(hits);
  }

  /** What the query phase lends to aggregations that return documents. */
  public static HitLoader loader(ShardSearcher shard) {
    return options -> new BucketHits(shard, options);
  }

  boolean hasSteps() {
    return !steps.isEmpty();
  }

  List<BytesRef> render(TopHits hits) throws IOException {
    BytesRef[] rendered = new BytesRef[hits.size()];
    render(hits, hits.ranksByDoc(), 0, rendered.length, rendered);
    return Arrays.asList(rendered);
  }

  /** Renders a stretch of the ranks, which are in index order, each into its place. */
  void render(TopHits hits, int[] ranks, int from, int to, BytesRef[] rendered) throws IOException {
    List<LeafReaderContext> leaves = shard.getLeafContexts();
    // One buffer after another, since growing one would copy all the hits so far.
    for (int next = from; next < to; ) {
      int first = next;
      JsonOut out = new JsonOut((int) Math.min(CHARGE_STEP, bytesPerHit * (to - first)));
      long nearlyFull = Math.max(0, CHARGE_STEP - Math.max(4096, bytesPerHit));
      for (; next < to && out.length() <= nearlyFull; next++) {
        if (next % 64 == 63 || !steps.isEmpty()) {
          shard.task().check();
        }
        int start = out.length();
        int doc = hits.docs()[ranks[next]];
        write(out, hits, ranks[next], leaves.get(ReaderUtil.subIndex(doc, leaves)));
        BytesRef hit = out.finish();
        hit.offset = start;
        hit.length -= start;
        rendered[ranks[next]] = hit;
      }
      int last = ranks[next - 1];
      if (next - first == 1 && out.length() > CHARGE_STEP) {
        // A large hit has left its buffer up to half empty.
        rendered[last] = BytesRef.deepCopyOf(rendered[last]);
      }
      shard.task().charge(MemoryBudget.arrayBytes(rendered[last].bytes.length), "fetched hits");
      bytesPerHit = out.length() * 5L / 4 / (next - first);
    }
  }

  private void write(JsonOut out, TopHits hits, int rank, LeafReaderContext leaf)
      throws IOException {
    int doc = hits.docs()[rank];
    boolean versions = spec.version() || spec.seqNoPrimaryTerm();
    NestedObject nested = NestedObject.of(shard, leaf, doc);
    int root = nested == null ? doc : nested.root();
    StoredDocument stored = versions ? loader.load(root) : loader.loadWithoutVersions(root);
    out.object().raw(indexMember);
    writeMetadata(out, stored, hits.scores()[rank]);
    if (nested != null) {
      NestedSource.writeIdentity(out, nested);
      stored = NestedSource.narrow(stored, nested);
    }
    if (spec.source().enabled() && shard.mapping().sourceEnabled()) {
      BytesRef source =
          spec.source().apply(shard.mapping().sourcePatterns().apply(stored.source()));
      out.name(SOURCE).raw(nested == null ? source : NestedSource.unwrap(source, nested));
    }
    if (!steps.isEmpty() || !hits.groups().isEmpty()) {
      Hit hit = new Hit(leaf, doc, root, hits.scores()[rank], stored);
      for (FetchSubPhase.Step step : steps) {
        step.process(hit, out);
      }
      Collapse collapse = shard.spec().collapse();
      if (collapse != null && !hits.groups().isEmpty() && hits.groups().get(rank) != null) {
        hit.putField(collapse.field(), hits.groups().subList(rank, rank + 1));
      }
      hit.writeFields(out);
    }
    sort.write(out, hits, rank);
    out.end();
  }

  private void writeMetadata(JsonOut out, StoredDocument stored, float score) {
    if (spec.identified()) {
      out.name(ID).value(stored.id());
    }
    if (spec.version()) {
      out.field("_version", stored.version());
    }
    if (spec.seqNoPrimaryTerm()) {
      out.field("_seq_no", stored.seqNo()).field("_primary_term", stored.term());
    }
    if (Float.isNaN(score)) {
      out.raw(NO_SCORE);
    } else {
      out.field("_score", score);
    }
    if (spec.identified() && stored.routing() != null) {
      out.field("_routing", stored.routing());
    }
  }
}
