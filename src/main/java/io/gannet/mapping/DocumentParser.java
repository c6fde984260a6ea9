package io.gannet.mapping;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.gannet.common.Account;
import io.gannet.common.GannetException;
import io.gannet.common.Json;
import org.apache.lucene.util.BytesRef;
import org.jspecify.annotations.Nullable;

/** Checks documents against a mapping and extracts their values. Make one per batch and thread. */
public final class DocumentParser {
  private final Mapping mapping;
  private final Account account;
  private final SourceWalker walker;

  /** The account pays for analyzed text that outgrows its source. */
  public DocumentParser(Mapping mapping, Account account) {
    this.mapping = mapping;
    this.account = account;
    this.walker = new SourceWalker(mapping, account);
  }

  /** Throws a 400 that names the place if the document is malformed or does not fit the mapping. */
  public ParseResult parse(String id, @Nullable String routing, BytesRef source) {
    ParsedDocument document = walker.walk(id, routing, source);
    return walker.newFields() == null ? document : learn(id, routing, source);
  }

  /** Each pass maps one more level of new objects, and the last proves that the values fit. */
  private MappingUpdate learn(String id, @Nullable String routing, BytesRef source) {
    ObjectNode update = Json.object();
    ObjectNode properties = update.putObject("properties");
    Mapping merged = mapping;
    SourceWalker pass = walker;
    for (ObjectNode found; (found = pass.newFields()) != null; ) {
      int known = properties.size();
      properties.setAll(found);
      Mapping before = merged;
      try {
        merged = merged.mergeDynamic(Json.object().set("properties", found));
        if (properties.size() == known && merged.equals(before)) {
          throw Errors.illegal("cannot map the new fields " + Json.text(found));
        }
      } catch (GannetException e) {
        throw pass.unmappable(e);
      }
      pass = new SourceWalker(merged, account);
      pass.walk(id, routing, source);
    }
    return new MappingUpdate(update, merged);
  }
}
