package io.gannet.analysis;

import org.apache.lucene.analysis.TokenStream;
import org.apache.lucene.analysis.tokenattributes.BytesTermAttribute;
import org.apache.lucene.analysis.tokenattributes.OffsetAttribute;
import org.apache.lucene.analysis.tokenattributes.PayloadAttribute;
import org.apache.lucene.analysis.tokenattributes.PositionIncrementAttribute;
import org.apache.lucene.store.ByteArrayDataInput;
import org.apache.lucene.util.BytesRef;

/**
 * The one token stream that indexing uses. It plays back {@link RecordedTokens}, or splits ASCII
 * and {@link PlainLetters} as the standard analyzer would, without ever making chars of it.
 */
public final class TokenReplay extends TokenStream {
  private static final ThreadLocal<TokenReplay> PER_THREAD =
      ThreadLocal.withInitial(TokenReplay::new);

  private static final int MANY_VALUES = 64;

  private final BytesRef term = new BytesRef();
  private final BytesRef payloadBytes = new BytesRef();
  private final PlainWords words = new PlainWords(term);
  private final ByteArrayDataInput recording = new ByteArrayDataInput();
  private final PositionIncrementAttribute position;
  private final OffsetAttribute offsets;
  private final PayloadAttribute payload;
  private boolean recorded;
  private int textLength;
  private int positionGap;

  private TokenReplay() {
    addAttribute(BytesTermAttribute.class).setBytesRef(term);
    position = addAttribute(PositionIncrementAttribute.class);
    offsets = addAttribute(OffsetAttribute.class);
    payload = addAttribute(PayloadAttribute.class);
  }

  public static TokenReplay forThisThread() {
    return PER_THREAD.get();
  }

  /**
   * For many values a new stream is quicker: the collector makes each store of a reference in an
   * old object wait for all earlier stores.
   */
  public static TokenReplay forValues(int count) {
    return count < MANY_VALUES ? forThisThread() : new TokenReplay();
  }

  /** Starts over on a recording or on plain text; {@code gap} positions follow its last token. */
  public TokenReplay of(BytesRef value, int gap) {
    positionGap = gap;
    recorded = value.length > 0 && value.bytes[value.offset] == RecordedTokens.MARK;
    if (recorded) {
      term.bytes = value.bytes;
      payloadBytes.bytes = value.bytes;
      recording.reset(value.bytes, value.offset + 1, value.length - 1);
    } else {
      words.reset(value);
      textLength = value.length;
      position.setPositionIncrement(1);
      payload.setPayload(null);
    }
    return this;
  }

  /** The current token. It is always the same object. */
  public BytesRef term() {
    return term;
  }

  /** The positions from the token before to the current one, or after {@link #end} the gap. */
  public int increment() {
    return position.getPositionIncrement();
  }

  @Override
  public boolean incrementToken() {
    if (recorded) {
      return replayToken();
    } else if (!words.next()) {
      return false;
    }
    offsets.setOffset(words.endOffset() - term.length, words.endOffset());
    return true;
  }

  private boolean replayToken() {
    int increment = recording.readVInt() - 1;
    if (increment < 0) {
      return false;
    }
    position.setPositionIncrement(increment);
    int start = recording.readVInt();
    offsets.setOffset(start, start + recording.readVInt());
    readSlice(term);
    readSlice(payloadBytes);
    payload.setPayload(payloadBytes.length == 0 ? null : payloadBytes);
    return true;
  }

  private void readSlice(BytesRef slice) {
    slice.length = recording.readVInt();
    slice.offset = recording.getPosition();
    recording.skipBytes(slice.length);
  }

  @Override
  public void end() {
    position.setPositionIncrement((recorded ? recording.readVInt() : 0) + positionGap);
    int last = recorded ? recording.readVInt() : textLength;
    offsets.setOffset(last, last);
  }

  /** Lets go of the request's bytes, which a pool thread would otherwise keep alive. */
  @Override
  public void close() {
    term.bytes = BytesRef.EMPTY_BYTES;
    payloadBytes.bytes = BytesRef.EMPTY_BYTES;
    recording.reset(BytesRef.EMPTY_BYTES);
    words.release();
  }
}
