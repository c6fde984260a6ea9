package io.gannet.shard.store.codec;

import com.github.luben.zstd.ZstdDecompressCtx;
import com.github.luben.zstd.ZstdDictDecompress;
import java.lang.ref.Cleaner;
import org.apache.lucene.util.BytesRef;
import org.jspecify.annotations.Nullable;

/** A thread's zstd context. Making one costs far more than decompressing a block. */
final class Decompressor {
  private static final Cleaner CLEANER = Cleaner.create();
  private static final ThreadLocal<Decompressor> CURRENT =
      ThreadLocal.withInitial(Decompressor::new);

  private final ZstdDecompressCtx context = new ZstdDecompressCtx().setMagicless(true);
  private final byte[] scratch = new byte[8 << 10];
  private @Nullable ZstdDictDecompress loaded;

  private Decompressor() {
    CLEANER.register(this, context::close);
  }

  static Decompressor ofThisThread() {
    return CURRENT.get();
  }

  /** Room for a usual stored block. */
  byte[] scratch() {
    return scratch;
  }

  /** Returns the plain length. */
  @SuppressWarnings("ReferenceEquality")
  int decompress(BytesRef frame, ZstdDictDecompress dictionary, byte[] into, int at) {
    if (dictionary != loaded) {
      context.loadDict(dictionary);
      loaded = dictionary;
    }
    return context.decompressByteArray(
        into, at, into.length - at, frame.bytes, frame.offset, frame.length);
  }
}
