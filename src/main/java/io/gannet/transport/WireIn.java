package io.gannet.transport;

import io.gannet.common.GannetException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;
import org.apache.lucene.util.BitUtil;
import org.apache.lucene.util.BytesRef;
import org.jspecify.annotations.Nullable;

/** One message being read: the mirror of {@link WireOut}. */
final class WireIn {
  private final List<Codec> named = new ArrayList<>();
  private final byte[] bytes;
  private final int end;
  private int position;

  WireIn(BytesRef message) {
    bytes = message.bytes;
    position = message.offset;
    end = message.offset + message.length;
  }

  static GannetException malformed(String why) {
    return new GannetException(500, "transport_serialization_exception", why);
  }

  /** Reads a value of a type, or the null that was written in its place. */
  @SuppressWarnings("NullAway")
  <T> T read(Class<T> type) {
    return type.cast(readValue());
  }

  @Nullable Object readValue() {
    int tag = readInt();
    return tag == 0 ? null : codec(tag).read(this);
  }

  private Codec codec(int tag) {
    if (tag > 0) {
      return Codecs.tagged(tag);
    }
    if (-tag > named.size()) {
      named.add(Codecs.named(readString()));
    }
    return named.get(-1 - tag);
  }

  long readLong() {
    long zigzag = 0;
    for (int shift = 0; ; shift += 7) {
      byte next = bytes[take(1)];
      zigzag |= (next & 0x7fL) << shift;
      if (next >= 0) {
        return (zigzag >>> 1) ^ -(zigzag & 1);
      }
    }
  }

  int readInt() {
    return (int) readLong();
  }

  short readShort() {
    return (short) readLong();
  }

  byte readByte() {
    return (byte) readLong();
  }

  char readChar() {
    return (char) readLong();
  }

  boolean readBoolean() {
    return readLong() != 0;
  }

  float readFloat() {
    return Float.intBitsToFloat(readInt());
  }

  double readDouble() {
    return Double.longBitsToDouble((long) BitUtil.VH_LE_LONG.get(bytes, take(Long.BYTES)));
  }

  String readString() {
    int count = readCount();
    return new String(bytes, take(count), count, StandardCharsets.UTF_8);
  }

  BytesRef readBytes() {
    int count = readCount();
    return new BytesRef(bytes, take(count), count);
  }

  ByteBuffer readArray() {
    int count = readCount();
    return ByteBuffer.wrap(bytes, take(count), count).order(ByteOrder.LITTLE_ENDIAN);
  }

  /** Every element takes a byte at least, so a false count cannot make a large allocation. */
  int readCount() {
    long count = readLong();
    if (count < 0 || count > end - position) {
      throw malformed("a message is shorter than its content");
    }
    return (int) count;
  }

  private int take(int count) {
    if (count > end - position) {
      throw malformed("a message is shorter than its content");
    }
    position += count;
    return position - count;
  }
}
