package io.gannet.analysis.inversion;

import java.io.IOException;
import java.util.Collections;
import java.util.Iterator;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.WeakHashMap;
import org.apache.lucene.codecs.DocValuesConsumer;
import org.apache.lucene.codecs.DocValuesFormat;
import org.apache.lucene.codecs.DocValuesProducer;
import org.apache.lucene.codecs.FieldsConsumer;
import org.apache.lucene.codecs.FieldsProducer;
import org.apache.lucene.codecs.NormsConsumer;
import org.apache.lucene.codecs.NormsFormat;
import org.apache.lucene.codecs.NormsProducer;
import org.apache.lucene.codecs.PostingsFormat;
import org.apache.lucene.index.EmptyDocValuesProducer;
import org.apache.lucene.index.FieldInfo;
import org.apache.lucene.index.Fields;
import org.apache.lucene.index.FilterLeafReader;
import org.apache.lucene.index.NumericDocValues;
import org.apache.lucene.index.SegmentInfo;
import org.apache.lucene.index.SegmentReadState;
import org.apache.lucene.index.SegmentWriteState;
import org.apache.lucene.index.SortedSetDocValues;
import org.apache.lucene.index.Terms;
import org.apache.lucene.index.TermsEnum;
import org.jspecify.annotations.Nullable;

/**
 * Wraps a codec's formats so that a flush writes a segment's {@link SegmentTerms} in place of the
 * empty fields that Lucene holds. The files are those of the wrapped formats, which alone merge and
 * read them.
 */
public final class Inverter {
  /** Weak, since nothing tells a codec that a segment was given up. */
  private final Map<SegmentInfo, SegmentTerms> unflushed =
      Collections.synchronizedMap(new WeakHashMap<>());

  public SegmentTerms begin(SegmentInfo segment) {
    var terms = new SegmentTerms(this);
    unflushed.put(segment, terms);
    return terms;
  }

  long largestBytes() {
    long largest = 0;
    synchronized (unflushed) {
      for (SegmentTerms terms : unflushed.values()) {
        largest = Math.max(largest, terms.ownBytes());
      }
    }
    return largest;
  }

  public PostingsFormat wrap(PostingsFormat format) {
    return new PostingsFormat(format.getName()) {
      @Override
      public FieldsProducer fieldsProducer(SegmentReadState state) throws IOException {
        return format.fieldsProducer(state);
      }

      @Override
      public FieldsConsumer fieldsConsumer(SegmentWriteState state) throws IOException {
        FieldsConsumer consumer = format.fieldsConsumer(state);
        // Postings are the last part of a flush.
        SegmentTerms terms = unflushed.remove(state.segmentInfo);
        return terms == null ? consumer : new Postings(consumer, terms.postings);
      }
    };
  }

  public DocValuesFormat wrap(DocValuesFormat format) {
    return new DocValuesFormat(format.getName()) {
      @Override
      public DocValuesProducer fieldsProducer(SegmentReadState state) throws IOException {
        return format.fieldsProducer(state);
      }

      @Override
      public DocValuesConsumer fieldsConsumer(SegmentWriteState state) throws IOException {
        DocValuesConsumer consumer = format.fieldsConsumer(state);
        SegmentTerms terms = unflushed.get(state.segmentInfo);
        return terms == null ? consumer : new Values(consumer, terms.docValues);
      }
    };
  }

  public NormsFormat wrap(NormsFormat format) {
    return new NormsFormat() {
      @Override
      public NormsProducer normsProducer(SegmentReadState state) throws IOException {
        return format.normsProducer(state);
      }

      @Override
      public NormsConsumer normsConsumer(SegmentWriteState state) throws IOException {
        NormsConsumer consumer = format.normsConsumer(state);
        SegmentTerms terms = unflushed.get(state.segmentInfo);
        return terms == null ? consumer : new Norms(consumer, terms.postings);
      }
    };
  }

  private static final class Postings extends FieldsConsumer {
    private final FieldsConsumer out;
    private final Map<String, FieldTerms> own;

    Postings(FieldsConsumer out, Map<String, FieldTerms> own) {
      this.out = out;
      this.own = own;
    }

    @Override
    public void write(Fields fields, NormsProducer norms) throws IOException {
      Set<String> names = new TreeSet<>(own.keySet());
      fields.forEach(names::add);
      out.write(
          new FilterLeafReader.FilterFields(fields) {
            @Override
            public Iterator<String> iterator() {
              return names.iterator();
            }

            @Override
            public @Nullable Terms terms(String name) throws IOException {
              FieldTerms field = own.get(name);
              return field == null ? in.terms(name) : new Unread(field);
            }
          },
          new OwnNorms(norms, own, true));
    }

    @Override
    public void close() throws IOException {
      out.close();
    }
  }

  /**
   * A postings writer asks for nothing but the terms, and takes the rest from the field's schema.
   */
  private static final class Unread extends Terms {
    private final FieldTerms field;

    Unread(FieldTerms field) {
      this.field = field;
    }

    @Override
    public TermsEnum iterator() {
      return new InvertedTerms(field);
    }

    @Override
    public long size() {
      throw new UnsupportedOperationException();
    }

    @Override
    public long getSumTotalTermFreq() {
      throw new UnsupportedOperationException();
    }

    @Override
    public long getSumDocFreq() {
      throw new UnsupportedOperationException();
    }

    @Override
    public int getDocCount() {
      throw new UnsupportedOperationException();
    }

    @Override
    public boolean hasFreqs() {
      throw new UnsupportedOperationException();
    }

    @Override
    public boolean hasOffsets() {
      throw new UnsupportedOperationException();
    }

    @Override
    public boolean hasPositions() {
      throw new UnsupportedOperationException();
    }

    @Override
    public boolean hasPayloads() {
      throw new UnsupportedOperationException();
    }
  }

  private static final class Values extends DocValuesConsumer {
    private final DocValuesConsumer out;
    private final Map<String, FieldTerms> own;

    Values(DocValuesConsumer out, Map<String, FieldTerms> own) {
      this.out = out;
      this.own = own;
    }

    @Override
    public void addSortedSetField(FieldInfo info, DocValuesProducer values) throws IOException {
      FieldTerms field = own.get(info.name);
      out.addSortedSetField(
          info,
          new EmptyDocValuesProducer() {
            @Override
            public SortedSetDocValues getSortedSet(FieldInfo same) throws IOException {
              return field == null ? values.getSortedSet(same) : new FieldCursor(field).ordinals();
            }
          });
    }

    @Override
    public void addNumericField(FieldInfo info, DocValuesProducer values) throws IOException {
      out.addNumericField(info, values);
    }

    @Override
    public void addBinaryField(FieldInfo info, DocValuesProducer values) throws IOException {
      out.addBinaryField(info, values);
    }

    @Override
    public void addSortedField(FieldInfo info, DocValuesProducer values) throws IOException {
      out.addSortedField(info, values);
    }

    @Override
    public void addSortedNumericField(FieldInfo info, DocValuesProducer values) throws IOException {
      out.addSortedNumericField(info, values);
    }

    @Override
    public void close() throws IOException {
      out.close();
    }
  }

  /**
   * Postings ask for a field's norms anew for each term, which is slow if they come from a file.
   */
  private static final class OwnNorms extends NormsProducer {
    private final NormsProducer others;
    private final Map<String, FieldTerms> own;
    private final boolean reuses;
    private @Nullable FieldTerms lastField;
    private @Nullable NumericDocValues last;

    OwnNorms(NormsProducer others, Map<String, FieldTerms> own, boolean reuses) {
      this.others = others;
      this.own = own;
      this.reuses = reuses;
    }

    @Override
    public NumericDocValues getNorms(FieldInfo info) throws IOException {
      FieldTerms field = own.get(info.name);
      if (field == null) {
        return others.getNorms(info);
      } else if (last == null || !reuses || !field.equals(lastField)) {
        lastField = field;
        last = new FieldCursor(field).norms();
      }
      return last;
    }

    @Override
    public void checkIntegrity() {}

    @Override
    public void close() {}
  }

  private static final class Norms extends NormsConsumer {
    private final NormsConsumer out;
    private final Map<String, FieldTerms> own;

    Norms(NormsConsumer out, Map<String, FieldTerms> own) {
      this.out = out;
      this.own = own;
    }

    @Override
    public void addNormsField(FieldInfo info, NormsProducer norms) throws IOException {
      out.addNormsField(info, new OwnNorms(norms, own, false));
    }

    @Override
    public void close() throws IOException {
      out.close();
    }
  }
}
