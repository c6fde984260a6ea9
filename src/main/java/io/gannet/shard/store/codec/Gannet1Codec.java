package io.gannet.shard.store.codec;

import io.gannet.analysis.inversion.Inverter;
import io.gannet.mapping.CompletionType;
import org.apache.lucene.codecs.CompoundFormat;
import org.apache.lucene.codecs.DocValuesFormat;
import org.apache.lucene.codecs.FieldInfosFormat;
import org.apache.lucene.codecs.FilterCodec;
import org.apache.lucene.codecs.NormsFormat;
import org.apache.lucene.codecs.PointsFormat;
import org.apache.lucene.codecs.PostingsFormat;
import org.apache.lucene.codecs.StoredFieldsFormat;
import org.apache.lucene.codecs.lucene104.Lucene104Codec;

/**
 * The first segment format. Segments name their codec and Lucene finds it by that name, so this
 * class must read its files for ever: a different format is a new class with a new name.
 */
public final class Gannet1Codec extends FilterCodec {
  private final Inverter inverter = new Inverter();
  private final StoredFieldsFormat sources = new SourceFormat(inverter);
  private final PostingsFormat postings = inverter.wrap(OnDemand.wrap(delegate.postingsFormat()));
  private final DocValuesFormat docValues =
      inverter.wrap(OnDemand.wrap(delegate.docValuesFormat()));
  private final PointsFormat points = OnDemand.wrap(delegate.pointsFormat());
  private final CompoundFormat packs = new PackFormat();
  private final FieldInfosFormat fields = new SharedFields(delegate.fieldInfosFormat());
  private final NormsFormat norms = inverter.wrap(delegate.normsFormat());

  public Gannet1Codec() {
    super("Gannet1", new PostingsByField());
  }

  /** A segment records each field's choice, so reading does not depend on this. */
  private static final class PostingsByField extends Lucene104Codec {
    @Override
    public PostingsFormat getPostingsFormatForField(String field) {
      PostingsFormat own = CompletionType.postingsFormat(field);
      return own != null ? own : super.getPostingsFormatForField(field);
    }
  }

  @Override
  public PostingsFormat postingsFormat() {
    return postings;
  }

  @Override
  public DocValuesFormat docValuesFormat() {
    return docValues;
  }

  @Override
  public FieldInfosFormat fieldInfosFormat() {
    return fields;
  }

  @Override
  public PointsFormat pointsFormat() {
    return points;
  }

  @Override
  public CompoundFormat compoundFormat() {
    return packs;
  }

  @Override
  public NormsFormat normsFormat() {
    return norms;
  }

  @Override
  public StoredFieldsFormat storedFieldsFormat() {
    return sources;
  }
}
