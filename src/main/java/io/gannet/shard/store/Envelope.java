package io.gannet.shard.store;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import org.apache.lucene.util.BytesRef;
import org.jspecify.annotations.Nullable;

/** A document's id, routing and source as one value, the same in the log and in a segment. */
final class Envelope {
  private Envelope() {}

  static void write(ByteSink out, String id, @Nullable String routing, BytesRef source)
      throws IOException {
    byte[] idBytes = id.getBytes(UTF_8);
    out.writeVInt(idBytes.length);
    out.writeBytes(idBytes, idBytes.length);
    if (routing == null) {
      out.writeVInt(0);
    } else {
      byte[] routingBytes = routing.getBytes(UTF_8);
      out.writeVInt(routingBytes.length + 1);
      out.writeBytes(routingBytes, routingBytes.length);
    }
    out.write(source);
  }

  /** An id as envelopes hold it, and so as the tail and tombstones are searched. */
  static BytesRef key(String id) {
    return new BytesRef(id.getBytes(UTF_8));
  }

  static BytesRef keyOf(BytesRef envelope) throws IOException {
    var in = new ByteSource(envelope);
    return in.slice(in.readVInt());
  }

  /** Whether an envelope's first bytes, of which there are under 128, hold its id and routing. */
  static boolean isNamedIn(BytesRef opening) {
    int routingAt = 1 + Byte.toUnsignedInt(opening.bytes[opening.offset]);
    return routingAt < opening.length
        && routingAt + Byte.toUnsignedInt(opening.bytes[opening.offset + routingAt])
            <= opening.length;
  }

  static StoredDocument open(BytesRef envelope, long version, long seqNo, long term)
      throws IOException {
    var in = new ByteSource(envelope);
    String id = text(in.slice(in.readVInt()));
    int routingLength = in.readVInt() - 1;
    String routing = routingLength < 0 ? null : text(in.slice(routingLength));
    return new StoredDocument(id, routing, version, seqNo, term, in.rest());
  }

  private static String text(BytesRef bytes) {
    return new String(bytes.bytes, bytes.offset, bytes.length, UTF_8);
  }
}
