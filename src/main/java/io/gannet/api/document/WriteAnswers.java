package io.gannet.api.document;

import io.gannet.common.Account;
import io.gannet.common.GannetException;
import io.gannet.common.JsonOut;
import io.gannet.document.DocumentWriter.Written;
import io.gannet.replication.WriteOptions;
import io.gannet.shard.fetch.SourceFilter;
import io.gannet.shard.store.WriteResult;
import java.util.Iterator;
import java.util.List;
import org.apache.lucene.util.BytesRef;
import org.jspecify.annotations.Nullable;

/** The JSON that writes are answered with. */
final class WriteAnswers {
  private static final BytesRef INDEX = JsonOut.encodedName("_index");
  private static final BytesRef ID = JsonOut.encodedName("_id");
  private static final BytesRef SEQ_NO = JsonOut.encodedName("_seq_no");
  private static final BytesRef TERM = JsonOut.encodedName("_primary_term");
  private static final BytesRef STATUS = JsonOut.encodedName("status");

  private WriteAnswers() {}

  static boolean anyFailed(List<BulkParser.Entry> entries, List<Written> results) {
    return results.size() < entries.size()
        || results.stream().anyMatch(each -> each.result() instanceof WriteResult.Failed);
  }

  /** {@code results} has one element for each entry that was prepared. */
  static JsonOut items(
      JsonOut out,
      List<BulkParser.Entry> entries,
      List<Written> results,
      WriteOptions options,
      boolean brief) {
    Iterator<Written> next = results.iterator();
    var outcomes = new Outcomes(options);
    for (BulkParser.Entry entry : entries) {
      Written written =
          entry.error() == null ? next.next() : Written.failed(entry.index(), entry.error());
      out.object().object(entry.action().label);
      if (!brief) {
        out.name(INDEX).value(written.index()).name(ID).value(entry.id());
      }
      switch (written.result()) {
        case WriteResult.Failed(GannetException error) ->
            error.write(out.field("status", error.status()).name("error"));
        case WriteResult.Done done when brief -> out.field("status", done.outcome().status());
        case WriteResult.Done done -> {
          place(
              outcomes.write(out, written, done),
              done,
              entry.prepared() == null ? null : entry.prepared().returned());
          out.name(STATUS).value(done.outcome().status());
        }
      }
      out.end().end();
    }
    return out;
  }

  static void done(
      JsonOut out,
      Written written,
      WriteResult.Done done,
      @Nullable SourceFilter returned,
      WriteOptions options) {
    place(outcome(out, written, done, options), done, returned);
  }

  private static JsonOut outcome(
      JsonOut out, Written written, WriteResult.Done done, WriteOptions options) {
    boolean changed = done.outcome() != WriteResult.Outcome.NOOP;
    out.field("_version", done.version()).field("result", done.outcome().label());
    if (changed && options.refresh() == WriteOptions.Refresh.IMMEDIATE) {
      out.field("forced_refresh", true);
    }
    return out.object("_shards")
        .field("total", changed ? written.copies() : 0)
        .field("successful", changed ? written.copiesWritten() : 0)
        .field("failed", 0)
        .end();
  }

  private static void place(JsonOut out, WriteResult.Done done, @Nullable SourceFilter returned) {
    out.name(SEQ_NO).value(done.seqNo()).name(TERM).value(done.term());
    if (returned != null && done.source() != null) {
      out.object("get")
          .field("_seq_no", done.seqNo())
          .field("_primary_term", done.term())
          .field("found", true);
      out.name("_source").raw(returned.apply(done.source(), Account.NONE)).end();
    }
  }

  /** Most items of a bulk end as the one before did, so that part of its answer is copied. */
  private static final class Outcomes {
    private final WriteOptions options;
    private @Nullable Written last;
    private BytesRef json = new BytesRef();

    Outcomes(WriteOptions options) {
      this.options = options;
    }

    JsonOut write(JsonOut out, Written written, WriteResult.Done done) {
      if (last != null
          && last.result() instanceof WriteResult.Done before
          && before.version() == done.version()
          && before.outcome() == done.outcome()
          && last.copies() == written.copies()
          && last.copiesWritten() == written.copiesWritten()) {
        return out.raw(json);
      }
      int afterComma = out.length() + 1;
      json = outcome(out, written, done, options).finish();
      json.offset = afterComma;
      json.length -= afterComma;
      last = written;
      return out;
    }
  }
}
