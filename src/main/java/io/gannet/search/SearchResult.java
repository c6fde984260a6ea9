package io.gannet.search;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.gannet.aggregation.PartialAggregations;
import io.gannet.aggregation.core.Result;
import io.gannet.common.GannetException;
import io.gannet.common.JsonOut;
import io.gannet.common.Scratch;
import io.gannet.search.fanout.FanOut;
import io.gannet.search.node.Totals;
import io.gannet.shard.SearchSource;
import io.gannet.shard.execution.QuerySpec;
import io.gannet.shard.suggest.Suggestions;
import io.gannet.task.Task;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import org.apache.lucene.util.BytesRef;
import org.jspecify.annotations.Nullable;

/**
 * A finished search, not yet rendered.
 *
 * @param groups for each hit the inner hits of its collapsed group, or empty if none were asked for
 */
public record SearchResult(
    SearchSource source,
    ShardCounts shards,
    Totals totals,
    Page page,
    @Nullable PartialAggregations aggregations,
    Collection<Suggestions> suggestions,
    int reducePhases,
    @Nullable Profile profile,
    List<Map<String, SearchResult>> groups) {
  private static final long ENVELOPE_BYTES = 512;

  /**
   * How a client wants an answer written.
   *
   * @param maxBuckets the most buckets that the aggregations may have
   */
  public record Style(boolean typedKeys, boolean totalAsNumber, int maxBuckets) {}

  /** The same hits under the account of a whole cursor. */
  public SearchResult with(ShardCounts allShards, Totals allTotals) {
    return new SearchResult(
        source,
        allShards,
        allTotals,
        page,
        aggregations,
        suggestions,
        reducePhases,
        profile,
        groups);
  }

  /** A group's search that was cut short or lost a shard fails the whole search. */
  SearchResult withGroups(List<Map<String, SearchResult>> found) {
    for (Map<String, SearchResult> group : found) {
      for (SearchResult inner : group.values()) {
        if (inner.shards.failures().size() > shards.failures().size() || inner.timedOut()) {
          inner.shards.check("expand", false);
          throw new GannetException(429, FanOut.TIMED_OUT, "Time exceeded while expanding groups");
        }
      }
    }
    return new SearchResult(
        source, shards, totals, page, aggregations, suggestions, reducePhases, profile, found);
  }

  /** Starts the answer of a search that is not a scroll. */
  public JsonOut render(Style style, Task task) {
    return render("pit_id", source.pit() == null ? null : source.pit().id(), style, task);
  }

  public boolean timedOut() {
    return totals.timedOut() || shards.anyTimedOut();
  }

  /**
   * Starts the answer's object and writes its members, in a buffer of about the right size.
   *
   * @param cursorId leads the answer under {@code cursorName}, unless it is null
   */
  public JsonOut render(String cursorName, @Nullable String cursorId, Style style, Task task) {
    List<BytesRef> hits = page.hits();
    long size = ENVELOPE_BYTES + (cursorId == null ? 0 : cursorId.length()) + page.bytes();
    JsonOut out = new JsonOut(size, task, "a search response").object();
    if (cursorId != null) {
      out.field(cursorName, cursorId);
    }
    out.field("took", task.elapsedNanos() / 1_000_000).field("timed_out", timedOut());
    writeTermination(out);
    if (reducePhases > 1) {
      out.field("num_reduce_phases", reducePhases);
    }
    shards.write(out);
    writeHits(out, hits, style, task);
    if (aggregations != null && source.query().aggregations() != null) {
      source
          .query()
          .aggregations()
          .render(
              aggregations,
              out.name("aggregations"),
              new Result.Form(style.typedKeys, style.totalAsNumber),
              style.maxBuckets,
              task);
    }
    if (source.suggest() != null) {
      source.suggest().write(out, List.copyOf(suggestions), style.typedKeys);
    }
    if (profile != null) {
      profile.write(out);
    }
    return out;
  }

  /** Says whether {@code terminate_after} cut the search short, if the request set it. */
  public void writeTermination(JsonOut out) {
    if (source.query().terminateAfter() > 0) {
      out.field("terminated_early", totals.terminatedEarly());
    }
  }

  private void writeHits(JsonOut out, List<BytesRef> hits, Style style, Task task) {
    writeTotals(out.object("hits"), source, totals, style);
    out.array("hits");
    Scratch scratch = new Scratch(task);
    for (int i = 0; i < hits.size(); i++) {
      BytesRef hit = hits.get(i);
      if (groups.isEmpty()) {
        out.raw(hit);
        continue;
      }
      scratch.close();
      ObjectNode members = (ObjectNode) scratch.parseDocument(hit);
      JsonNode own = members.remove("inner_hits");
      if (own == null) {
        out.object().raw(hit.bytes, hit.offset + 1, hit.length - 2).object("inner_hits");
      } else {
        out.object();
        members.forEachEntry((name, value) -> out.name(name).tree(value));
        out.object("inner_hits");
        own.forEachEntry((name, value) -> out.name(name).tree(value));
      }
      groups
          .get(i)
          .forEach(
              (name, inner) -> {
                inner.writeHits(out.object(name), inner.page.hits(), style, task);
                out.end();
              });
      out.end().end();
    }
    scratch.close();
    out.end().end();
  }

  /** Writes the members of {@code hits} that come before the hits. */
  public static void writeTotals(JsonOut out, SearchSource source, Totals totals, Style style) {
    int limit = source.query().trackTotalHits();
    boolean over = limit != QuerySpec.EXACT_TOTAL && totals.hits() > limit;
    long total = over ? limit : totals.hits();
    if (style.totalAsNumber) {
      out.field("total", total);
    } else if (limit != QuerySpec.NO_TOTAL) {
      String relation = totals.exact() && !over ? "eq" : "gte";
      out.object("total").field("value", total).field("relation", relation).end();
    }
    if (Float.isNaN(totals.maxScore())) {
      out.name("max_score").nullValue();
    } else {
      out.field("max_score", totals.maxScore());
    }
  }
}
