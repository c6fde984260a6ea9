package io.gannet.shard.store;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.gannet.common.Account;
import io.gannet.common.Json;
import io.gannet.mapping.DocumentParser;
import io.gannet.mapping.Mapping;
import io.gannet.mapping.MappingUpdate;
import io.gannet.mapping.ParsedDocument;
import org.apache.lucene.util.BytesRef;
import org.jspecify.annotations.Nullable;

/**
 * Parses a batch's documents, gathering the new fields of them all so that one commit adds them.
 */
final class BatchParser {
  final Mapping mapping;
  private final Account account;
  private DocumentParser parser;
  private @Nullable ObjectNode newFields;

  BatchParser(Mapping mapping, Account account) {
    this.mapping = mapping;
    this.account = account;
    parser = new DocumentParser(mapping, account);
  }

  /** Null if the document is valid but has new fields. Throws a 400 if it is not valid. */
  @Nullable ParsedDocument parse(String id, @Nullable String routing, BytesRef source) {
    return switch (parser.parse(id, routing, source)) {
      case ParsedDocument parsed -> parsed;
      case MappingUpdate update -> {
        if (newFields == null) {
          newFields = Json.object();
        }
        for (var field : update.json().path("properties").properties()) {
          newFields.putIfAbsent(field.getKey(), field.getValue());
        }
        parser = new DocumentParser(update.merged(), account);
        yield null;
      }
    };
  }

  /** What the mapping lacks, as JSON. */
  @Nullable String mappingUpdate() {
    return newFields == null ? null : Json.text(Json.object().set("properties", newFields));
  }
}
