package io.gannet.script;

import java.util.AbstractList;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** A script's array: a list of a fixed length, whose elements are of one type. */
final class Array extends AbstractList<@Nullable Object> {
  final Type type;
  private final @Nullable Object[] elements;

  private Array(Frame frame, Type type, long length) {
    frame.allocate(Frame.ELEMENT_BYTES + 8L * Math.max(0, Math.toIntExact(length)));
    this.type = type;
    elements = new Object[(int) length];
    Arrays.fill(elements, type.initial());
  }

  static Array of(Frame frame, Type type, @Nullable Object[] values) {
    Array array = new Array(frame, type, values.length);
    Arrays.setAll(array.elements, i -> type.assign(values[i]));
    return array;
  }

  /** With the lengths from the given one on as its dimensions. */
  static Array sized(Frame frame, Type type, @Nullable Object[] lengths, int dimension) {
    boolean last = dimension == lengths.length - 1;
    Array array = new Array(frame, last ? type : type.array(), Operators.whole(lengths[dimension]));
    if (!last) {
      Arrays.setAll(array.elements, _ -> sized(frame, type, lengths, dimension + 1));
    }
    return array;
  }

  @Override
  public int size() {
    return elements.length;
  }

  @Override
  public @Nullable Object get(int index) {
    return elements[index];
  }

  @Override
  public @Nullable Object set(int index, @Nullable Object value) {
    Object old = elements[index];
    elements[index] = type.assign(value);
    return old;
  }
}
