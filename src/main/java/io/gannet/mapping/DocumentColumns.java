package io.gannet.mapping;

import io.gannet.analysis.inversion.SegmentTerms;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.apache.lucene.document.column.Column;
import org.apache.lucene.document.column.ColumnBatch;
import org.apache.lucene.util.BytesRef;
import org.jspecify.annotations.Nullable;

/**
 * Parsed documents turned into columns for {@code IndexWriter.addBatch}. The writer needs no
 * analyzer of its own. One thread fills and indexes a batch.
 */
public final class DocumentColumns extends ColumnBatch {
  private final Map<String, ColumnBuffer> buffers = new LinkedHashMap<>();
  private @Nullable List<Column> columns;
  private @Nullable ColumnBuffer last;
  private int documents;
  private final boolean inverts;

  /**
   * @param inverts whether to hand terms to {@link SegmentTerms}, which is faster. The writer's
   *     codec must then keep them, it must have no index sort and delete by no term, and each root
   *     must be given one stored value.
   */
  public DocumentColumns(boolean inverts) {
    this.inverts = inverts;
  }

  /**
   * Appends a document: its nested objects, then its root. All of them carry the id's term, so that
   * deleting by it removes the block.
   *
   * @return the root's number within the batch
   */
  public int add(ParsedDocument document) {
    for (int i = 0; i < document.nested.size(); i++) {
      add(document.nested.get(i), document.idTerm());
    }
    add(document.root, document.idTerm());
    return documents - 1;
  }

  /** Gives the root of the last document a value of the caller's own. */
  public void addLong(IndexedField field, long value) {
    buffer(field).add(documents - 1, value, BytesRef.EMPTY_BYTES);
  }

  /** As {@link #addLong}. The bytes are not copied. */
  public void addBytes(IndexedField field, BytesRef value) {
    buffer(field).add(documents - 1, FieldValues.slice(value.offset, value.length), value.bytes);
  }

  @Override
  public int numDocs() {
    return documents;
  }

  @Override
  public Iterable<Column> columns() {
    // Lucene walks the columns three times.
    if (columns == null) {
      columns = new ArrayList<>(buffers.size());
      for (ColumnBuffer buffer : buffers.values()) {
        IndexedField field = buffer.field;
        if (inverts && field.invertible) {
          // Lucene learns of the field, and of none of its values.
          columns.add(new ColumnBuffer(field).toColumn(documents, () -> {}));
        } else if (field.holdsAnything()) {
          columns.add(
              buffer.toColumn(
                  documents, inverts && field.schema.stored() ? this::invert : () -> {}));
        }
      }
    }
    return columns;
  }

  /** Runs inside Lucene's call, so that a refusal here leaves the whole batch deleted. */
  private void invert() {
    SegmentTerms segment = SegmentTerms.take();
    int firstDoc = segment.lastStored() - (documents - 1);
    for (ColumnBuffer buffer : buffers.values()) {
      if (buffer.field.invertible) {
        segment.fill(
            buffer.field.name, buffer.field.schema, terms -> buffer.addTo(terms, firstDoc));
      }
    }
  }

  private void add(FieldValues values, BytesRef idTerm) {
    columns = null;
    int document = documents++;
    addBytes(MetaFields.ID_COLUMN, idTerm);
    for (int i = 0; i < values.size; i++) {
      buffer(values.fields[i]).add(document, values.values[i], values.buffers[i]);
    }
  }

  /** Documents of a batch mostly have their fields in one order, which saves a lookup. */
  private ColumnBuffer buffer(IndexedField field) {
    ColumnBuffer before = last;
    if (before != null && before.field.equals(field)) {
      return before;
    }
    ColumnBuffer buffer = before == null ? null : before.successor;
    if (buffer == null || !buffer.field.equals(field)) {
      buffer = buffers.computeIfAbsent(field.key, _ -> new ColumnBuffer(field));
      if (before != null) {
        before.successor = buffer;
      }
    }
    last = buffer;
    return buffer;
  }
}
