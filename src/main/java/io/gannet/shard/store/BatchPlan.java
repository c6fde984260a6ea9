package io.gannet.shard.store;

import io.gannet.common.GannetException;
import io.gannet.common.ShardId;
import io.gannet.mapping.ParsedDocument;
import io.gannet.shard.store.WriteResult.Outcome;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.lucene.util.BytesRef;
import org.apache.lucene.util.UnicodeUtil;
import org.jspecify.annotations.Nullable;

/**
 * Decides a batch's writes in order, changing nothing outside itself. Sequence numbers are
 * provisional until {@link #number}, so a batch that must wait for a mapping uses none up.
 */
final class BatchPlan {
  private static final BytesRef NO_SOURCE = new BytesRef();

  /** A batch as the writer and the log take it. */
  record Numbered(IndexBatch changes, BatchRecord.Builder record, List<LoggedWrite> deletes) {}

  /** A write that went ahead. */
  private static final class Step {
    final StoredDocument document;
    final @Nullable ParsedDocument parsed;
    final boolean isDelete;
    final boolean replaces;
    boolean superseded;

    Step(
        StoredDocument document,
        @Nullable ParsedDocument parsed,
        boolean isDelete,
        boolean replaces) {
      this.document = document;
      this.parsed = parsed;
      this.isDelete = isDelete;
      this.replaces = replaces;
    }

    Prior asPrior() {
      var stamp = new Stamp(document.version(), document.seqNo(), document.term());
      return isDelete ? new Prior.Absent(stamp.version()) : new Prior.Live(stamp, () -> document);
    }
  }

  private final ShardId shard;
  private final long term;
  private final long provisionalSeqNo;
  private final long nowMillis;
  private final BatchParser parser;
  private final BatchMemory memory;
  private final Runnable check;
  private final List<WriteResult> results;
  private final List<Step> steps;
  private final Map<String, Step> lastSteps = new HashMap<>();
  private final boolean mayRepeatIds;
  private boolean hasGivenIds;
  private long expectedBytes = 128;

  BatchPlan(
      ShardId shard,
      long term,
      long provisionalSeqNo,
      long nowMillis,
      BatchParser parser,
      BatchMemory memory,
      Runnable check,
      int size,
      boolean mayRepeatIds) {
    this.mayRepeatIds = mayRepeatIds;
    this.shard = shard;
    this.term = term;
    this.provisionalSeqNo = provisionalSeqNo;
    this.nowMillis = nowMillis;
    this.parser = parser;
    this.memory = memory;
    this.check = check;
    results = new ArrayList<>(size);
    steps = new ArrayList<>(size);
  }

  /**
   * Decides the next write. One that is refused fails alone.
   *
   * @param before null if the id is generated
   */
  void add(Write write, @Nullable PriorStates before, int position) throws IOException {
    hasGivenIds |= before != null;
    Step earlier = before == null ? null : lastSteps.get(write.id());
    Prior prior =
        earlier != null
            ? earlier.asPrior()
            : before == null ? Prior.UNKNOWN : before.of(write.id(), position);
    boolean replaces = earlier != null ? earlier.replaces : prior instanceof Prior.Live;
    int stepsBefore = steps.size();
    try {
      // Two such ids could differ as strings and yet be stored as the same bytes.
      if (before != null && !UnicodeUtil.validUTF16String(write.id())) {
        throw GannetException.illegalArgument("an id must be well-formed Unicode");
      }
      results.add(
          switch (write) {
            case Write.Index index -> put(write, write.routing(), index.source(), prior, replaces);
            case Write.Delete _ -> delete(write, prior, replaces);
            case Write.Revision revision -> revise(revision, prior, replaces);
          });
    } catch (GannetException refusal) {
      results.add(new WriteResult.Failed(refusal));
    }
    if (mayRepeatIds && before != null && steps.size() > stepsBefore) {
      lastSteps.put(write.id(), steps.getLast());
      if (earlier != null) {
        earlier.superseded = true;
      }
    }
  }

  private WriteResult put(
      Write write, @Nullable String routing, BytesRef source, Prior prior, boolean replaces)
      throws IOException {
    long version = Versions.next(shard, write, prior);
    memory.chargeIndexing(source);
    ParsedDocument parsed = parser.parse(write.id(), routing, source);
    var document = new StoredDocument(write.id(), routing, version, nextSeqNo(), term, source);
    addStep(new Step(document, parsed, false, replaces));
    return done(write, prior instanceof Prior.Live ? Outcome.UPDATED : Outcome.CREATED, document);
  }

  private WriteResult delete(Write write, Prior prior, boolean replaces) {
    long version = Versions.next(shard, write, prior);
    var tombstone = new StoredDocument(write.id(), null, version, nextSeqNo(), term, NO_SOURCE);
    addStep(new Step(tombstone, null, true, replaces));
    return done(
        write, prior instanceof Prior.Live ? Outcome.DELETED : Outcome.NOT_FOUND, tombstone);
  }

  private WriteResult revise(Write.Revision write, Prior prior, boolean replaces)
      throws IOException {
    if (!(prior instanceof Prior.Live live)) {
      BytesRef upsert = write.upsert();
      if (upsert == null) {
        throw Versions.documentMissing(shard, write);
      }
      return Updates.onUpsert(upsert, write, shard.index(), nowMillis, check)
              instanceof Updates.Effect.Store(BytesRef source)
          ? put(write, write.routing(), source, prior, replaces)
          : new WriteResult.Done(Outcome.NOOP, -1, -1, 0, null);
    }
    // A stale condition is a conflict even when the update would change nothing.
    Versions.next(shard, write, prior);
    if (!parser.mapping.sourceEnabled()) {
      throw Versions.sourceMissing(shard, write);
    }
    // The log holds more of a filtered source than a segment, and must not give another result.
    StoredDocument current = live.load().filtered(parser.mapping.sourcePatterns());
    memory.chargeTree(current.source());
    if (write instanceof Write.Update update) {
      memory.chargeTree(update.doc());
    }
    return switch (Updates.on(current, write, shard.index(), nowMillis, check)) {
      case Updates.Effect.Store(BytesRef source) ->
          put(write, current.routing(), source, prior, replaces);
      case Updates.Effect.Keep() -> done(write, Outcome.NOOP, current);
      case Updates.Effect.Delete() -> delete(write, prior, replaces);
    };
  }

  private WriteResult done(Write write, Outcome outcome, StoredDocument document) {
    boolean withSource =
        write instanceof Write.Revision revision
            && revision.returnSource()
            && outcome != Outcome.DELETED;
    return new WriteResult.Done(
        outcome,
        document.version(),
        document.seqNo(),
        document.term(),
        withSource ? parser.mapping.sourcePatterns().apply(document.source()) : null);
  }

  private long nextSeqNo() {
    return provisionalSeqNo + steps.size();
  }

  private void addStep(Step step) {
    steps.add(step);
    expectedBytes += step.document.source().length + step.document.id().length() + 32;
  }

  /** What the mapping lacks for this batch, as JSON. */
  @Nullable String mappingUpdate() {
    return parser.mappingUpdate();
  }

  /** How many sequence numbers the batch needs. */
  int seqNos() {
    return steps.size();
  }

  boolean hasGivenIds() {
    return hasGivenIds;
  }

  List<WriteResult> results() {
    return results;
  }

  /** Gives the batch its real numbers. Only each id's last write is indexed and logged. */
  Numbered number(long firstSeqNo) throws IOException {
    long shift = firstSeqNo - provisionalSeqNo;
    if (shift != 0) {
      results.replaceAll(result -> shifted(result, shift));
    }
    var changes = new IndexBatch(parser.mapping);
    var record = new BatchRecord.Builder(term, Math.toIntExact(expectedBytes));
    List<LoggedWrite> deletes = new ArrayList<>();
    for (Step step : steps) {
      if (step.superseded) {
        continue;
      }
      StoredDocument document = step.document;
      var stamp = new Stamp(document.version(), document.seqNo() + shift, term);
      LoggedWrite logged =
          record.add(document, stamp, step.replaces, step.isDelete ? nowMillis : LoggedWrite.LIVE);
      if (step.parsed != null) {
        changes.add(step.parsed, stamp, logged.envelope(), step.replaces);
      } else {
        deletes.add(logged);
        if (step.replaces) {
          changes.delete(document.id());
        }
      }
    }
    return new Numbered(changes, record, deletes);
  }

  /** A no-op that names an earlier batch's write keeps its number, which is lower than ours. */
  private WriteResult shifted(WriteResult result, long shift) {
    return result instanceof WriteResult.Done done && done.seqNo() >= provisionalSeqNo
        ? new WriteResult.Done(
            done.outcome(), done.version(), done.seqNo() + shift, done.term(), done.source())
        : result;
  }
}
