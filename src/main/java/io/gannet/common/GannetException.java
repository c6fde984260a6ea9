package io.gannet.common;

import java.io.UncheckedIOException;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ExecutionException;
import org.apache.lucene.search.FuzzyTermsEnum;
import org.apache.lucene.search.IndexSearcher;
import org.apache.lucene.util.automaton.TooComplexToDeterminizeException;
import org.jspecify.annotations.Nullable;

/**
 * A failure as a client sees it: an HTTP status, one of Elasticsearch's error types and a reason.
 * It keeps its meaning across nodes, so tell failures apart by {@link #is}.
 */
public class GannetException extends RuntimeException {
  private final int status;
  private final String type;
  private final String reason;
  private final Map<String, Object> details = new LinkedHashMap<>();

  public GannetException(int status, String type, String reason) {
    this(status, type, reason, null);
  }

  public GannetException(int status, String type, String reason, @Nullable Throwable cause) {
    // Only our own faults need a stack trace; conflicts and refusals can be very frequent.
    super(reason, cause, true, status == 500);
    this.status = status;
    this.type = type;
    this.reason = reason;
  }

  public static GannetException illegalArgument(String reason) {
    return new GannetException(400, "illegal_argument_exception", reason);
  }

  public static GannetException parsing(String reason) {
    return new GannetException(400, "parsing_exception", reason);
  }

  public static GannetException validation(String reason) {
    return new GannetException(
        400, "action_request_validation_exception", "Validation Failed: 1: " + reason + ";");
  }

  public static GannetException indexNotFound(String index) {
    return new GannetException(404, "index_not_found_exception", "no such index [" + index + "]")
        .with("resource.type", "index_or_alias")
        .with("resource.id", index)
        .with("index_uuid", "_na_")
        .with("index", index);
  }

  public static GannetException notFound(String reason) {
    return new GannetException(404, "resource_not_found_exception", reason);
  }

  public static GannetException stopping() {
    return new GannetException(503, "node_closed_exception", "this node is stopping");
  }

  /** Work that was not done because a queue is full, and that is safe to send again. */
  public static GannetException rejected(String reason) {
    return new GannetException(429, "es_rejected_execution_exception", reason);
  }

  /** Unwraps the shells that futures add. What we did not expect becomes a 500. */
  public static GannetException of(Throwable failure) {
    Throwable cause = failure.getCause();
    if (cause != null
        && (failure instanceof CompletionException
            || failure instanceof ExecutionException
            || failure instanceof UncheckedIOException)) {
      return of(cause);
    }
    String message = failure.getMessage() == null ? failure.toString() : failure.getMessage();
    return switch (failure) {
      case GannetException known -> known;
      case IndexSearcher.TooManyClauses _ -> new GannetException(400, "too_many_clauses", message);
      case TooComplexToDeterminizeException _ -> illegalArgument(message);
      case FuzzyTermsEnum.FuzzyTermsException _ -> illegalArgument("a fuzzy term is too complex");
      default -> new GannetException(500, "exception", failure.toString(), failure);
    };
  }

  /** Adds a field to the error's JSON: a scalar or a {@code JsonNode}. */
  public GannetException with(String name, Object value) {
    details.put(name, value);
    return this;
  }

  public int status() {
    return status;
  }

  public String type() {
    return type;
  }

  public String reason() {
    return reason;
  }

  public Map<String, Object> details() {
    return details;
  }

  public boolean is(String errorType) {
    return type.equals(errorType);
  }

  /** Writes {@code {"type":..,"reason":..,"caused_by":..}}, as in a bulk item or shard failure. */
  public void write(JsonOut out) {
    writeFields(out.object(), true).end();
  }

  /** Writes the same object with {@code root_cause}, as in the {@code error} of a response. */
  public void writeWithRootCause(JsonOut out) {
    GannetException root = this;
    // Only a failed search stands for another error; elsewhere the cause is mere detail.
    while (root.is("search_phase_execution_exception")
        && root.getCause() instanceof GannetException cause) {
      root = cause;
    }
    root.writeFields(out.object().array("root_cause").object(), false).end().end();
    writeFields(out, true).end();
  }

  private JsonOut writeFields(JsonOut out, boolean withCause) {
    out.field("type", type).field("reason", reason);
    details.forEach((name, value) -> out.name(name).any(value));
    if (withCause && getCause() instanceof GannetException cause) {
      cause.write(out.name("caused_by"));
    }
    return out;
  }
}
