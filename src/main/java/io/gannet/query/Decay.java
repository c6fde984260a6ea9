package io.gannet.query;

import com.fasterxml.jackson.databind.JsonNode;
import io.gannet.common.GannetException;
import io.gannet.common.Options;
import io.gannet.common.Units;
import io.gannet.mapping.DateType;
import io.gannet.mapping.FieldType;
import io.gannet.mapping.GeoPoint;
import io.gannet.mapping.GeoPointType;
import io.gannet.mapping.Range;
import io.gannet.query.column.ColumnCursor;
import java.util.Map;
import java.util.function.DoubleUnaryOperator;
import java.util.function.LongToDoubleFunction;
import org.apache.lucene.util.SloppyMath;
import org.jspecify.annotations.Nullable;

/**
 * A score that falls from 1 with the distance of a number, date or place from an origin.
 *
 * @param decay the score at {@code offset + scale} from the origin
 * @param choice which distance counts where a document has several values
 */
record Decay(
    String curve,
    String field,
    @Nullable JsonNode origin,
    String scale,
    String offset,
    double decay,
    Choice choice)
    implements Scoring.Unbound {
  private static final String CHOICE = "multi_value_mode";

  enum Choice {
    MIN,
    MAX,
    AVG,
    SUM
  }

  static Decay parse(String curve, JsonNode body, Options options) {
    String field =
        body.propertyStream()
            .map(Map.Entry::getKey)
            .filter(name -> !name.equals(CHOICE))
            .findFirst()
            .orElseThrow(() -> options.error("needs a field"));
    Options own = options.object(field);
    var parsed =
        new Decay(
            curve,
            field,
            own.node("origin"),
            own.requiredString("scale"),
            own.string("offset", "0"),
            own.doubleValue("decay", 0.5),
            options.choice(CHOICE, Choice.MIN));
    own.finish();
    if (!(parsed.decay > 0 && parsed.decay < 1)) {
      throw options.error("[decay] must lie between 0 and 1");
    }
    return parsed;
  }

  private static long storedDate(DateType type, JsonNode date, QueryContext context) {
    return type.bounds(Range.of(Scalars.of(date, "origin"), true, null, true), context.nowMillis())
        .min();
  }

  @Override
  public Scoring bind(QueryContext context) {
    FieldType type = context.field(field);
    if (type instanceof DateType date) {
      double from =
          origin == null
              ? (double) context.nowMillis()
              : date.toDouble(storedDate(date, origin, context));
      return scoring(
          context,
          date,
          stored -> Math.abs(date.toDouble(stored) - from),
          millis(scale),
          millis(offset));
    }
    if (origin == null) {
      throw GannetException.parsing(
          "[" + curve + "] requires an [origin] for field [" + field + "]");
    }
    if (type instanceof GeoPointType) {
      GeoPoint from = GeoPoint.parse(origin);
      LongToDoubleFunction meters =
          stored -> {
            GeoPoint to = GeoPoint.of(stored);
            return SloppyMath.haversinMeters(from.lat(), from.lon(), to.lat(), to.lon());
          };
      return scoring(context, type, meters, Distance.meters(scale), Distance.meters(offset));
    }
    FieldType numeric = ScoreFunction.numeric(type, field);
    double from = number(origin.asText());
    return scoring(
        context,
        numeric,
        stored -> Math.abs(numeric.toDouble(stored) - from),
        number(scale),
        number(offset));
  }

  private Scoring scoring(
      QueryContext context,
      FieldType type,
      LongToDoubleFunction distanceOf,
      double width,
      double flat) {
    if (!(width > 0 && flat >= 0)) {
      throw GannetException.illegalArgument(
          "[" + curve + "] needs a positive [scale] and no negative [offset]");
    }
    type.requireDocValues();
    double logarithm = Math.log(decay);
    DoubleUnaryOperator fall =
        switch (curve) {
          case "gauss" -> scales -> Math.exp(logarithm * scales * scales);
          case "exp" -> scales -> Math.exp(logarithm * scales);
          default -> scales -> Math.max(0, 1 - (1 - decay) * scales);
        };
    return Scoring.atMostOne(
        leaf -> {
          ColumnCursor values = context.columns().cursor(leaf.reader(), type);
          return (doc, _) -> {
            int count = values.moveTo(doc);
            double chosen = 0;
            for (int i = 0; i < count; i++) {
              double distance = Math.max(0, distanceOf.applyAsDouble(values.value(i)) - flat);
              chosen =
                  switch (choice) {
                    case MIN -> i == 0 ? distance : Math.min(chosen, distance);
                    case MAX -> Math.max(chosen, distance);
                    case SUM -> chosen + distance;
                    case AVG -> chosen + distance / count;
                  };
            }
            return fall.applyAsDouble(chosen / width);
          };
        });
  }

  private double millis(String span) {
    return Units.duration(span, curve).toNanos() / 1e6;
  }

  private double number(String text) {
    double number;
    try {
      number = Double.parseDouble(text);
    } catch (NumberFormatException _) {
      number = Double.NaN;
    }
    if (!Double.isFinite(number)) {
      throw GannetException.parsing(
          "[" + curve + "] on [" + field + "] needs numbers, but was given [" + text + "]");
    }
    return number;
  }
}
