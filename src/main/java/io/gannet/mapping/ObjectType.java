package io.gannet.mapping;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.gannet.analysis.inversion.TermTable;
import io.gannet.common.Json;
import java.util.Arrays;
import java.util.Collection;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.SortedMap;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** An object, a nested object or the root of a mapping, with a table to find children by bytes. */
final class ObjectType implements Property {
  enum Dynamic {
    TRUE,
    FALSE,
    STRICT
  }

  /** Null stands for a parameter that was not given, which a merge leaves as it was. */
  record Options(
      @Nullable Boolean nested,
      @Nullable Boolean enabled,
      @Nullable Dynamic dynamic,
      @Nullable Boolean includeInParent,
      @Nullable Boolean includeInRoot) {
    static final Options NONE = new Options(null, null, null, null, null);
  }

  final boolean nested;
  final boolean enabled;
  final boolean includeInParent;
  final boolean includeInRoot;
  private final String path;
  private final Options options;
  private final SortedMap<String, Property> children;
  private final byte[][] keys;
  private final Property[] slots;

  ObjectType(String path, Options options, SortedMap<String, Property> children) {
    this.path = path;
    this.options = options;
    this.children = children;
    nested = Objects.requireNonNullElse(options.nested, false);
    enabled = Objects.requireNonNullElse(options.enabled, true);
    includeInParent = Objects.requireNonNullElse(options.includeInParent, false);
    includeInRoot = Objects.requireNonNullElse(options.includeInRoot, false);
    keys = new byte[Integer.highestOneBit(children.size() + 1) * 4][];
    slots = new Property[keys.length];
    for (Map.Entry<String, Property> child : children.entrySet()) {
      byte[] key = child.getKey().getBytes(UTF_8);
      int slot = hash(key, 0, key.length) & (keys.length - 1);
      while (keys[slot] != null) {
        slot = (slot + 1) & (keys.length - 1);
      }
      keys[slot] = key;
      slots[slot] = child.getValue();
    }
  }

  static int hash(byte[] bytes, int offset, int length) {
    long hash = length;
    for (int at = offset, end = offset + length; at < end; at += Long.BYTES - 1) {
      hash =
          (hash ^ TermTable.word(bytes, at, Math.min(Long.BYTES - 1, end - at)))
              * 0x9E3779B97F4A7C15L;
    }
    return (int) (hash >>> 40);
  }

  static String join(String parent, String name) {
    return parent.isEmpty() ? name : parent + "." + name;
  }

  @Override
  public String path() {
    return path;
  }

  Collection<Property> children() {
    return children.values();
  }

  @Nullable Property child(String name) {
    return children.get(name);
  }

  @Nullable Property child(byte[] name, int offset, int length, int hash) {
    int mask = keys.length - 1;
    for (int slot = hash & mask; keys[slot] != null; slot = (slot + 1) & mask) {
      if (Arrays.equals(keys[slot], 0, keys[slot].length, name, offset, offset + length)) {
        return slots[slot];
      }
    }
    return null;
  }

  /** Whether nothing but its children is known of the object. */
  boolean isBare() {
    return options.equals(Options.NONE);
  }

  Dynamic dynamic(Dynamic inherited) {
    return options.dynamic == null ? inherited : options.dynamic;
  }

  /** With {@code existingWins}, skips whatever would change or conflict with a mapped field. */
  ObjectType merge(ObjectType update, boolean existingWins) {
    SortedMap<String, Property> merged = new TreeMap<>(children);
    update.children.forEach(
        (name, child) -> merged.merge(name, child, (a, b) -> merge(a, b, existingWins)));
    return new ObjectType(path, existingWins ? options : mergeOptions(update.options), merged);
  }

  static Property merge(Property existing, Property update, boolean existingWins) {
    if (existing instanceof ObjectType object && update instanceof ObjectType other) {
      return object.merge(other, existingWins);
    } else if (existingWins) {
      boolean fillsConstant =
          existing instanceof Leaf leaf
              && leaf.type() instanceof ConstantKeywordType constant
              && constant.awaitsValue()
              && update instanceof Leaf filled
              && filled.type() instanceof ConstantKeywordType;
      return fillsConstant ? update : existing;
    } else if (existing instanceof Leaf leaf && update instanceof Leaf other) {
      return leaf.merge(other);
    } else if (existing instanceof Alias && update instanceof Alias) {
      return update;
    } else if (existing instanceof ObjectType || update instanceof ObjectType) {
      throw Errors.illegal(
          "can't merge a non object mapping [" + existing.path() + "] with an object mapping");
    }
    throw Errors.illegal(
        "Cannot merge a field alias mapping ["
            + existing.path()
            + "] with a mapping that is not for a field alias.");
  }

  private Options mergeOptions(Options update) {
    if (update.nested != null && update.nested != nested) {
      throw Errors.illegal("can't merge a non-nested mapping [" + path + "] with a nested mapping");
    }
    refuseChange("enabled", enabled, update.enabled);
    refuseChange("include_in_parent", includeInParent, update.includeInParent);
    refuseChange("include_in_root", includeInRoot, update.includeInRoot);
    return new Options(
        options.nested,
        options.enabled,
        update.dynamic == null ? options.dynamic : update.dynamic,
        options.includeInParent,
        options.includeInRoot);
  }

  private void refuseChange(String parameter, boolean current, @Nullable Boolean update) {
    if (update != null && update != current) {
      throw Errors.illegal(
          "the [%s] parameter can't be updated for the object mapping [%s]"
              .formatted(parameter, path));
    }
  }

  @Override
  public ObjectNode toJson() {
    ObjectNode json = Json.object();
    if (nested || (children.isEmpty() && !path.isEmpty())) {
      json.put("type", nested ? "nested" : "object");
    }
    if (includeInParent) {
      json.put("include_in_parent", true);
    }
    if (includeInRoot) {
      json.put("include_in_root", true);
    }
    if (options.dynamic != null) {
      json.put("dynamic", options.dynamic.name().toLowerCase(Locale.ROOT));
    }
    if (!enabled) {
      json.put("enabled", false);
    }
    children.forEach(
        (name, child) -> json.withObjectProperty("properties").set(name, child.toJson()));
    return json;
  }
}
