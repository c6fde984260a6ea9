package io.gannet.cluster.state;

import io.gannet.common.FormatVersion;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.Objects;
import org.apache.lucene.store.ByteArrayDataInput;
import org.apache.lucene.store.ByteBuffersDataOutput;
import org.jspecify.annotations.Nullable;

/**
 * The stored form of the state. There is one layout, the difference between two states; a whole
 * state is its difference from the empty one. Applying a difference decides nothing, so a log reads
 * the same in every release.
 */
public final class StateFormat {
  private static final int VERSION = 1;

  private StateFormat() {}

  public static byte[] write(ClusterState state) {
    return delta(ClusterState.EMPTY, state);
  }

  public static ClusterState read(byte[] bytes) {
    return Objects.requireNonNull(apply(ClusterState.EMPTY, bytes), "not a whole state");
  }

  /** What turns one state into a later one. Its size follows the change, not the cluster. */
  public static byte[] delta(ClusterState before, ClusterState after) {
    ByteBuffersDataOutput out = new ByteBuffersDataOutput();
    try {
      out.writeVInt(VERSION);
      out.writeVLong(before.version());
      new DeltaWriter(out).write(before, after);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return out.toArrayCopy();
  }

  /** The state after a delta, or null if the delta was made from another version. */
  public static @Nullable ClusterState apply(ClusterState state, byte[] delta) {
    ByteArrayDataInput in = new ByteArrayDataInput(delta);
    try {
      FormatVersion.check("the cluster state", in.readVInt(), VERSION);
      return in.readVLong() == state.version() ? new DeltaReader(in).read(state) : null;
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
