package io.gannet.script;

import io.gannet.mapping.FieldType;
import io.gannet.mapping.GeoPoint;
import io.gannet.mapping.ValueFormat;
import java.time.Instant;
import java.time.ZoneOffset;
import java.time.ZonedDateTime;
import java.util.AbstractList;
import java.util.Objects;
import org.apache.lucene.util.SloppyMath;
import org.jspecify.annotations.Nullable;

/**
 * A script's {@code doc['field']}: one document's values, in ascending order. Each kind has a
 * method {@code at}, whose type tells the {@link ScriptCompiler} that of the values.
 */
abstract class FieldValues extends AbstractList<Object> {
  final FieldCursor cursor;
  private int count;
  private int doc = -1;

  private FieldValues(FieldCursor cursor) {
    this.cursor = cursor;
  }

  static FieldValues of(FieldType field, FieldCursor cursor) {
    return switch (field.typeName()) {
      case "date" -> new Dates(cursor, false);
      case "date_nanos" -> new Dates(cursor, true);
      case "boolean" -> new Booleans(cursor);
      default ->
          switch (field.docValues()) {
            case ORDINALS -> new Strings(cursor, field.valueFormat(null, null));
            case GEO_POINT -> new GeoPoints(cursor);
            case DOUBLE -> new Doubles(cursor, field);
            default -> new Longs(cursor);
          };
    };
  }

  final void load(int target) {
    if (target != doc) {
      count = cursor.moveTo(target);
      doc = target;
    }
  }

  @Override
  public final int size() {
    return count;
  }

  public final Object getValue() {
    return get(0);
  }

  public final double getLat() {
    return ((GeoPoint) getValue()).lat();
  }

  public final double getLon() {
    return ((GeoPoint) getValue()).lon();
  }

  /** In metres. */
  public final double arcDistance(double lat, double lon) {
    return SloppyMath.haversinMeters(getLat(), getLon(), lat, lon);
  }

  final long stored(int index) {
    if (count == 0) {
      throw new IllegalStateException(
          "A document doesn't have a value for a field! Use doc[<field>].size()==0 to check if a"
              + " document is missing a field!");
    }
    return cursor.value(Objects.checkIndex(index, count));
  }

  static final class Longs extends FieldValues {

    Longs(FieldCursor cursor) {
      super(cursor);
    }

    long at(int index) {
      return stored(index);
    }

    @Override
    public Object get(int index) {
      return at(index);
    }
  }

  static final class Doubles extends FieldValues {
    private final FieldType field;

    Doubles(FieldCursor cursor, FieldType field) {
      super(cursor);
      this.field = field;
    }

    double at(int index) {
      return field.toDouble(stored(index));
    }

    @Override
    public Object get(int index) {
      return at(index);
    }
  }

  static final class Booleans extends FieldValues {

    Booleans(FieldCursor cursor) {
      super(cursor);
    }

    boolean at(int index) {
      return stored(index) != 0;
    }

    @Override
    public Object get(int index) {
      return at(index);
    }
  }

  static final class GeoPoints extends FieldValues {

    GeoPoints(FieldCursor cursor) {
      super(cursor);
    }

    GeoPoint at(int index) {
      return GeoPoint.of(stored(index));
    }

    @Override
    public Object get(int index) {
      return at(index);
    }
  }

  static final class Dates extends FieldValues {
    private final boolean nanos;

    Dates(FieldCursor cursor, boolean nanos) {
      super(cursor);
      this.nanos = nanos;
    }

    ZonedDateTime at(int index) {
      long time = stored(index);
      return (nanos ? Instant.ofEpochSecond(0, time) : Instant.ofEpochMilli(time))
          .atZone(ZoneOffset.UTC);
    }

    long millisAt(int index) {
      return nanos ? Math.floorDiv(stored(index), 1_000_000) : stored(index);
    }

    @Override
    public Object get(int index) {
      return at(index);
    }
  }

  static final class Strings extends FieldValues {
    /** Finding a term by its ordinal means decompressing a block, so recent ones are remembered. */
    private static final int REMEMBERED = 1024;

    private final @Nullable Term[] recent = new Term[REMEMBERED];
    private final ValueFormat format;

    private record Term(long ordinal, String text) {}

    Strings(FieldCursor cursor, ValueFormat format) {
      super(cursor);
      this.format = format;
    }

    String at(int index) {
      long ordinal = stored(index);
      int place = (int) ordinal & (REMEMBERED - 1);
      Term term = recent[place];
      if (term == null || term.ordinal() != ordinal) {
        term = new Term(ordinal, format.format(cursor.term(ordinal)).toString());
        recent[place] = term;
      }
      return term.text();
    }

    @Override
    public Object get(int index) {
      return at(index);
    }
  }
}
