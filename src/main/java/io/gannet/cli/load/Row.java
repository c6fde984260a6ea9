package io.gannet.cli.load;

import java.util.Objects;
import org.apache.lucene.util.BytesRef;
import org.jspecify.annotations.Nullable;

/**
 * One document from a file.
 *
 * @param source JSON on one line; for a row with a problem, the row as it was read
 * @param problem why the row cannot be sent
 */
public record Row(
    String file,
    long line,
    @Nullable String id,
    @Nullable String routing,
    BytesRef source,
    @Nullable String problem) {
  static Row rejected(Input input, long line, BytesRef text, String problem) {
    return new Row(input.name(), line, null, null, text, problem);
  }

  boolean hasSameId(Row other) {
    return Objects.equals(id, other.id) && Objects.equals(routing, other.routing);
  }
}
