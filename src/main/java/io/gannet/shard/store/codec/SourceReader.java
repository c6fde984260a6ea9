package io.gannet.shard.store.codec;

import com.github.luben.zstd.ZstdException;
import io.gannet.common.Account;
import java.io.IOException;
import java.util.Arrays;
import org.apache.lucene.codecs.StoredFieldsReader;
import org.apache.lucene.index.CorruptIndexException;
import org.apache.lucene.index.FieldInfo;
import org.apache.lucene.index.StoredFieldVisitor;
import org.apache.lucene.store.ByteArrayDataInput;
import org.apache.lucene.util.ArrayUtil;
import org.apache.lucene.util.BytesRef;
import org.jspecify.annotations.Nullable;

/** Reads stored values for one thread, remembering the last block for reads in order. */
public final class SourceReader extends StoredFieldsReader {
  /** Without room to overshoot, zstd copies the end of a block byte by byte. */
  private static final int SLACK = 64;

  private static final String PURPOSE = "stored document";

  private final SourceFile file;
  private final @Nullable FieldInfo field;
  private final boolean ownsFile;

  private byte[] content = BytesRef.EMPTY_BYTES;
  private int loadedBlock = -1;

  SourceReader(SourceFile file, @Nullable FieldInfo field) {
    this(file, field, true);
  }

  private SourceReader(SourceFile file, @Nullable FieldInfo field, boolean ownsFile) {
    this.file = file;
    this.field = field;
    this.ownsFile = ownsFile;
  }

  /** The document's value, empty if it has none. Later reads leave the bytes as they are. */
  public BytesRef read(int doc) throws IOException {
    return read(doc, false, Account.NONE);
  }

  /**
   * With {@code overwrite} it is faster, but spoils the values that this reader gave before. A
   * large block is charged to the account, and belongs to the caller alone.
   */
  public BytesRef read(int doc, boolean overwrite, Account account) throws IOException {
    Run run = file.runOf(doc);
    int inRun = doc - run.firstDoc();
    int block = run.firstBlock() + inRun / run.docsPerBlock();
    byte[] plain = content;
    if (block != loadedBlock) {
      loadedBlock = -1;
      plain = load(run, block, overwrite ? content : BytesRef.EMPTY_BYTES, account);
      if (plain.length <= Account.SMALL_ARRAY) {
        content = plain;
        loadedBlock = block;
      }
    }
    var in = new ByteArrayDataInput(plain);
    for (int before = inRun % run.docsPerBlock(); before > 0; before--) {
      in.skipBytes(in.readVInt());
    }
    int length = in.readVInt();
    return new BytesRef(plain, in.getPosition(), length);
  }

  /** The first bytes of a document's value, if they can be had without decompressing the rest. */
  public @Nullable BytesRef opening(int doc) throws IOException {
    Run run = file.runOf(doc);
    if (run.docsPerBlock() > 1 || run.dictionary() == Run.UNCOMPRESSED) {
      return null;
    }
    long start = file.address(run.firstBlock() + doc - run.firstDoc());
    byte[] bytes = new byte[1 + SourceFormat.OPENING_BYTES];
    file.read(start, bytes, 1);
    if (bytes[0] != SourceFormat.PLAIN_OPENING) {
      return null;
    }
    file.read(start, bytes, bytes.length);
    var in = new ByteArrayDataInput(bytes, 1, SourceFormat.OPENING_BYTES);
    in.readVInt();
    return new BytesRef(bytes, in.getPosition(), bytes.length - in.getPosition());
  }

  private byte[] load(Run run, int block, byte[] spare, Account account) throws IOException {
    long start = file.address(block);
    int length = Math.toIntExact(file.address(block + 1) - start);
    if (run.dictionary() == Run.UNCOMPRESSED) {
      byte[] plain = atLeast(length, spare, account);
      file.read(start, plain, length);
      return plain;
    }
    Decompressor decompressor = Decompressor.ofThisThread();
    byte[] stored = atLeast(length, decompressor.scratch(), account);
    file.read(start, stored, length);
    var header = new ByteArrayDataInput(stored);
    int opening = stored[0] == SourceFormat.PLAIN_OPENING ? SourceFormat.OPENING_BYTES : 0;
    header.skipBytes(opening > 0 ? 1 + opening : 0);
    int plainLength = header.readVInt();
    if (plainLength < 0 || plainLength > ArrayUtil.MAX_ARRAY_LENGTH - SLACK - opening) {
      throw new CorruptIndexException("block " + block + " has no valid length", file.toString());
    }
    byte[] plain = atLeast(opening + plainLength + SLACK, spare, account);
    System.arraycopy(stored, 1, plain, 0, opening);
    try {
      var frame = new BytesRef(stored, header.getPosition(), length - header.getPosition());
      if (decompressor.decompress(frame, file.dictionary(run.dictionary()), plain, opening)
          != plainLength) {
        throw new CorruptIndexException(
            "block " + block + " has the wrong length", file.toString());
      }
    } catch (ZstdException e) {
      throw new CorruptIndexException("block " + block + " is damaged", file.toString(), e);
    }
    account.free(stored);
    return plain;
  }

  private static byte[] atLeast(int length, byte[] spare, Account account) {
    return length <= spare.length ? spare : account.allocate(length, PURPOSE);
  }

  @Override
  public void document(int doc, StoredFieldVisitor visitor) throws IOException {
    if (field != null && visitor.needsField(field) == StoredFieldVisitor.Status.YES) {
      BytesRef value = read(doc);
      if (value.length > 0) {
        visitor.binaryField(
            field, Arrays.copyOfRange(value.bytes, value.offset, value.offset + value.length));
      }
    }
  }

  SourceFile file() {
    return file;
  }

  @Override
  public SourceReader clone() {
    return new SourceReader(file, field, false);
  }

  @Override
  public void checkIntegrity() throws IOException {
    file.checkIntegrity();
  }

  @Override
  public void close() throws IOException {
    if (ownsFile) {
      file.close();
    }
  }
}
