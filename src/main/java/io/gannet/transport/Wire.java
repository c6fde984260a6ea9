package io.gannet.transport;

import io.gannet.common.Account;
import org.apache.lucene.util.BytesRef;
import org.jspecify.annotations.Nullable;

/**
 * The binary form of messages: Gannet's own records and enums, scalars, strings, byte slices,
 * arrays, lists, sets, maps, JSON trees, settings and errors, with null allowed anywhere. It
 * follows the classes of this release, so it is no format to store.
 */
public final class Wire {
  private Wire() {}

  public static BytesRef encode(@Nullable Object value) {
    return encode(value, Account.NONE);
  }

  static BytesRef encode(@Nullable Object value, Account account) {
    WireOut out = new WireOut(account);
    out.writeValue(value);
    return out.toBytes();
  }

  /** Decoded byte slices share the given bytes: copy one that is kept for long. */
  public static <T> T decode(BytesRef bytes, Class<T> type) {
    return new WireIn(bytes).read(type);
  }
}
