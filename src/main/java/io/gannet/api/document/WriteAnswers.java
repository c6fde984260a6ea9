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
import org.jspecify.annotations.Nullable;

/** The JSON that writes are answered with. */
final class WriteAnswers {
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
    for (BulkParser.Entry entry : entries) {
      Written written =
          entry.error() == null ? next.next() : Written.failed(entry.index(), entry.error());
      out.object().object(entry.action().label);
      if (!brief) {
        out.field("_index", written.index()).field("_id", entry.id());
      }
      switch (written.result()) {
        case WriteResult.Failed(GannetException error) ->
            error.write(out.field("status", error.status()).name("error"));
        case WriteResult.Done done when brief -> out.field("status", done.outcome().status());
        case WriteResult.Done done -> {
          done(
              out,
              written,
              done,
              entry.prepared() == null ? null : entry.prepared().returned(),
              options);
          out.field("status", done.outcome().status());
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
    boolean changed = done.outcome() != WriteResult.Outcome.NOOP;
    out.field("_version", done.version()).field("result", done.outcome().label());
    if (changed && options.refresh() == WriteOptions.Refresh.IMMEDIATE) {
      out.field("forced_refresh", true);
    }
    out.object("_shards")
        .field("total", changed ? written.copies() : 0)
        .field("successful", changed ? written.copiesWritten() : 0)
        .field("failed", 0)
        .end();
    out.field("_seq_no", done.seqNo()).field("_primary_term", done.term());
    if (returned != null && done.source() != null) {
      out.object("get")
          .field("_seq_no", done.seqNo())
          .field("_primary_term", done.term())
          .field("found", true);
      out.name("_source").raw(returned.apply(done.source(), Account.NONE)).end();
    }
  }
}
