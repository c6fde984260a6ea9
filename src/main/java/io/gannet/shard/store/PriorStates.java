package io.gannet.shard.store;

import static java.util.Objects.requireNonNull;

import io.gannet.common.Account;
import java.io.Closeable;
import java.io.IOException;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The state of a batch's locked ids: from the log's tail, else the segments, else a tombstone. */
final class PriorStates implements Closeable {
  /** A longer write in the tail is read only for an update, and is charged then. */
  private static final int READ_AHEAD_BYTES = 2 << 10;

  private final LatestDocuments latest;
  private final Tombstones tombstones;
  private final List<@Nullable String> ids;
  private final long expiredMillis;
  private final Account account;

  /** Taken at the first question, so that a batch of generated ids never reads the tail. */
  private LatestDocuments.@Nullable View view;

  private int @Nullable [] docs;

  PriorStates(
      LatestDocuments latest,
      Tombstones tombstones,
      List<@Nullable String> ids,
      long expiredMillis,
      Account account) {
    this.account = account;
    this.latest = latest;
    this.tombstones = tombstones;
    this.ids = ids;
    this.expiredMillis = expiredMillis;
  }

  /** The state of the id at a position in the batch. */
  Prior of(String id, int position) throws IOException {
    if (view == null) {
      view = latest.view(ids, READ_AHEAD_BYTES, Account.NONE);
    }
    Tail.Entry entry = view.inTail()[position];
    if (entry != null) {
      LoggedWrite write = entry.write();
      if (!write.isDelete()) {
        return new Prior.Live(write.stamp(), entry.isWhole() ? write::document : () -> load(id));
      }
      return write.deletedAtMillis() > expiredMillis
          ? new Prior.Absent(write.stamp().version())
          : Prior.UNKNOWN;
    }
    OpenCheckpoint.Loan segments = view.segments();
    int doc = segments == null ? IdLookup.ABSENT : inSegments(view, segments)[position];
    if (segments != null && doc != IdLookup.ABSENT) {
      DocumentLoader loader = segments.lookup().loader();
      return new Prior.Live(loader.stamp(doc), () -> loader.load(doc, account));
    }
    long version = tombstones.versionOf(id, expiredMillis);
    return version == TombstoneTable.NONE ? Prior.UNKNOWN : new Prior.Absent(version);
  }

  /** The id is locked, so this is the same document wherever it now is. */
  private StoredDocument load(String id) throws IOException {
    return requireNonNull(latest.get(List.of(id), account).getFirst().document());
  }

  private int[] inSegments(LatestDocuments.View view, OpenCheckpoint.Loan segments)
      throws IOException {
    if (docs == null) {
      docs = segments.lookup().findAll(view.notInTail(ids));
    }
    return docs;
  }

  @Override
  public void close() throws IOException {
    if (view != null) {
      view.close();
    }
  }
}
