package io.gannet.analysis;

import io.gannet.common.Account;
import io.gannet.common.GannetException;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import org.apache.lucene.analysis.Analyzer;
import org.apache.lucene.analysis.TokenStream;
import org.apache.lucene.analysis.tokenattributes.OffsetAttribute;
import org.apache.lucene.analysis.tokenattributes.PayloadAttribute;
import org.apache.lucene.analysis.tokenattributes.PositionIncrementAttribute;
import org.apache.lucene.analysis.tokenattributes.TermToBytesRefAttribute;
import org.apache.lucene.index.IndexWriter;
import org.apache.lucene.store.DataOutput;
import org.apache.lucene.util.ArrayUtil;
import org.apache.lucene.util.BytesRef;
import org.apache.lucene.util.BytesRefBuilder;
import org.jspecify.annotations.Nullable;

/**
 * Runs an analyzer ahead of indexing and keeps its tokens as bytes, for {@link TokenReplay}. Every
 * fault that Lucene would find halfway through a batch is found here, for one document alone.
 */
public final class RecordedTokens {
  /** Starts a recording. No UTF-8 text starts with it. */
  static final byte MARK = (byte) 0xFF;

  private RecordedTokens() {}

  public static BytesRef record(Analyzer analyzer, String field, String text) {
    return record(analyzer.tokenStream(field, text), field, text.length(), Account.NONE);
  }

  /**
   * Consumes and closes a stream. Each token is its position increment plus one, start offset,
   * length in the text, term and payload; a zero, the last increment and the last offset end it.
   * N-grams or synonyms can make that far longer than the text, which is charged to the account.
   */
  public static BytesRef record(TokenStream tokens, String field, int textLength, Account account) {
    try (tokens) {
      TermToBytesRefAttribute term = tokens.getAttribute(TermToBytesRefAttribute.class);
      PositionIncrementAttribute position = tokens.addAttribute(PositionIncrementAttribute.class);
      OffsetAttribute offsets = tokens.addAttribute(OffsetAttribute.class);
      PayloadAttribute payload = tokens.getAttribute(PayloadAttribute.class);
      Output out = new Output(textLength * 2 + Output.TOKEN_BYTES, account);
      out.writeByte(MARK);
      tokens.reset();
      int start = 0;
      int minIncrement = 1;
      while (tokens.incrementToken()) {
        BytesRef bytes = term.getBytesRef();
        if (bytes.length > IndexWriter.MAX_TERM_LENGTH) {
          throw immenseTerm(field, bytes.length);
        }
        BytesRef extra = payload == null ? null : payload.getPayload();
        out.reserve(bytes.length + (extra == null ? 0 : extra.length));
        // Some filter chains step backwards, which Lucene refuses; hold them in place instead.
        start = Math.max(start, offsets.startOffset());
        out.writeVInt(Math.max(minIncrement, position.getPositionIncrement()) + 1);
        minIncrement = 0;
        out.writeVInt(start);
        out.writeVInt(Math.max(0, offsets.endOffset() - start));
        out.writeSlice(bytes);
        out.writeSlice(extra);
      }
      tokens.end();
      out.writeVInt(0);
      out.writeVInt(position.getPositionIncrement());
      out.writeVInt(Math.max(start, offsets.endOffset()));
      return out.bytes.get();
    } catch (IOException
        | IllegalArgumentException
        | IllegalStateException
        | IndexOutOfBoundsException
        | ArithmeticException
        | StackOverflowError e) {
      throw GannetException.illegalArgument("failed to analyze field [" + field + "]: " + e);
    }
  }

  /** The terms of a recording, as slices of it. */
  public static List<BytesRef> terms(BytesRef recording) {
    List<BytesRef> terms = new ArrayList<>();
    TokenReplay replay = TokenReplay.forThisThread().of(recording, 0);
    while (replay.incrementToken()) {
      terms.add(replay.term().clone());
    }
    return terms;
  }

  public static GannetException immenseTerm(String field, int bytes) {
    return GannetException.illegalArgument(
        "Document contains at least one immense term in field=\""
            + field
            + "\" (whose UTF8 encoding is longer than the max length "
            + IndexWriter.MAX_TERM_LENGTH
            + "): it has "
            + bytes
            + " bytes");
  }

  private static final class Output extends DataOutput {
    /** The most that a token's five numbers take. */
    static final int TOKEN_BYTES = 25;

    private final BytesRefBuilder bytes = new BytesRefBuilder();
    private final Account account;
    private long charged;

    Output(int expectedBytes, Account account) {
      this.account = account;
      bytes.grow(expectedBytes);
    }

    /** Makes room for a token. */
    void reserve(int termAndPayload) {
      int needed = Math.addExact(bytes.length(), termAndPayload + TOKEN_BYTES);
      if (needed > bytes.bytes().length) {
        long larger = ArrayUtil.oversize(needed, Byte.BYTES);
        account.charge(larger, "analyzed text");
        bytes.grow(needed);
        account.release(charged);
        charged = larger;
      }
    }

    void writeSlice(@Nullable BytesRef slice) throws IOException {
      writeVInt(slice == null ? 0 : slice.length);
      if (slice != null) {
        bytes.append(slice);
      }
    }

    @Override
    public void writeByte(byte b) {
      bytes.append(b);
    }

    @Override
    public void writeBytes(byte[] source, int offset, int length) {
      bytes.append(source, offset, length);
    }
  }
}
