package io.gannet.mapping;

import io.gannet.common.GannetException;
import io.netty.util.NetUtil;
import java.math.BigInteger;
import java.net.InetAddress;
import java.util.Arrays;
import java.util.List;
import org.apache.lucene.document.InetAddressPoint;
import org.apache.lucene.util.BytesRef;

/** IP addresses as 16 bytes, with IPv4 mapped into IPv6. No name is ever looked up. */
public final class IpAddresses {
  private static final int BYTES = 16;

  private IpAddresses() {}

  public static byte[] parse(String text) {
    try {
      // The JDK also takes short IPv4 forms such as 1.2, and scopes that name an interface.
      boolean full =
          text.indexOf(':') >= 0
              ? text.indexOf('%') < 0 && text.indexOf('[') < 0
              : text.split("\\.", -1).length == 4;
      if (full) {
        return InetAddressPoint.encode(InetAddress.ofLiteral(text));
      }
    } catch (IllegalArgumentException e) {
      throw notAnAddress(text);
    }
    throw notAnAddress(text);
  }

  /** The first and last address of a CIDR block such as {@code 10.0.0.0/8}, or of one address. */
  public static List<byte[]> block(String text) {
    int slash = text.indexOf('/');
    byte[] first = parse(slash < 0 ? text : text.substring(0, slash));
    byte[] last = first.clone();
    if (slash >= 0) {
      int width = text.indexOf(':') >= 0 ? 128 : 32;
      long prefix = Scalar.of(text.substring(slash + 1)).plainLong();
      if (prefix < 0 || prefix > width) {
        throw Errors.illegal(
            "Illegal prefix length in ["
                + text
                + "]. Must be 0-32 for IPv4 ranges, 0-128 for IPv6 ranges");
      }
      for (int bit = 128 - width + (int) prefix; bit < 128; bit++) {
        int mask = 0x80 >> (bit & 7);
        first[bit >> 3] = (byte) (first[bit >> 3] & ~mask);
        last[bit >> 3] = (byte) (last[bit >> 3] | mask);
      }
    }
    return List.of(first, last);
  }

  /** The first and last address of a range; an empty list if it holds none. */
  static List<byte[]> between(Range range) {
    BigInteger last = BigInteger.ONE.shiftLeft(BYTES * Byte.SIZE).subtract(BigInteger.ONE);
    BigInteger from =
        range.from() == null ? BigInteger.ZERO : end(range.from(), range.includeFrom() ? 0 : 1);
    BigInteger to = range.to() == null ? last : end(range.to(), range.includeTo() ? 0 : -1);
    return from.compareTo(to) > 0 ? List.of() : List.of(toBytes(from), toBytes(to));
  }

  private static BigInteger end(Object address, int step) {
    return new BigInteger(1, parse(Scalar.text(address))).add(BigInteger.valueOf(step));
  }

  private static byte[] toBytes(BigInteger address) {
    // The extra bit fixes the length, whatever the leading zeros.
    return Arrays.copyOfRange(address.setBit(BYTES * Byte.SIZE).toByteArray(), 1, BYTES + 1);
  }

  /** Dotted IPv4, or IPv6 with its longest run of zeros left out. */
  public static String format(BytesRef address) {
    byte[] bytes = Arrays.copyOfRange(address.bytes, address.offset, address.offset + BYTES);
    return NetUtil.toAddressString(InetAddressPoint.decode(bytes));
  }

  private static GannetException notAnAddress(String text) {
    return Errors.illegal("'" + Errors.preview(text) + "' is not an IP string literal.");
  }
}
