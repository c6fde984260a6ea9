package io.gannet.api.document;

import com.fasterxml.jackson.databind.JsonNode;
import io.gannet.api.Operation;
import io.gannet.api.Request;
import io.gannet.api.Response;
import io.gannet.common.Account;
import io.gannet.common.GannetException;
import io.gannet.common.JsonOut;
import io.gannet.common.MemoryBudget;
import io.gannet.common.Options;
import io.gannet.common.Scratch;
import io.gannet.document.DocumentReader;
import io.gannet.document.DocumentReader.Found;
import io.gannet.document.DocumentReader.Item;
import io.gannet.security.Privilege;
import io.gannet.shard.fetch.SourceFilter;
import io.gannet.shard.fetch.StoredFields;
import io.gannet.shard.store.StoredDocument;
import io.gannet.task.Task;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.apache.lucene.util.BytesRef;
import org.jspecify.annotations.Nullable;

/** Get, exists, {@code _source} and {@code _mget}. */
public final class GetApi {

  private static final int ENVELOPE_BYTES = 200;
  private static final int FILTERED_BYTES = 4096;
  private static final String PURPOSE = "the response to a get";
  private static final int FEW_ITEMS = 1000;

  /** The heap that one item takes beside its document, from parsing to the answer. */
  private static final int BYTES_PER_ITEM = 400;

  private final DocumentReader reader;

  /**
   * One document to get, and what to show of it.
   *
   * @param version the version that it must have, or negative
   */
  private record Wanted(
      Item item, @Nullable SourceFilter source, List<String> storedFields, long version) {
    /** Asking for stored fields turns the source off, unless it is asked for too. */
    @Nullable SourceFilter shownSource(Found found) {
      if (found.index() != null && !found.index().mapping().sourceEnabled()) {
        return null;
      } else if (source == null) {
        return storedFields.isEmpty() || storedFields.contains("_source") ? SourceFilter.ALL : null;
      }
      return source.enabled() ? source : null;
    }
  }

  private interface Answer {
    Response to(Wanted wanted, Found found, Task task);
  }

  public GetApi(DocumentReader reader) {
    this.reader = reader;
  }

  public List<Operation> operations() {
    return List.of(
        single("get", GetApi::document).at("GET", "/{index}/_doc/{id}").taking("stored_fields"),
        single("exists", (_, found, _) -> Response.exists(found.document() != null))
            .at("HEAD", "/{index}/_doc/{id}")
            .taking("stored_fields"),
        single("get_source", GetApi::source).at("GET,HEAD", "/{index}/_source/{id}"),
        reading("mget", this::many)
            .at("GET,POST", "/_mget", "/{index}/_mget")
            .taking("stored_fields")
            .withBody());
  }

  private static Operation reading(String name, Operation.Handler handler) {
    return Operation.of(name, Privilege.READ, handler)
        .taking("preference", "realtime", "refresh", "routing")
        .taking(SourceFilter.PARAMETERS);
  }

  private Operation single(String name, Answer answer) {
    return reading(name, request -> one(request, answer)).taking("version", "version_type");
  }

  private CompletableFuture<Response> one(Request request, Answer answer) {
    Options parameters = request.parameters();
    Item item =
        new Item(
            parameters.requiredString("index"),
            parameters.requiredString("id"),
            WriteHeader.routing(parameters, parameters));
    Wanted wanted =
        new Wanted(
            item,
            SourceFilter.fromParameters(parameters),
            parameters.commaList("stored_fields"),
            version(parameters));
    return reader
        .get(List.of(item), readOptions(parameters), request.task())
        .thenApply(
            results -> {
              GannetException error = errorOf(wanted, results.getFirst());
              if (error != null) {
                throw error;
              }
              return answer.to(wanted, results.getFirst(), request.task());
            });
  }

  private CompletableFuture<Response> many(Request request) {
    Options parameters = request.parameters();
    JsonNode json = request.json();
    Options body = Options.of(json, "mget");
    Wanted defaults =
        new Wanted(
            new Item(
                parameters.string("index", ""), "", WriteHeader.routing(parameters, parameters)),
            SourceFilter.fromParameters(parameters),
            parameters.commaList("stored_fields"),
            -1);
    long count = json.path("docs").size() + (long) json.path("ids").size();
    if (count > FEW_ITEMS) {
      request.task().charge(count * BYTES_PER_ITEM, "mget items");
    }
    List<Wanted> wanted = new ArrayList<>();
    for (JsonNode doc : body.list("docs")) {
      wanted.add(entry(Options.of(doc, "docs"), defaults, parameters, wanted.size()));
    }
    boolean idsFirst = json.has("ids") && json.fieldNames().next().equals("ids");
    int position = idsFirst ? 0 : wanted.size();
    for (String id : body.strings("ids")) {
      wanted.add(
          position++,
          new Wanted(
              item(defaults.item().index(), id, defaults.item().routing(), wanted.size()),
              defaults.source(),
              defaults.storedFields(),
              -1));
    }
    body.finish();
    if (wanted.isEmpty()) {
      throw GannetException.validation("no documents to get");
    }
    return reader
        .get(wanted.stream().map(Wanted::item).toList(), readOptions(parameters), request.task())
        .thenApply(
            results -> {
              long size = 0;
              for (int i = 0; i < wanted.size(); i++) {
                GannetException error = results.get(i).error();
                // Clients retry a request that is refused, but not an item.
                if (error != null && error.is(MemoryBudget.REFUSAL)) {
                  throw error;
                }
                size += answerBytes(wanted.get(i), results.get(i));
              }
              JsonOut out = new JsonOut(size, request.task(), PURPOSE).object().array("docs");
              for (int i = 0; i < wanted.size(); i++) {
                write(out, wanted.get(i), results.get(i), request.task());
              }
              return Response.json(200, out.end().end().finish());
            });
  }

  private static Wanted entry(Options doc, Wanted defaults, Options parameters, int position) {
    Item item =
        item(
            doc.string("_index", defaults.item().index()),
            doc.string("_id"),
            WriteHeader.routing(doc, parameters),
            position);
    JsonNode source = doc.node("_source");
    Wanted wanted =
        new Wanted(
            item,
            source == null ? defaults.source() : SourceFilter.parse(source),
            doc.has("stored_fields") ? doc.strings("stored_fields") : defaults.storedFields(),
            version(doc));
    doc.finish();
    return wanted;
  }

  private static Item item(
      String index, @Nullable String id, @Nullable String routing, int position) {
    if (id == null || index.isEmpty()) {
      throw GannetException.validation(
          (id == null ? "id" : "index") + " is missing for doc " + position);
    }
    return new Item(index, id, routing);
  }

  /** Under every version type, a read wants exactly the version that it names. */
  private static long version(Options options) {
    options.choice("version_type", WriteAction.VersionType.class);
    return options.longValue("version", -1);
  }

  private static DocumentReader.ReadOptions readOptions(Options parameters) {
    return new DocumentReader.ReadOptions(
        parameters.string("preference"),
        parameters.bool("realtime", true),
        parameters.bool("refresh", false));
  }

  private static @Nullable GannetException errorOf(Wanted wanted, Found found) {
    StoredDocument document = found.document();
    if (document == null || wanted.version() < 0 || wanted.version() == document.version()) {
      return found.error();
    }
    return new GannetException(
        409,
        "version_conflict_engine_exception",
        "["
            + document.id()
            + "]: version conflict, current version ["
            + document.version()
            + "] is different than the one provided ["
            + wanted.version()
            + "]");
  }

  private static Response document(Wanted wanted, Found found, Task task) {
    JsonOut out = new JsonOut(answerBytes(wanted, found), task, PURPOSE);
    write(out, wanted, found, task);
    return Response.json(found.document() == null ? 404 : 200, out.finish());
  }

  private static Response source(Wanted wanted, Found found, Task task) {
    SourceFilter filter = wanted.shownSource(found);
    if (wanted.source() != null && !wanted.source().enabled()) {
      throw GannetException.validation("fetching source can not be disabled");
    }
    if (found.document() == null || filter == null) {
      throw GannetException.notFound(
          (found.document() == null ? "Document" : "Source")
              + " not found ["
              + wanted.item().index()
              + "]/["
              + wanted.item().id()
              + "]");
    }
    return Response.json(200, filter.apply(visibleSource(found, found.document(), task), task));
  }

  private static BytesRef visibleSource(Found found, StoredDocument document, Account account) {
    return found.index() == null
        ? document.source()
        : found.index().mapping().sourcePatterns().apply(document.source(), account);
  }

  private static int answerBytes(Wanted wanted, Found found) {
    int source = found.document() == null ? 0 : found.document().source().length;
    // Only the whole source has a known length, and a part may be a tiny one.
    boolean whole = source <= FILTERED_BYTES || SourceFilter.ALL.equals(wanted.shownSource(found));
    return ENVELOPE_BYTES + wanted.item().id().length() + (whole ? source : FILTERED_BYTES);
  }

  private static void write(JsonOut out, Wanted wanted, Found found, Task task) {
    out.object()
        .field("_index", found.index() == null ? wanted.item().index() : found.index().name())
        .field("_id", wanted.item().id());
    GannetException error = errorOf(wanted, found);
    StoredDocument document = found.document();
    if (error != null) {
      error.writeWithRootCause(out.name("error"));
    } else if (document == null) {
      out.field("found", false);
    } else {
      out.field("_version", document.version())
          .field("_seq_no", document.seqNo())
          .field("_primary_term", document.term());
      if (document.routing() != null) {
        out.field("_routing", document.routing());
      }
      out.field("found", true);
      SourceFilter filter = wanted.shownSource(found);
      if (filter != null) {
        out.name("_source").raw(filter.apply(visibleSource(found, document, task), task));
      }
      if (!wanted.storedFields().isEmpty() && found.index() != null) {
        try (Scratch scratch = new Scratch(task)) {
          new StoredFields(wanted.storedFields())
              .write(out, found.index().mapping(), scratch.parseDocument(document.source()));
        }
      }
    }
    out.end();
  }
}
