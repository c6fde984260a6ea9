package io.gannet.shard.store.codec;

import io.gannet.analysis.inversion.Inverter;
import java.io.IOException;
import org.apache.lucene.codecs.StoredFieldsFormat;
import org.apache.lucene.codecs.StoredFieldsReader;
import org.apache.lucene.codecs.StoredFieldsWriter;
import org.apache.lucene.index.FieldInfos;
import org.apache.lucene.index.SegmentInfo;
import org.apache.lucene.store.Directory;
import org.apache.lucene.store.IOContext;

/** Stores at most one binary value per document. {@code docs/storage.md} gives the layout. */
public final class SourceFormat extends StoredFieldsFormat {
  /** The only stored field. */
  public static final String FIELD = "_source";

  static final String DATA_EXTENSION = "src";
  static final String META_EXTENSION = "srm";
  static final String DATA_NAME = "GannetSourceData";
  static final String META_NAME = "GannetSourceMeta";
  static final int VERSION = 1;
  static final int ADDRESS_BLOCK_SHIFT = 10;

  /** Leads a block whose first bytes are not compressed. No block's length begins with it. */
  static final byte PLAIN_OPENING = 0;

  static final int OPENING_BYTES = 64;

  private final Statistics statistics = new Statistics();
  private final Inverter inverter;

  SourceFormat(Inverter inverter) {
    this.inverter = inverter;
  }

  @Override
  public StoredFieldsReader fieldsReader(
      Directory directory, SegmentInfo segment, FieldInfos fields, IOContext context)
      throws IOException {
    return new SourceReader(new SourceFile(directory, segment, context), fields.fieldInfo(FIELD));
  }

  @Override
  public StoredFieldsWriter fieldsWriter(
      Directory directory, SegmentInfo segment, IOContext context) throws IOException {
    boolean inverts =
        context.context() != IOContext.Context.MERGE && segment.getIndexSort() == null;
    return new SourceWriter(
        new BlockWriter(directory, segment, context),
        statistics,
        inverts ? inverter.begin(segment) : null);
  }
}
