package io.gannet.shard.store.codec;

import java.io.IOException;
import java.lang.ref.WeakReference;
import java.util.Map;
import java.util.WeakHashMap;
import java.util.stream.StreamSupport;
import org.apache.lucene.codecs.CodecUtil;
import org.apache.lucene.codecs.FieldInfosFormat;
import org.apache.lucene.index.FieldInfo;
import org.apache.lucene.index.FieldInfos;
import org.apache.lucene.index.IndexFileNames;
import org.apache.lucene.index.SegmentInfo;
import org.apache.lucene.store.Directory;
import org.apache.lucene.store.IOContext;
import org.apache.lucene.store.IndexInput;
import org.apache.lucene.util.BytesRef;

/**
 * Gives segments with the same fields, of whatever shard, one list of them. Each one's own would be
 * over a third of the heap that it takes.
 */
final class SharedFields extends FieldInfosFormat {
  private static final String EXTENSION = "fnm";

  /** By the content of the file. An entry lasts as long as some segment holds its value. */
  private static final Map<BytesRef, WeakReference<Shared>> LISTS = new WeakHashMap<>();

  private final FieldInfosFormat format;

  private static final class Shared extends FieldInfos {
    final BytesRef content;

    Shared(FieldInfos fields, BytesRef content) {
      super(StreamSupport.stream(fields.spliterator(), false).toArray(FieldInfo[]::new));
      this.content = content;
    }
  }

  SharedFields(FieldInfosFormat format) {
    this.format = format;
  }

  @Override
  public FieldInfos read(Directory directory, SegmentInfo segment, String suffix, IOContext context)
      throws IOException {
    // This also checks the file.
    FieldInfos own = format.read(directory, segment, suffix, context);
    byte[] content;
    String name = IndexFileNames.segmentFileName(segment.name, suffix, EXTENSION);
    try (IndexInput file = directory.openInput(name, IOContext.READONCE)) {
      int header = CodecUtil.readIndexHeader(file).length;
      content = new byte[Math.toIntExact(file.length() - header - CodecUtil.footerLength())];
      file.readBytes(content, 0, content.length);
    }
    return share(own, new BytesRef(content));
  }

  private static synchronized FieldInfos share(FieldInfos own, BytesRef content) {
    WeakReference<Shared> known = LISTS.get(content);
    Shared shared = known == null ? null : known.get();
    if (shared == null) {
      shared = new Shared(own, content);
      LISTS.remove(content);
      LISTS.put(shared.content, new WeakReference<>(shared));
    }
    return shared;
  }

  @Override
  public void write(
      Directory directory, SegmentInfo segment, String suffix, FieldInfos fields, IOContext context)
      throws IOException {
    format.write(directory, segment, suffix, fields, context);
  }
}
