package io.gannet.shard.store;

import io.gannet.mapping.DocumentColumns;
import io.gannet.mapping.IndexedField;
import io.gannet.mapping.Mapping;
import io.gannet.mapping.MetaFields;
import io.gannet.mapping.ParsedDocument;
import io.gannet.shard.store.codec.SourceFormat;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import org.apache.lucene.document.NumericDocValuesField;
import org.apache.lucene.document.StoredField;
import org.apache.lucene.util.BytesRef;
import org.jspecify.annotations.Nullable;

/** The changes that a batch makes to the segments. It names no id twice. */
final class IndexBatch {
  private static final IndexedField VERSION = number(MetaFields.VERSION);
  private static final IndexedField SEQ_NO = number(MetaFields.SEQ_NO);
  private static final IndexedField TERM = number(MetaFields.PRIMARY_TERM);
  private static final IndexedField ENVELOPE =
      IndexedField.bytes(SourceFormat.FIELD, StoredField.TYPE);

  private final DocumentColumns columns;
  private final List<BytesRef> replacedIds = new ArrayList<>();
  private final List<BytesRef> deletedIds = new ArrayList<>();
  private final @Nullable TrimmedSource trimmed;
  private boolean hasDocuments;

  IndexBatch(Mapping mapping) {
    columns = new DocumentColumns(mapping.indexSort() == null);
    trimmed = TrimmedSource.of(mapping);
  }

  private static IndexedField number(String name) {
    return IndexedField.longs(name, NumericDocValuesField.TYPE);
  }

  void add(ParsedDocument document, Stamp stamp, BytesRef envelope, boolean replaces)
      throws IOException {
    columns.add(document);
    columns.addLong(VERSION, stamp.version());
    columns.addLong(SEQ_NO, stamp.seqNo());
    columns.addLong(TERM, stamp.term());
    columns.addBytes(ENVELOPE, trimmed == null ? envelope : trimmed.strip(envelope));
    hasDocuments = true;
    if (replaces) {
      replacedIds.add(document.idTerm());
    }
  }

  void delete(String id) {
    deletedIds.add(MetaFields.idTerm(id));
  }

  DocumentColumns columns() {
    return columns;
  }

  boolean hasDocuments() {
    return hasDocuments;
  }

  List<BytesRef> replacedIds() {
    return replacedIds;
  }

  List<BytesRef> deletedIds() {
    return deletedIds;
  }
}
