package io.gannet.shard.store;

import java.io.IOException;
import org.apache.lucene.util.BytesRef;

/**
 * What a write came to, as the log holds it: a whole document or a delete.
 *
 * @param replaces whether a live document had the id before this write's batch
 * @param deletedAtMillis when it was deleted, or {@link #LIVE}
 */
record LoggedWrite(Stamp stamp, boolean replaces, long deletedAtMillis, BytesRef envelope) {
  static final long LIVE = -1;

  /** More than all that comes before the envelope. */
  static final int HEAD_BYTES = 48;

  boolean isDelete() {
    return deletedAtMillis != LIVE;
  }

  StoredDocument document() throws IOException {
    return Envelope.open(envelope, stamp.version(), stamp.seqNo(), stamp.term());
  }

  /** Appends a document under a new stamp. The result's envelope is a slice of {@code out}. */
  static LoggedWrite write(
      ByteSink out, StoredDocument doc, Stamp stamp, boolean replaces, long deletedAtMillis)
      throws IOException {
    out.writeVLong(stamp.version());
    out.writeVLong(stamp.seqNo());
    out.writeVLong(stamp.term());
    out.writeByte((byte) (replaces ? 1 : 0));
    out.writeZLong(deletedAtMillis);
    int lengthAt = out.length();
    out.writeInt(0);
    Envelope.write(out, doc.id(), doc.routing(), doc.source());
    BytesRef envelope = out.since(lengthAt + Integer.BYTES);
    out.setInt(lengthAt, envelope.length);
    return new LoggedWrite(stamp, replaces, deletedAtMillis, envelope);
  }

  static LoggedWrite read(ByteSource in) throws IOException {
    return read(in, true);
  }

  /**
   * Unless {@code whole}, the input may end after {@link #HEAD_BYTES} and the envelope is empty.
   */
  static LoggedWrite read(ByteSource in, boolean whole) throws IOException {
    var stamp = new Stamp(in.readVLong(), in.readVLong(), in.readVLong());
    return new LoggedWrite(
        stamp, in.readByte() != 0, in.readZLong(), in.slice(whole ? in.readInt() : 0));
  }
}
