package io.gannet.aggregation.metric;

import io.gannet.aggregation.core.Partial;
import java.util.function.LongConsumer;

/**
 * Counts distinct 64-bit hashes: exactly while they fit in the room of a HyperLogLog sketch, and
 * with that sketch afterwards.
 */
final class DistinctCounter {
  private static final byte[] EXACT = {};

  private final int precision;
  private final LongConsumer charge;
  private long[] slots = new long[4];
  private int size;
  private byte[] registers = EXACT;

  /** Either the hashes themselves, or registers. */
  @SuppressWarnings("ArrayRecordComponent")
  public record Sketch(long[] hashes, byte[] registers) implements Partial {
    /** Uses Ertl's estimator, which needs no correction tables at either end of the range. */
    long estimate() {
      if (registers.length == 0) {
        return hashes.length;
      }
      // Neighbours are often equal, so they are counted apart, where neither waits for the other.
      int[] parts = new int[4 * (Long.SIZE + 1)];
      for (int i = 0; i < registers.length; i++) {
        parts[4 * registers[i] + (i & 3)]++;
      }
      int[] histogram = new int[Long.SIZE + 1];
      for (int i = 0; i < parts.length; i++) {
        histogram[i / 4] += parts[i];
      }
      double cells = registers.length;
      double sum = 0;
      for (int rank = Long.SIZE; rank >= 1; rank--) {
        sum = 0.5 * (sum + histogram[rank]);
      }
      sum += cells * sigma(histogram[0] / cells);
      return Math.round(cells * cells / (2 * Math.log(2) * sum));
    }

    private static double sigma(double emptyShare) {
      double power = emptyShare;
      double sum = emptyShare;
      for (double weight = 1, before = -1; sum != before && power < 1; weight *= 2) {
        before = sum;
        power *= power;
        sum += power * weight;
      }
      return sum;
    }
  }

  /**
   * @param precision the sketch has 2 to this power of registers
   */
  DistinctCounter(int precision, LongConsumer charge) {
    this.precision = precision;
    this.charge = charge;
    charge.accept(96);
  }

  /** A precision that counts at least this many values exactly. */
  static int precisionFor(int threshold) {
    int exact = Math.clamp(threshold, 16, 40_000);
    return Integer.SIZE - Integer.numberOfLeadingZeros(exact - 1) + 4;
  }

  void add(long hash) {
    if (registers.length > 0) {
      int register = (int) (hash >>> -precision);
      byte rank = (byte) (Long.numberOfLeadingZeros(hash << precision | 1) + 1);
      if (rank > registers[register]) {
        registers[register] = rank;
      }
    } else if (insert(hash == 0 ? 1 : hash) && ++size > slots.length / 2) {
      enlarge();
    }
  }

  private boolean insert(long hash) {
    int mask = slots.length - 1;
    int slot = (int) hash & mask;
    while (slots[slot] != 0) {
      if (slots[slot] == hash) {
        return false;
      }
      slot = (slot + 1) & mask;
    }
    slots[slot] = hash;
    return true;
  }

  private void enlarge() {
    if (size > 1 << (precision - 4)) {
      useRegisters();
      return;
    }
    long[] old = slots;
    charge.accept(8L * old.length);
    slots = new long[2 * old.length];
    for (long hash : old) {
      if (hash != 0) {
        insert(hash);
      }
    }
  }

  private void useRegisters() {
    charge.accept(1L << precision);
    registers = new byte[1 << precision];
    for (long hash : slots) {
      if (hash != 0) {
        add(hash);
      }
    }
    slots = new long[0];
  }

  void addAll(Sketch other) {
    if (other.registers.length > 0 && registers.length == 0) {
      useRegisters();
    }
    for (int i = 0; i < other.registers.length; i++) {
      registers[i] = (byte) Math.max(registers[i], other.registers[i]);
    }
    for (long hash : other.hashes) {
      add(hash);
    }
  }

  /** Nothing may be added afterwards. */
  Sketch sketch() {
    long[] hashes = new long[registers.length > 0 ? 0 : size];
    int count = 0;
    for (long hash : slots) {
      if (hash != 0) {
        hashes[count++] = hash;
      }
    }
    return new Sketch(hashes, registers);
  }
}
