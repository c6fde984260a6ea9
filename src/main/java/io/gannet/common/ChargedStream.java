package io.gannet.common;

import java.io.OutputStream;
import org.apache.lucene.util.BytesRef;

/** Collects a stream in one array, which is charged before it grows. */
public final class ChargedStream extends OutputStream {
  private final Account account;
  private final String purpose;
  private byte[] bytes;
  private int length;

  public ChargedStream(int expectedBytes, Account account, String purpose) {
    this.account = account;
    this.purpose = purpose;
    bytes = account.allocate(expectedBytes, purpose);
  }

  @Override
  public void write(int one) {
    write(new byte[] {(byte) one}, 0, 1);
  }

  @Override
  public void write(byte[] source, int offset, int count) {
    if (count > bytes.length - length) {
      bytes = account.grow(bytes, length, count, purpose);
    }
    System.arraycopy(source, offset, bytes, length, count);
    length += count;
  }

  public int length() {
    return length;
  }

  public BytesRef finish() {
    return new BytesRef(bytes, 0, length);
  }
}
