package io.gannet.shard.store;

import io.gannet.analysis.inversion.TermTable;
import io.gannet.common.Account;
import io.gannet.shard.store.ShardStore.LogRecord;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.apache.lucene.internal.hppc.LongArrayList;
import org.apache.lucene.util.BytesRef;
import org.jspecify.annotations.Nullable;

/**
 * Where in the log each id was last written, for the records that no checkpoint covers. It reads
 * records only when it is asked about an id, so a replica, or a primary that is given generated
 * ids, does no such work while loading. It is not thread-safe.
 */
final class Tail {
  /** An id's last write, with its envelope if it is whole, and the record that holds it. */
  record Entry(LoggedWrite write, boolean isWhole, long record) {}

  private final Log log;
  private long readUpTo;
  private @Nullable TermTable ids;

  /** Two values for each id: the record, then the write's offset and length within it. */
  private long[] places = {};

  Tail(Log log, long covered) {
    this.log = log;
    readUpTo = covered;
  }

  /** Takes in the records appended since the last call. */
  void catchUp() throws IOException {
    for (long last = log.end().number(); readUpTo < last; ) {
      take(log.read(readUpTo + 1));
    }
  }

  /** Takes in a record of the log that is still at hand, if it is the next. */
  void offer(LogRecord record) throws IOException {
    if (record.number() == readUpTo + 1) {
      take(record);
    }
  }

  private void take(LogRecord record) throws IOException {
    List<BytesRef> keys = new ArrayList<>();
    var ranges = new LongArrayList();
    BatchRecord.visitWrites(
        record,
        (write, offset, length) -> {
          keys.add(Envelope.keyOf(write.envelope()));
          ranges.add((long) offset << 32 | length);
        });
    if (ids == null) {
      ids = new TermTable();
    }
    ids.prefetch(keys);
    for (int i = 0; i < keys.size(); i++) {
      BytesRef id = keys.get(i);
      int slot = 2 * ids.add(id.bytes, id.offset, id.length);
      if (slot == places.length) {
        places = Arrays.copyOf(places, slot + Math.max(2, slot / 4 * 2));
      }
      places[slot] = record.number();
      places[slot + 1] = ranges.get(i);
    }
    readUpTo = record.number();
  }

  /** The last write of each id that is not null and has one here, whole up to so many bytes. */
  @Nullable Entry[] find(List<@Nullable String> sought, int wholeBytes, Account account)
      throws IOException {
    @Nullable Entry[] found = new Entry[sought.size()];
    if (ids == null) {
      return found;
    }
    List<@Nullable BytesRef> keys = new ArrayList<>(found.length);
    for (String id : sought) {
      keys.add(id == null ? null : Envelope.key(id));
    }
    ids.prefetch(keys);
    for (int i = 0; i < found.length; i++) {
      BytesRef key = keys.get(i);
      int number = key == null ? TermTable.ABSENT : ids.find(key);
      if (number != TermTable.ABSENT) {
        found[i] = read(2 * number, wholeBytes, account);
      }
    }
    return found;
  }

  private Entry read(int slot, int wholeBytes, Account account) throws IOException {
    long range = places[slot + 1];
    boolean whole = (int) range <= wholeBytes;
    int length = whole ? (int) range : LoggedWrite.HEAD_BYTES;
    account.chargeArray(length, "stored document");
    BytesRef bytes = log.read(places[slot], (int) (range >>> 32), length);
    return new Entry(LoggedWrite.read(new ByteSource(bytes), whole), whole, places[slot]);
  }

  long ramBytesUsed() {
    return ids == null ? 0 : ids.ramBytesUsed() + (long) places.length * Long.BYTES;
  }
}
