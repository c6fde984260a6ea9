package io.gannet.cluster.state;

import com.fasterxml.jackson.databind.JsonNode;
import io.gannet.common.Json;
import io.gannet.common.RandomIds;
import io.gannet.common.ShardId;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A request to change the cluster's state. Commands travel to the leader but are never stored: the
 * log holds their outcome. Each is safe to apply twice.
 */
public sealed interface Command {
  /** Gives a new cluster its id. */
  record Bootstrap(String clusterUuid) implements Command {}

  /** A node is in the cluster. After a restart its copies start again, primaries in a new term. */
  record Join(NodeInfo node) implements Command {}

  /**
   * A node is gone. Its copies go offline, but stay in sync until their primaries say otherwise.
   */
  record Leave(String nodeId, long incarnation) implements Command {}

  /** A node is about to stop: its primaries get successors. See {@link ClusterState#handedOver}. */
  record HandOver(String nodeId, long incarnation) implements Command {}

  record ReportDisk(String nodeId, DiskUse disk) implements Command {}

  /** Changes nothing itself, but makes the leader plan, as it must when a wait has ended. */
  record Reroute() implements Command {}

  /**
   * A command that only counts in the term that it names. A term that has ended is refused with a
   * 409.
   */
  sealed interface ShardCommand extends Command {
    String STALE_TERM = "stale_term_exception";

    ShardId shard();

    long term();
  }

  /**
   * From the primary: a copy, perhaps itself, has every acknowledged write and gets all new ones.
   */
  record StartCopy(ShardId shard, long term, String copyId, int attempt) implements ShardCommand {}

  /**
   * From the primary or the copy itself: take it out of service and, unless it is the last one, out
   * of the in-sync set.
   *
   * @param discard its files are damaged or missing, so it must be rebuilt under a new id
   */
  record FailCopy(
      ShardId shard, long term, String copyId, int attempt, boolean discard, String reason)
      implements ShardCommand {}

  /** From the primary, once drained: promote its successor, if that is still the plan. */
  record SwapPrimary(ShardId shard, long term, String successorId) implements ShardCommand {}

  /**
   * From an operator who accepts the loss of data: restart a shard that has no in-sync copy left.
   *
   * @param empty start afresh on that node, rather than from the stale copy that it holds
   */
  record ForcePrimary(ShardId shard, String nodeId, boolean empty) implements Command {}

  /** Adds the fields that a document brought. Where one exists already, it wins. */
  record PutMapping(String index, String uuid, JsonNode update) implements Command {}

  /**
   * Creates an index from the templates that match, with {@code body} laid over them.
   *
   * @param body {@code settings}, {@code mappings} and {@code aliases}
   * @param forWrite a write wants it: an index or alias of that name will do as well
   */
  record CreateIndex(String name, String uuid, JsonNode body, boolean forWrite) implements Command {
    public static CreateIndex of(String name, JsonNode body) {
      return new CreateIndex(name, RandomIds.next(), body, false);
    }

    public static CreateIndex auto(String name) {
      return new CreateIndex(name, RandomIds.next(), Json.object(), true);
    }
  }

  /** An index, and not a later one of the same name. */
  record IndexRef(String name, String uuid) {
    public static IndexRef of(IndexMetadata index) {
      return new IndexRef(index.name(), index.uuid());
    }

    public static List<IndexRef> of(List<IndexMetadata> indices) {
      return indices.stream().map(IndexRef::of).toList();
    }
  }

  record DeleteIndices(List<IndexRef> indices) implements Command {}

  record SetClosed(List<IndexRef> indices, boolean closed) implements Command {}

  /** Merges a client's mapping into each index, or into none if any conflicts with it. */
  record MergeMapping(List<IndexRef> indices, JsonNode mapping) implements Command {}

  /**
   * Changes settings of each index, or of none.
   *
   * @param preserveExisting leave alone the settings that an index has already
   * @param reopen allow those that otherwise change only while the index is closed
   */
  record UpdateIndexSettings(
      List<IndexRef> indices, JsonNode changes, boolean preserveExisting, boolean reopen)
      implements Command {}

  record UpdateClusterSettings(JsonNode persistent, JsonNode transients) implements Command {}

  /** Gives an index the alias of this name, or takes it away if {@code alias} is null. */
  record AliasChange(IndexRef index, String name, @Nullable Alias alias) {}

  /** Deletes indices and changes aliases in one step. */
  record UpdateAliases(List<IndexRef> deleted, List<AliasChange> changes) implements Command {}

  /** Creates an index and makes it the alias's write index, if {@code from} still is that. */
  record Rollover(String alias, IndexRef from, CreateIndex to) implements Command {}

  record PutTemplate(Template.Kind kind, String name, JsonNode body, boolean onlyIfAbsent)
      implements Command {}

  /** Sets or, with a null value, removes an entry, if it is still as expected. */
  record PutEntry(Entries.Kind kind, String name, @Nullable String expected, @Nullable String value)
      implements Command {}

  record DeleteTemplates(Template.Kind kind, List<String> names) implements Command {}
}
