package io.gannet.shard.store;

import io.gannet.common.Account;
import io.gannet.mapping.MetaFields;
import io.gannet.shard.store.codec.SourceReader;
import java.io.IOException;
import java.util.List;
import org.apache.lucene.index.CodecReader;
import org.apache.lucene.index.DocValues;
import org.apache.lucene.index.IndexReader;
import org.apache.lucene.index.LeafReaderContext;
import org.apache.lucene.index.NumericDocValues;
import org.apache.lucene.index.ReaderUtil;
import org.apache.lucene.util.BytesRef;
import org.jspecify.annotations.Nullable;

/**
 * Loads documents by their number in a reader, for one thread at a time. Any order works, and
 * ascending order is fastest. What it returns stays valid after later calls.
 */
public final class DocumentLoader {
  private final List<LeafReaderContext> contexts;
  private final @Nullable Leaf[] leaves;
  private @Nullable Leaf last;
  private boolean overwrite;

  DocumentLoader(IndexReader reader) {
    contexts = reader.leaves();
    leaves = new Leaf[contexts.size()];
  }

  /** Makes it faster for a caller that is done with each source before it loads the next. */
  public DocumentLoader overwriting() {
    overwrite = true;
    return this;
  }

  /** A large document is charged to the account before it is read. */
  public StoredDocument load(int doc, Account account) throws IOException {
    Leaf leaf = leafOf(doc);
    Stamp stamp = leaf.stamp(doc);
    return Envelope.open(
        leaf.envelope(doc, overwrite, account), stamp.version(), stamp.seqNo(), stamp.term());
  }

  /** Loads less: the version, sequence number and term are -1. */
  public StoredDocument loadWithoutVersions(int doc, Account account) throws IOException {
    return Envelope.open(leafOf(doc).envelope(doc, overwrite, account), -1, -1, -1);
  }

  /** For the id and routing, and perhaps the versions. The source may be cut short. */
  public StoredDocument identify(int doc, boolean versions, Account account) throws IOException {
    Leaf leaf = leafOf(doc);
    BytesRef opening = leaf.sources().opening(doc - leaf.context.docBase);
    Stamp stamp = versions ? leaf.stamp(doc) : new Stamp(-1, -1, -1);
    return Envelope.open(
        opening != null && Envelope.isNamedIn(opening)
            ? opening
            : leaf.envelope(doc, overwrite, account),
        stamp.version(),
        stamp.seqNo(),
        stamp.term());
  }

  Stamp stamp(int doc) throws IOException {
    return leafOf(doc).stamp(doc);
  }

  private Leaf leafOf(int doc) {
    if (last != null && last.holds(doc)) {
      return last;
    }
    int index = ReaderUtil.subIndex(doc, contexts);
    Leaf leaf = leaves[index];
    if (leaf == null) {
      leaf = new Leaf(contexts.get(index));
      leaves[index] = leaf;
    }
    last = leaf;
    return leaf;
  }

  private static final class Leaf {
    private final LeafReaderContext context;
    private final int end;
    private @Nullable SourceReader sources;
    private @Nullable NumericDocValues versions;
    private @Nullable NumericDocValues seqNos;
    private @Nullable NumericDocValues terms;

    Leaf(LeafReaderContext context) {
      this.context = context;
      end = context.docBase + context.reader().maxDoc();
    }

    boolean holds(int doc) {
      return doc >= context.docBase && doc < end;
    }

    SourceReader sources() {
      if (sources == null) {
        sources = ((SourceReader) ((CodecReader) context.reader()).getFieldsReader()).clone();
      }
      return sources;
    }

    BytesRef envelope(int doc, boolean overwrite, Account account) throws IOException {
      return sources().read(doc - context.docBase, overwrite, account);
    }

    Stamp stamp(int doc) throws IOException {
      int inLeaf = doc - context.docBase;
      versions = moveTo(versions, MetaFields.VERSION, inLeaf);
      seqNos = moveTo(seqNos, MetaFields.SEQ_NO, inLeaf);
      terms = moveTo(terms, MetaFields.PRIMARY_TERM, inLeaf);
      return new Stamp(versions.longValue(), seqNos.longValue(), terms.longValue());
    }

    private NumericDocValues moveTo(@Nullable NumericDocValues values, String field, int doc)
        throws IOException {
      if (values == null || values.docID() > doc) {
        values = DocValues.getNumeric(context.reader(), field);
      }
      if (!values.advanceExact(doc)) {
        throw new IllegalArgumentException("document " + doc + " is nested in another");
      }
      return values;
    }
  }
}
