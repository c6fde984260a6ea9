package io.gannet.reindex;

import com.fasterxml.jackson.core.JsonParser;
import io.gannet.common.GannetException;
import io.gannet.common.Json;
import io.gannet.common.JsonBytes;
import java.io.IOException;
import java.io.UncheckedIOException;
import org.apache.lucene.util.BytesRef;
import org.jspecify.annotations.Nullable;

/** A document that the search found. Its source is a slice of the hit, and is never parsed. */
record Found(
    String index,
    String id,
    @Nullable String routing,
    long version,
    long seqNo,
    long term,
    @Nullable BytesRef source) {

  /** Reads a hit as far as its source, which follows the metadata. */
  static Found in(BytesRef hit) {
    String index = "";
    String id = "";
    String routing = null;
    long version = 0;
    long seqNo = 0;
    long term = 0;
    BytesRef source = null;
    try (JsonParser parser = Json.FACTORY.createParser(hit.bytes, hit.offset, hit.length)) {
      parser.nextToken();
      for (String name; source == null && (name = parser.nextFieldName()) != null; ) {
        parser.nextToken();
        switch (name) {
          case "_index" -> index = parser.getText();
          case "_id" -> id = parser.getText();
          case "_routing" -> routing = parser.getText();
          case "_version" -> version = parser.getLongValue();
          case "_seq_no" -> seqNo = parser.getLongValue();
          case "_primary_term" -> term = parser.getLongValue();
          case "_source" ->
              source =
                  objectAt(
                      hit.bytes, hit.offset + (int) parser.currentTokenLocation().getByteOffset());
          default -> parser.skipChildren();
        }
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return new Found(index, id, routing, version, seqNo, term, source);
  }

  BytesRef requiredSource() {
    if (source == null) {
      throw GannetException.illegalArgument("[" + index + "][" + id + "] didn't store _source");
    }
    return source;
  }

  /** Finds the end of an object that is known to be valid. */
  private static BytesRef objectAt(byte[] json, int start) {
    int at = start;
    int depth = 0;
    do {
      byte next = json[at++];
      if (next == '"') {
        at = JsonBytes.endOfString(json, at - 1);
      } else if (next == '{') {
        depth++;
      } else if (next == '}') {
        depth--;
      }
    } while (depth > 0);
    return new BytesRef(json, start, at - start);
  }
}
