package io.gannet.transport;

import io.gannet.common.Account;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;
import org.apache.lucene.util.BitUtil;
import org.apache.lucene.util.BytesRef;
import org.jspecify.annotations.Nullable;

/** One message being written. {@link RecordCodec} finds the primitives' methods by name. */
final class WireOut {

  private final List<Codec> named = new ArrayList<>();
  private final Account account;
  private byte[] bytes = new byte[512];
  private int length;

  WireOut(Account account) {
    this.account = account;
  }

  void writeValue(@Nullable Object value) {
    if (value == null) {
      writeLong(0);
      return;
    }
    Codec codec = Codecs.of(value.getClass());
    writeCodec(codec);
    codec.write(this, value);
  }

  /**
   * A built-in type is its positive tag. Any other is a negative number, counted within this
   * message, with its name after the first use.
   */
  private void writeCodec(Codec codec) {
    if (codec.tag() > 0) {
      writeLong(codec.tag());
      return;
    }
    int number = named.indexOf(codec);
    if (number >= 0) {
      writeLong(-1 - number);
    } else {
      named.add(codec);
      writeLong(-named.size());
      writeString(codec.type().getName());
    }
  }

  /** Zigzag and seven bits a byte, so that small numbers of either sign are short. */
  void writeLong(long value) {
    reserve(10);
    long rest = (value << 1) ^ (value >> 63);
    for (; (rest & ~0x7fL) != 0; rest >>>= 7) {
      bytes[length++] = (byte) (rest | 0x80);
    }
    bytes[length++] = (byte) rest;
  }

  void writeInt(int value) {
    writeLong(value);
  }

  void writeShort(short value) {
    writeLong(value);
  }

  void writeByte(byte value) {
    writeLong(value);
  }

  void writeChar(char value) {
    writeLong(value);
  }

  void writeBoolean(boolean value) {
    writeLong(value ? 1 : 0);
  }

  void writeFloat(float value) {
    writeLong(Float.floatToRawIntBits(value));
  }

  void writeDouble(double value) {
    reserve(Long.BYTES);
    BitUtil.VH_LE_LONG.set(bytes, length, Double.doubleToRawLongBits(value));
    length += Long.BYTES;
  }

  void writeString(String value) {
    byte[] utf8 = value.getBytes(StandardCharsets.UTF_8);
    writeBytes(utf8, 0, utf8.length);
  }

  void writeBytes(byte[] source, int offset, int count) {
    writeLong(count);
    reserve(count);
    System.arraycopy(source, offset, bytes, length, count);
    length += count;
  }

  /** Writes the length of an array and lends the room for its elements. */
  ByteBuffer arrayRoom(int count, int elementBytes) {
    int size = Math.multiplyExact(count, elementBytes);
    writeLong(size);
    reserve(size);
    length += size;
    return ByteBuffer.wrap(bytes, length - size, size).order(ByteOrder.LITTLE_ENDIAN);
  }

  BytesRef toBytes() {
    return new BytesRef(bytes, 0, length);
  }

  private void reserve(int count) {
    if (count > bytes.length - length) {
      bytes = account.grow(bytes, length, count, "message to another node");
    }
  }
}
