package io.gannet.script;

import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Square brackets on lists, maps and {@code doc}. */
final class Elements {
  private static final int SHORT_KEY = 256;

  private Elements() {}

  static @Nullable Object get(Frame frame, @Nullable Object container, @Nullable Object key) {
    if (container instanceof Document document) {
      return document.get(key instanceof String name ? name : frame.text(key));
    } else if (container instanceof Map<?, ?> map) {
      if (!(key instanceof String name && name.length() < SHORT_KEY)) {
        frame.weigh(key);
      }
      return map.get(key);
    } else if (container instanceof List<?> list && !(key instanceof String)) {
      return list.get(index(list, key));
    }
    throw cannot(container, key);
  }

  @SuppressWarnings("unchecked")
  static void set(
      Frame frame, @Nullable Object container, @Nullable Object key, @Nullable Object value) {
    frame.allocate(Frame.ELEMENT_BYTES);
    frame.weigh(key);
    if (container instanceof Map<?, ?> map) {
      ((Map<@Nullable Object, @Nullable Object>) map).put(key, value);
    } else if (container instanceof List<?> list) {
      ((List<@Nullable Object>) list).set(index(list, key), value);
    } else {
      throw cannot(container, key);
    }
  }

  private static int index(List<?> list, @Nullable Object key) {
    return fromEitherEnd(list, Math.toIntExact(Operators.whole(key)));
  }

  /** A negative index counts from the end. */
  static int fromEitherEnd(List<?> list, int index) {
    return index < 0 ? index + list.size() : index;
  }

  private static RuntimeException cannot(@Nullable Object container, @Nullable Object key) {
    String reason =
        "cannot access ["
            + (key instanceof String ? key : Type.nameOf(key))
            + "] of a value of type ["
            + Type.nameOf(container)
            + "]";
    return container == null
        ? new NullPointerException(reason)
        : new IllegalArgumentException(reason);
  }
}
