package io.gannet.cluster.state;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import org.apache.lucene.util.StringHelper;

/** Elasticsearch's document routing, so that a document lands on the same shard number. */
final class Murmur3Routing {
  private static final int MAX_ROUTING_SHARDS = 1024;

  private Murmur3Routing() {}

  /** The shard count doubled as often as fits in 1,024, and at least once. */
  static int defaultRoutingShards(int shards) {
    int routingShards = shards * 2;
    while (routingShards * 2 <= MAX_ROUTING_SHARDS) {
      routingShards *= 2;
    }
    return routingShards;
  }

  /**
   * Hashes the text's characters as they are, which a charset would not do for a lone surrogate.
   */
  static int hash(String text) {
    ByteBuffer bytes = ByteBuffer.allocate(2 * text.length()).order(ByteOrder.LITTLE_ENDIAN);
    bytes.asCharBuffer().put(text);
    return StringHelper.murmurhash3_x86_32(bytes.array(), 0, bytes.capacity(), 0);
  }
}
