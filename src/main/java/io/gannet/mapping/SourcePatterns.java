package io.gannet.mapping;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import io.gannet.common.Account;
import io.gannet.common.Json;
import io.gannet.common.JsonBytes;
import io.gannet.common.JsonOut;
import io.gannet.common.Wildcards;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;
import org.apache.lucene.util.BytesRef;
import org.jspecify.annotations.Nullable;

/** Picks parts of a source by their paths. What it keeps, it copies byte for byte. */
public record SourcePatterns(List<String> includes, List<String> excludes) {
  public boolean keepsAll() {
    return includes.isEmpty() && excludes.isEmpty();
  }

  /** The source itself, unparsed, if there are no patterns. */
  public BytesRef apply(BytesRef source) {
    return apply(source, Account.NONE);
  }

  /** The same, with the result charged to the account. */
  public BytesRef apply(BytesRef source, Account account) {
    return apply(source, Set.of(), _ -> false, account);
  }

  /**
   * Keeps some more than the patterns do.
   *
   * @param spared the paths of values that are kept in any case
   * @param outlined the paths of objects that are kept in any case, if only as empty ones
   */
  public BytesRef apply(BytesRef source, Set<String> spared, Predicate<String> outlined) {
    return apply(source, spared, outlined, Account.NONE);
  }

  private BytesRef apply(
      BytesRef source, Set<String> spared, Predicate<String> outlined, Account account) {
    if (keepsAll()) {
      return source;
    }
    try (JsonParser parser =
        Json.FACTORY.createParser(source.bytes, source.offset, source.length)) {
      parser.nextToken();
      JsonOut out = new JsonOut(Math.min(source.length, 256), account, "filtered source").object();
      new Copy(parser, source, out, spared, outlined)
          .members("", includes.isEmpty() ? Verdict.INCLUDED : Verdict.UNDECIDED);
      return out.end().finish();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** What the patterns say of a path, or of an object around it. */
  private enum Verdict {
    UNDECIDED,
    INCLUDED,
    EXCLUDED
  }

  private Verdict verdict(String path, int nameStart, Verdict around) {
    if (around == Verdict.EXCLUDED || covers(excludes, path, nameStart)) {
      return Verdict.EXCLUDED;
    }
    return around == Verdict.INCLUDED || covers(includes, path, nameStart)
        ? Verdict.INCLUDED
        : Verdict.UNDECIDED;
  }

  /** Whether a pattern names this path, or an object that a dotted name puts it in. */
  private static boolean covers(List<String> patterns, String path, int nameStart) {
    for (int dot = path.indexOf('.', nameStart); dot >= 0; dot = path.indexOf('.', dot + 1)) {
      if (Wildcards.matchesAny(patterns, path.substring(0, dot))) {
        return true;
      }
    }
    return Wildcards.matchesAny(patterns, path);
  }

  /** False only if no pattern can name anything under the prefix. */
  private static boolean reachesInto(List<String> patterns, String prefix) {
    for (String pattern : patterns) {
      int star = pattern.indexOf('*');
      int fixed = star < 0 ? prefix.length() : Math.min(star, prefix.length());
      if (pattern.regionMatches(0, prefix, 0, fixed)) {
        return true;
      }
    }
    return false;
  }

  /** One pass over a source. A container is opened in the output only once it has something. */
  private final class Copy {
    private final JsonParser parser;
    private final BytesRef source;
    private final JsonOut out;
    private final Set<String> spared;
    private final Predicate<String> outlined;
    private final List<Container> path = new ArrayList<>();
    private int opened;

    private record Container(@Nullable String name, boolean isArray) {}

    Copy(
        JsonParser parser,
        BytesRef source,
        JsonOut out,
        Set<String> spared,
        Predicate<String> outlined) {
      this.parser = parser;
      this.source = source;
      this.out = out;
      this.spared = spared;
      this.outlined = outlined;
    }

    void members(String prefix, Verdict around) throws IOException {
      for (String name = parser.nextFieldName(); name != null; name = parser.nextFieldName()) {
        String field = prefix.isEmpty() ? name : prefix + name;
        parser.nextToken();
        if (spared.contains(field)) {
          copy(name);
        } else {
          value(name, field, verdict(field, prefix.length(), around));
        }
      }
    }

    private void value(@Nullable String name, String field, Verdict verdict) throws IOException {
      if (parser.currentToken().isStructStart() && isKeptInPart(field, verdict)) {
        container(name, field, verdict);
      } else if (verdict == Verdict.INCLUDED) {
        copy(name);
      } else {
        parser.skipChildren();
      }
    }

    private boolean isKeptInPart(String field, Verdict verdict) {
      return switch (verdict) {
        case INCLUDED -> reachesInto(excludes, field + ".");
        case UNDECIDED -> reachesInto(includes, field + ".") || outlined.test(field);
        case EXCLUDED -> outlined.test(field);
      };
    }

    private void container(@Nullable String name, String field, Verdict verdict)
        throws IOException {
      boolean isArray = parser.currentToken() == JsonToken.START_ARRAY;
      path.add(new Container(name, isArray));
      if (verdict == Verdict.INCLUDED || outlined.test(field)) {
        open();
      }
      if (isArray) {
        while (parser.nextToken() != JsonToken.END_ARRAY) {
          value(null, field, verdict);
        }
      } else {
        members(field + ".", verdict);
      }
      path.removeLast();
      if (opened > path.size()) {
        opened--;
        out.end();
      }
    }

    private void open() {
      for (; opened < path.size(); opened++) {
        Container container = path.get(opened);
        if (container.name != null) {
          out.name(container.name);
        }
        var _ = container.isArray ? out.array() : out.object();
      }
    }

    private void copy(@Nullable String name) throws IOException {
      int start = (int) parser.currentTokenLocation().getByteOffset();
      // The parser would decode a string into twice its size to find its end.
      int end =
          parser.currentToken() == JsonToken.VALUE_STRING
              ? JsonBytes.endOfString(source.bytes, source.offset + start) - source.offset
              : (int) parser.skipChildren().currentLocation().getByteOffset();
      open();
      if (name != null) {
        out.name(name);
      }
      out.raw(source.bytes, source.offset + start, end - start);
    }
  }
}
