package io.gannet.common;

import com.fasterxml.jackson.databind.JsonNode;
import org.apache.lucene.util.ArrayUtil;
import org.apache.lucene.util.BytesRef;

/** One piece of work's share of the memory budget, which it charges before it allocates. */
public interface Account {
  /** An array up to this length is not worth a visit to the node's shared budget. */
  int SMALL_ARRAY = 64 << 10;

  /** The same for JSON that is parsed into a tree. */
  int SMALL_JSON = 16 << 10;

  /** For work that is paid for in another way, or that may not be refused. */
  Account NONE =
      new Account() {
        @Override
        public void charge(long bytes, String purpose) {}

        @Override
        public void release(long bytes) {}
      };

  /** Charges the bytes, or throws a 429 that names their purpose. */
  void charge(long bytes, String purpose);

  void release(long bytes);

  /** Charges for a byte array that is about to be made, unless it is small. */
  default void chargeArray(int length, String purpose) {
    if (length > SMALL_ARRAY) {
      charge(MemoryBudget.arrayBytes(length), purpose);
    }
  }

  default byte[] allocate(int length, String purpose) {
    chargeArray(length, purpose);
    return new byte[length];
  }

  /** Gives back what {@link #allocate} charged for an array. */
  default void free(byte[] array) {
    if (array.length > SMALL_ARRAY) {
      release(MemoryBudget.arrayBytes(array.length));
    }
  }

  /** Replaces an allocated buffer by one with room for more after its first {@code used} bytes. */
  default byte[] grow(byte[] buffer, int used, int more, String purpose) {
    long needed = (long) used + more;
    long usual = buffer.length + (long) buffer.length / (buffer.length > 1 << 20 ? 2 : 1);
    // The slack keeps the few fields after one large value from growing the buffer again.
    long length = Math.max(usual, needed + Math.min(more / 8, 16 << 10));
    if (needed > ArrayUtil.MAX_ARRAY_LENGTH) {
      throw GannetException.illegalArgument("[" + purpose + "] would be over 2gb; ask for less");
    }
    byte[] larger = allocate((int) Math.min(length, ArrayUtil.MAX_ARRAY_LENGTH), purpose);
    System.arraycopy(buffer, 0, larger, 0, used);
    free(buffer);
    return larger;
  }

  /** Charges for parsing the JSON into a tree, unless it is small. */
  default void chargeTree(BytesRef json, String purpose) {
    if (json.length > SMALL_JSON) {
      charge(JsonBytes.treeBytes(json), purpose);
    }
  }

  /** The tree of a document, or of a hit that holds one. */
  default JsonNode parseDocument(BytesRef json) {
    chargeTree(json, "parsed document");
    return Json.parse(json);
  }
}
