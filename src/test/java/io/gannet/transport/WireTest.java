package io.gannet.transport;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.gannet.common.Account;
import io.gannet.common.GannetException;
import io.gannet.common.Json;
import io.gannet.common.LocalOnly;
import io.gannet.common.Settings;
import java.math.BigDecimal;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.IntStream;
import org.apache.lucene.util.BytesRef;
import org.junit.jupiter.api.Test;

class WireTest {
  private interface Shape {}

  private record Empty() implements Shape {}

  private record Primitives(boolean z, byte b, short s, char c, int i, long l, float f, double d)
      implements Shape {}

  private record Pair(Object left, Shape right, Colour colour) implements Shape {}

  private record Parsed(String text, @LocalOnly Object tree, int after) {}

  private enum Colour {
    PLAIN,
    WITH_BODY {}
  }

  @Test
  void randomValuesComeBackEqual() {
    for (int seed = 0; seed < 2_000; seed++) {
      Object value = value(new Random(seed), 4);
      assertThat(roundTrip(value)).as("seed %d", seed).isEqualTo(value);
    }
  }

  @Test
  void arraysComeBackEqual() {
    Object[] arrays = {
      new byte[] {-1, 0},
      new int[] {Integer.MIN_VALUE, 7},
      new long[] {},
      new float[] {Float.NaN, -0f},
      new double[] {Double.NEGATIVE_INFINITY},
      new boolean[] {true, false},
      new short[] {-3},
      new long[][] {{1}, null},
      new String[] {"a", null},
      new Shape[] {new Empty()}
    };
    assertThat(Arrays.deepEquals((Object[]) roundTrip(arrays), arrays)).isTrue();
  }

  @Test
  void aLocalOnlyPartArrivesAsNull() {
    assertThat(roundTrip(new Parsed("q", new Thread(), 3))).isEqualTo(new Parsed("q", null, 3));
  }

  @Test
  void anErrorKeepsItsMeaning() {
    GannetException sent =
        new GannetException(409, "conflict", "why", GannetException.indexNotFound("logs"))
            .with("shard", 3);
    GannetException received = (GannetException) roundTrip(sent);
    assertThat(received.status()).isEqualTo(409);
    assertThat(Json.write(received::write)).isEqualTo(Json.write(sent::write));
  }

  @Test
  void onlyOurOwnRecordsAndEnumsCross() {
    assertThatThrownBy(() -> Wire.encode(Thread.State.NEW)).hasMessageContaining("cannot be sent");
    for (Class<?> type : List.of(ProcessBuilder.class, Thread.State.class, Wire.class)) {
      WireOut out = new WireOut(Account.NONE);
      out.writeLong(-1);
      out.writeString(type.getName());
      assertThatThrownBy(() -> Wire.decode(out.toBytes(), Object.class))
          .hasMessageContaining("cannot be sent");
    }
  }

  @Test
  void everyTruncatedMessageIsRefused() {
    for (int seed = 0; seed < 50; seed++) {
      BytesRef whole = Wire.encode(value(new Random(seed), 2));
      for (int length = 0; length < whole.length; length++) {
        BytesRef cut = new BytesRef(whole.bytes, 0, length);
        assertThatThrownBy(() -> Wire.decode(cut, Object.class)).hasMessageContaining("shorter");
      }
    }
  }

  private static Object roundTrip(Object value) {
    return Wire.decode(Wire.encode(value), Object.class);
  }

  private static Object value(Random random, int depth) {
    return switch (random.nextInt(depth == 0 ? 10 : 15)) {
      case 0 -> null;
      case 1 -> random.nextLong() >> random.nextInt(64);
      case 2 -> random.nextInt();
      case 3 -> Double.longBitsToDouble(random.nextLong());
      case 4 -> text(random);
      case 5 -> new BytesRef(new byte[] {9, 1, 2, 3}, 1, random.nextInt(4));
      case 6 -> BigDecimal.valueOf(random.nextLong(), random.nextInt(20));
      case 7 -> Duration.ofNanos(random.nextLong());
      case 8 -> Json.object().put(text(random), random.nextInt()).putNull("none");
      case 9 -> Settings.of(Map.of("index.name", text(random)));
      case 10 -> values(random, depth);
      case 11 -> new HashSet<>(values(random, depth));
      case 12 -> {
        Map<Object, Object> map = new LinkedHashMap<>();
        values(random, depth).forEach(key -> map.put(key, value(random, depth - 1)));
        yield map;
      }
      default -> shape(random, depth);
    };
  }

  private static List<Object> values(Random random, int depth) {
    List<Object> values = new ArrayList<>();
    IntStream.range(0, random.nextInt(5)).forEach(_ -> values.add(value(random, depth - 1)));
    return values;
  }

  private static Shape shape(Random random, int depth) {
    return switch (random.nextInt(depth == 0 ? 2 : 4)) {
      case 0 -> new Empty();
      case 1 ->
          new Primitives(
              random.nextBoolean(),
              (byte) random.nextInt(),
              (short) random.nextInt(),
              (char) random.nextInt(),
              random.nextInt(),
              random.nextLong(),
              random.nextFloat(),
              random.nextGaussian());
      default ->
          new Pair(
              value(random, depth - 1),
              shape(random, depth - 1),
              Colour.values()[random.nextInt(2)]);
    };
  }

  private static String text(Random random) {
    int[] alphabet = "a\"\\é漢😀\0".codePoints().toArray();
    int[] picked =
        random.ints(random.nextInt(8), 0, alphabet.length).map(i -> alphabet[i]).toArray();
    return new String(picked, 0, picked.length);
  }
}
