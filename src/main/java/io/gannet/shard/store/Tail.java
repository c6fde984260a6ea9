package io.gannet.shard.store;

import io.gannet.analysis.inversion.TermTable;
import io.gannet.common.Account;
import java.io.IOException;
import org.apache.lucene.util.ArrayUtil;
import org.apache.lucene.util.BytesRef;
import org.jspecify.annotations.Nullable;

/**
 * Where in the log each id was last written, for the records that no checkpoint covers. It reads
 * records only when it is asked about an id, so a replica, or a primary that is given generated
 * ids, does no such work while loading. It is not thread-safe.
 */
final class Tail {
  /** An id's last write, and the record that holds it. */
  record Entry(LoggedWrite write, long record) {}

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
    for (long last = log.end().number(); readUpTo < last; readUpTo++) {
      long number = readUpTo + 1;
      BatchRecord.visitWrites(
          log.read(number), (write, offset, length) -> put(write, number, offset, length));
    }
  }

  private void put(LoggedWrite write, long record, int offset, int length) throws IOException {
    if (ids == null) {
      ids = new TermTable();
    }
    BytesRef id = Envelope.keyOf(write.envelope());
    int slot = 2 * ids.add(id.bytes, id.offset, id.length);
    places = ArrayUtil.grow(places, slot + 2);
    places[slot] = record;
    places[slot + 1] = (long) offset << 32 | length;
  }

  @Nullable Entry find(String id, Account account) throws IOException {
    int slot = ids == null ? -1 : 2 * ids.find(Envelope.key(id));
    if (slot < 0) {
      return null;
    }
    long range = places[slot + 1];
    account.chargeArray((int) range, "stored document");
    BytesRef bytes = log.read(places[slot], (int) (range >>> 32), (int) range);
    return new Entry(LoggedWrite.read(new ByteSource(bytes)), places[slot]);
  }

  long ramBytesUsed() {
    return ids == null ? 0 : ids.ramBytesUsed() + (long) places.length * Long.BYTES;
  }
}
