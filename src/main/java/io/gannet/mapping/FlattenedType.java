package io.gannet.mapping;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import org.apache.lucene.index.DocValues;
import org.apache.lucene.index.LeafReader;
import org.apache.lucene.index.SortedSetDocValues;
import org.apache.lucene.search.Query;
import org.apache.lucene.util.BytesRef;
import org.jspecify.annotations.Nullable;

/** A whole object as keywords: each leaf is a term alone, and a term after its dotted key. */
final class FlattenedType extends TermsFieldType {
  private static final char SEPARATOR = '\0';
  private static final int DEFAULT_DEPTH = 20;

  private final IndexedField values;
  private final IndexedField keyed;
  private final int depthLimit;
  private final int ignoreAbove;
  private final @Nullable String nullValue;

  FlattenedType(Definition definition) {
    super(definition, definition.flag("index", true), definition.flag("doc_values", true));
    values = IndexedField.keywords(name, indexed, hasDocValues);
    keyed = IndexedField.keywords(name + "._keyed", indexed, hasDocValues);
    depthLimit = definition.count("depth_limit", DEFAULT_DEPTH);
    ignoreAbove = definition.count("ignore_above", definition.settings().ignoreAbove());
    nullValue = definition.optionalText("null_value");
    definition.flag("eager_global_ordinals", false);
  }

  @Override
  FieldType inner(String key) {
    return new Keyed(key);
  }

  @Override
  Object fetch(JsonNode value, @Nullable String format) {
    return value;
  }

  @Override
  void index(Scalar value, FieldValues document) {
    throw Errors.illegal("expected an object for the [flattened] field [" + name + "]");
  }

  @Override
  void index(JsonNode value, FieldValues document) {
    add("", value, 0, document);
  }

  /** The null value stands for leaves, not for the whole object. */
  @Override
  void indexNull(JsonNode nullValue, FieldValues document) {}

  private void add(String key, JsonNode node, int depth, FieldValues document) {
    if (node.isArray()) {
      node.forEach(item -> add(key, item, depth, document));
    } else if (node.isObject()) {
      if (depth >= depthLimit) {
        throw Errors.illegal(
            "The provided [flattened] field [%s] exceeds the maximum depth limit of [%s]."
                .formatted(name, depthLimit));
      }
      node.forEachEntry(
          (child, value) -> add(ObjectType.join(key, child), value, depth + 1, document));
    } else {
      String text = node.isNull() ? nullValue : node.asText();
      if (key.indexOf(SEPARATOR) >= 0) {
        throw Errors.illegal(
            "Keys in [flattened] fields cannot contain the reserved character \\0.");
      } else if (text != null && text.length() <= ignoreAbove) {
        BytesRef term = new BytesRef(key + SEPARATOR + text);
        checkTermLength(term.length);
        document.add(keyed, term);
        document.add(values, text);
      }
    }
  }

  /** One key of the object, searched among the keyed terms. */
  private final class Keyed extends TermsFieldType {
    private final String prefix;

    Keyed(String key) {
      super(
          Definition.builtIn(FlattenedType.this.name + "." + key, "flattened"),
          FlattenedType.this.indexed,
          FlattenedType.this.hasDocValues);
      prefix = key + SEPARATOR;
    }

    @Override
    String luceneName() {
      return keyed.name;
    }

    @Override
    BytesRef term(String value) {
      return new BytesRef(prefix + value);
    }

    @Override
    String pattern(String wildcard) {
      return prefix.replace("\\", "\\\\").replace("*", "\\*").replace("?", "\\?") + wildcard;
    }

    @Override
    public Query existsQuery() {
      return prefixQuery("", false, null);
    }

    @Override
    public Query rangeQuery(Range range, long nowMillis) {
      // An open side would run on into other keys.

      BytesRef from = term(range.from() == null ? "" : Scalar.text(range.from()));
      BytesRef to = range.to() == null ? afterKey() : term(Scalar.text(range.to()));
      return termRange(
          from,
          range.from() == null || range.includeFrom(),
          to,
          range.to() != null && range.includeTo());
    }

    @Override
    public Query regexpQuery(String pattern, RegexpOptions options) {
      throw Errors.query("[regexp] queries are not supported on keyed [flattened] fields.");
    }

    @Override
    public Query fuzzyQuery(String value, Edits edits) {
      return super.fuzzyQuery(value, edits.after(prefix.codePointCount(0, prefix.length())));
    }

    @Override
    public boolean isPlainLuceneField() {
      return false;
    }

    @Override
    public SortedSetDocValues ordinals(LeafReader reader) throws IOException {
      return new KeyedOrdinals(DocValues.getSortedSet(reader, keyed.name), term(""), afterKey());
    }

    @Override
    void index(Scalar value, FieldValues document) {
      throw new IllegalStateException("keys are indexed by the field that holds them");
    }

    private BytesRef afterKey() {
      BytesRef after = term("");
      after.bytes[after.length - 1]++;
      return after;
    }
  }
}
