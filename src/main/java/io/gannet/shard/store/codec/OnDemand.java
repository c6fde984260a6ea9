package io.gannet.shard.store.codec;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.Iterator;
import java.util.function.Function;
import java.util.function.Predicate;
import org.apache.lucene.codecs.DocValuesConsumer;
import org.apache.lucene.codecs.DocValuesFormat;
import org.apache.lucene.codecs.DocValuesProducer;
import org.apache.lucene.codecs.FieldsConsumer;
import org.apache.lucene.codecs.FieldsProducer;
import org.apache.lucene.codecs.PointsFormat;
import org.apache.lucene.codecs.PointsReader;
import org.apache.lucene.codecs.PointsWriter;
import org.apache.lucene.codecs.PostingsFormat;
import org.apache.lucene.index.BinaryDocValues;
import org.apache.lucene.index.DocValuesSkipper;
import org.apache.lucene.index.DocValuesType;
import org.apache.lucene.index.FieldInfo;
import org.apache.lucene.index.IndexOptions;
import org.apache.lucene.index.NumericDocValues;
import org.apache.lucene.index.PointValues;
import org.apache.lucene.index.SegmentReadState;
import org.apache.lucene.index.SegmentWriteState;
import org.apache.lucene.index.SortedDocValues;
import org.apache.lucene.index.SortedNumericDocValues;
import org.apache.lucene.index.SortedSetDocValues;
import org.apache.lucene.index.Terms;
import org.apache.lucene.util.IOSupplier;

/** Wraps formats so that in a packed segment their readers are among the {@link OpenParts}. */
final class OnDemand {
  /** Lucene does not tell a reader's size, so these are from class histograms. */
  private static final long PART_BYTES = 1536;

  private static final long BYTES_PER_FIELD = 512;

  private OnDemand() {}

  static PostingsFormat wrap(PostingsFormat format) {
    return new PostingsFormat(format.getName()) {
      @Override
      public FieldsConsumer fieldsConsumer(SegmentWriteState state) throws IOException {
        return format.fieldsConsumer(state);
      }

      @Override
      public FieldsProducer fieldsProducer(SegmentReadState state) throws IOException {
        return open(
            state,
            field -> field.getIndexOptions() != IndexOptions.NONE,
            () -> format.fieldsProducer(state),
            Postings::new);
      }
    };
  }

  static DocValuesFormat wrap(DocValuesFormat format) {
    return new DocValuesFormat(format.getName()) {
      @Override
      public DocValuesConsumer fieldsConsumer(SegmentWriteState state) throws IOException {
        return format.fieldsConsumer(state);
      }

      @Override
      public DocValuesProducer fieldsProducer(SegmentReadState state) throws IOException {
        return open(
            state,
            field -> field.getDocValuesType() != DocValuesType.NONE,
            () -> format.fieldsProducer(state),
            Values::new);
      }
    };
  }

  static PointsFormat wrap(PointsFormat format) {
    return new PointsFormat() {
      @Override
      public PointsWriter fieldsWriter(SegmentWriteState state) throws IOException {
        return format.fieldsWriter(state);
      }

      @Override
      public PointsReader fieldsReader(SegmentReadState state) throws IOException {
        return open(
            state,
            field -> field.getPointDimensionCount() > 0,
            () -> format.fieldsReader(state),
            Points::new);
      }
    };
  }

  private static <T> T open(
      SegmentReadState state,
      Predicate<FieldInfo> reads,
      IOSupplier<T> opener,
      Function<OpenParts.Part<T>, T> standIn)
      throws IOException {
    if (!(state.directory instanceof PackFormat.Pack
        && state.segmentInfo.dir instanceof OpenParts.Holder holder)) {
      return opener.get();
    }
    long bytes = PART_BYTES;
    for (FieldInfo field : state.fieldInfos) {
      bytes += reads.test(field) ? BYTES_PER_FIELD : 0;
    }
    return standIn.apply(holder.parts().new Part<>(opener, bytes));
  }

  private static <T> T unchecked(IOSupplier<T> part) {
    try {
      return part.get();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private static final class Postings extends FieldsProducer {
    private final OpenParts.Part<FieldsProducer> part;

    Postings(OpenParts.Part<FieldsProducer> part) {
      this.part = part;
    }

    @Override
    public Terms terms(String field) throws IOException {
      return part.get().terms(field);
    }

    @Override
    public Iterator<String> iterator() {
      return unchecked(part::get).iterator();
    }

    @Override
    public int size() {
      return unchecked(part::get).size();
    }

    @Override
    public void checkIntegrity() throws IOException {
      part.get().checkIntegrity();
    }

    @Override
    public FieldsProducer getMergeInstance() {
      return unchecked(part::getWithoutKeeping).getMergeInstance();
    }

    @Override
    public void close() {
      part.close();
    }
  }

  private static final class Values extends DocValuesProducer {
    private final OpenParts.Part<DocValuesProducer> part;

    Values(OpenParts.Part<DocValuesProducer> part) {
      this.part = part;
    }

    @Override
    public NumericDocValues getNumeric(FieldInfo field) throws IOException {
      return part.get().getNumeric(field);
    }

    @Override
    public BinaryDocValues getBinary(FieldInfo field) throws IOException {
      return part.get().getBinary(field);
    }

    @Override
    public SortedDocValues getSorted(FieldInfo field) throws IOException {
      return part.get().getSorted(field);
    }

    @Override
    public SortedNumericDocValues getSortedNumeric(FieldInfo field) throws IOException {
      return part.get().getSortedNumeric(field);
    }

    @Override
    public SortedSetDocValues getSortedSet(FieldInfo field) throws IOException {
      return part.get().getSortedSet(field);
    }

    @Override
    public DocValuesSkipper getSkipper(FieldInfo field) throws IOException {
      return part.get().getSkipper(field);
    }

    @Override
    public void checkIntegrity() throws IOException {
      part.get().checkIntegrity();
    }

    @Override
    public DocValuesProducer getMergeInstance() {
      return unchecked(part::getWithoutKeeping).getMergeInstance();
    }

    @Override
    public void close() {
      part.close();
    }
  }

  private static final class Points extends PointsReader {
    private final OpenParts.Part<PointsReader> part;

    Points(OpenParts.Part<PointsReader> part) {
      this.part = part;
    }

    @Override
    public PointValues getValues(String field) throws IOException {
      return part.get().getValues(field);
    }

    @Override
    public void checkIntegrity() throws IOException {
      part.get().checkIntegrity();
    }

    @Override
    public PointsReader getMergeInstance() {
      return unchecked(part::getWithoutKeeping).getMergeInstance();
    }

    @Override
    public void close() {
      part.close();
    }
  }
}
