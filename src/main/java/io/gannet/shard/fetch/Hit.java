package io.gannet.shard.fetch;

import com.fasterxml.jackson.databind.JsonNode;
import io.gannet.common.Account;
import io.gannet.common.JsonOut;
import io.gannet.mapping.Mapping;
import io.gannet.mapping.SourcePatterns;
import io.gannet.shard.store.StoredDocument;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.apache.lucene.index.LeafReaderContext;
import org.apache.lucene.util.BytesRef;
import org.apache.lucene.util.IOSupplier;
import org.jspecify.annotations.Nullable;

/** The document that is being fetched, as sub-phases see it. */
public final class Hit {
  private final LeafReaderContext leaf;
  private final int doc;
  private final int root;
  private final float score;
  private final StoredDocument stored;
  private final IOSupplier<BytesRef> sourceBytes;
  private final Account account;
  private @Nullable JsonNode source;
  private @Nullable Map<String, List<@Nullable Object>> fields;

  Hit(
      LeafReaderContext leaf,
      int doc,
      int root,
      float score,
      StoredDocument stored,
      IOSupplier<BytesRef> sourceBytes,
      Account account) {
    this.score = score;
    this.leaf = leaf;
    this.doc = doc;
    this.root = root;
    this.stored = stored;
    this.sourceBytes = sourceBytes;
    this.account = account;
  }

  public LeafReaderContext leaf() {
    return leaf;
  }

  /** The document's number in its shard. */
  public int doc() {
    return doc;
  }

  /** The same as {@link #doc}, unless the hit is a nested object: then that of its document. */
  public int root() {
    return root;
  }

  /** NaN if the search computed none. */
  public float score() {
    return score;
  }

  public String id() {
    return stored.id();
  }

  public @Nullable String routing() {
    return stored.routing();
  }

  private BytesRef sourceBytes() {
    try {
      return sourceBytes.get();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** For memory that is needed only until the hit is written. */
  Account account() {
    return account;
  }

  /** The whole source, parsed when the first sub-phase asks for it. */
  public JsonNode source() {
    if (source == null) {
      source = account.parseDocument(sourceBytes());
    }
    return source;
  }

  /** The source less the stored values that the mapping leaves out of {@code _source}. */
  public JsonNode visibleSource(Mapping mapping) {
    SourcePatterns patterns = mapping.sourcePatterns();
    return patterns.keepsAll()
        ? source()
        : account.parseDocument(patterns.apply(sourceBytes(), account));
  }

  /** Sets a member of the hit's {@code fields}, unless there are no values. */
  public void putField(String name, List<@Nullable Object> values) {
    if (!values.isEmpty()) {
      if (fields == null) {
        fields = new LinkedHashMap<>();
      }
      fields.put(name, values);
    }
  }

  void writeFields(JsonOut out) {
    if (fields != null) {
      out.name("fields").any(fields);
    }
  }
}
