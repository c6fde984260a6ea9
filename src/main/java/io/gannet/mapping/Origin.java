package io.gannet.mapping;

import com.fasterxml.jackson.databind.JsonNode;
import io.gannet.common.Account;
import io.gannet.common.Json;
import org.apache.lucene.util.BytesRef;
import org.jspecify.annotations.Nullable;

/** The write that a document's values come from, for the few types that look beyond their own. */
record Origin(String id, @Nullable String routing, BytesRef source, Account account) {
  /** Stands in when a mapping's own values are checked. */
  static final Origin NONE = new Origin("", null, new BytesRef(), Account.NONE);

  JsonNode tree() {
    return Json.parse(source);
  }
}
