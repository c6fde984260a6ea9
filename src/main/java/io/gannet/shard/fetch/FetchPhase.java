package io.gannet.shard.fetch;

import com.fasterxml.jackson.databind.JsonNode;
import io.gannet.aggregation.core.HitLoader;
import io.gannet.common.Account;
import io.gannet.common.Json;
import io.gannet.common.JsonOut;
import io.gannet.common.Scratch;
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
import org.apache.lucene.util.IOSupplier;
import org.jspecify.annotations.Nullable;

/** Renders hits as finished JSON. Documents are read in index order, whatever their ranks. */
public final class FetchPhase {
  private static final int BUFFER_BYTES = 256 << 10;
  private static final String PURPOSE = "fetched hits";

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

  /** What reading one document takes beside its hit. */
  private final Scratch scratch;

  /** A guess, until some hits have been seen. */
  private long bytesPerHit = 640;

  FetchPhase(ShardSearcher shard, FetchSpec spec, ShardSort sort) throws IOException {
    this.shard = shard;
    this.spec = spec;
    this.sort = sort;
    scratch = new Scratch(shard.task());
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
      JsonOut out =
          new JsonOut(Math.min(BUFFER_BYTES, bytesPerHit * (to - first)), shard.task(), PURPOSE);
      long nearlyFull = Math.max(0, BUFFER_BYTES - Math.max(4096, bytesPerHit));
      for (; next < to && out.length() <= nearlyFull; next++) {
        if (next % 64 == 63 || bytesPerHit > Account.SMALL_ARRAY || !steps.isEmpty()) {
          shard.task().check();
        }
        int start = out.length();
        int doc = hits.docs()[ranks[next]];
        try (scratch) {
          write(out, hits, ranks[next], leaves.get(ReaderUtil.subIndex(doc, leaves)));
        }
        BytesRef hit = out.finish();
        hit.offset = start;
        hit.length -= start;
        rendered[ranks[next]] = hit;
      }
      int room = out.finish().bytes.length;
      if (room <= Account.SMALL_ARRAY) {
        // A larger buffer has charged for itself, but small ones add up too.
        shard.task().charge(room, PURPOSE);
      }
      bytesPerHit = out.length() * 5L / 4 / (next - first);
    }
  }

  private void write(JsonOut out, TopHits hits, int rank, LeafReaderContext leaf)
      throws IOException {
    int doc = hits.docs()[rank];
    boolean versions = spec.version() || spec.seqNoPrimaryTerm();
    NestedObject nested = NestedObject.of(shard, leaf, doc);
    int root = nested == null ? doc : nested.root();
    boolean whole = showsSource() || nested != null;
    StoredDocument stored =
        !whole
            ? loader.identify(root, versions, scratch)
            : versions ? loader.load(root, scratch) : loader.loadWithoutVersions(root, scratch);
    out.object().raw(indexMember);
    writeMetadata(out, stored, hits.scores()[rank]);
    if (nested != null) {
      NestedSource.writeIdentity(out, nested);
      stored = NestedSource.narrow(stored, nested, scratch);
    }
    if (showsSource()) {
      out.name(SOURCE).raw(shownSource(stored, nested));
    }
    if (!steps.isEmpty() || !hits.groups().isEmpty()) {
      BytesRef loaded = stored.source();
      IOSupplier<BytesRef> source =
          () -> whole ? loaded : loader.loadWithoutVersions(root, scratch).source();
      Hit hit = new Hit(leaf, doc, root, hits.scores()[rank], stored, source, scratch);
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

  private boolean showsSource() {
    return spec.source().enabled() && shard.mapping().sourceEnabled();
  }

  private BytesRef shownSource(StoredDocument stored, @Nullable NestedObject nested) {
    BytesRef source =
        spec.source()
            .apply(shard.mapping().sourcePatterns().apply(stored.source(), scratch), scratch);
    return nested == null ? source : NestedSource.unwrap(source, nested);
  }

  /** The source that a hit would show, which stays charged until the next is read. */
  JsonNode parsedSource(int doc) throws IOException {
    scratch.close();
    if (!showsSource()) {
      return Json.NODES.missingNode();
    }
    List<LeafReaderContext> leaves = shard.getLeafContexts();
    NestedObject nested = NestedObject.of(shard, leaves.get(ReaderUtil.subIndex(doc, leaves)), doc);
    StoredDocument stored =
        loader.loadWithoutVersions(nested == null ? doc : nested.root(), scratch);
    return scratch.parseDocument(
        shownSource(
            nested == null ? stored : NestedSource.narrow(stored, nested, scratch), nested));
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
