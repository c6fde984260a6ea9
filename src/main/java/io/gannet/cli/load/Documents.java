package io.gannet.cli.load;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.io.IOException;
import java.util.Map;
import java.util.function.Consumer;

/** The documents of one file, in whatever format. */
interface Documents {
  /**
   * Adds what the file knows about its fields to the body that creates the index.
   *
   * @param existing the fields of the index by full name, if it exists already
   */
  void describe(ObjectNode definition, Map<String, JsonNode> existing) throws IOException;

  void read(Consumer<Row> rows) throws IOException;
}
