package io.gannet.bench;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Compares the two engines' answers in all that does not depend on the order of indexing. */
final class Answers {
  private static final double TOLERANCE = 1e-5;
  private static final double ESTIMATE_TOLERANCE = 0.1;

  private Answers() {}

  /** The place of the first difference, or null if there is none. */
  static String difference(JsonNode ours, JsonNode peers, Call call) {
    String request = call.toString();
    if (request.contains("/" + PlaceRows.WORN + "/") && request.contains("\"match\"")) {
      // Deleted documents count in scores until they are merged away, which the engines do apart.
      return same(ours.at("/hits/total"), peers.at("/hits/total"))
              && ours.at("/hits/hits").size() == peers.at("/hits/hits").size()
          ? null
          : describe("/hits/total", ours, peers);
    }
    return difference(ours, peers.deepCopy(), request.contains("\"from\":"));
  }

  private static String difference(JsonNode ours, JsonNode peers, boolean pagedDeep) {
    if (!estimatesAgree(ours.at("/aggregations/estimate"), peers.at("/aggregations/estimate"))) {
      return describe("/aggregations/estimate", ours, peers);
    }
    dropIncomparable(ours);
    dropIncomparable(peers);
    for (String list : List.of("responses", "docs")) {
      for (int i = 0; i < Math.max(ours.path(list).size(), peers.path(list).size()); i++) {
        String found = difference(ours.path(list).path(i), peers.path(list).path(i), pagedDeep);
        if (found != null) {
          return "/" + list + "/" + i + found;
        }
      }
    }
    for (String part :
        List.of(
            "/found",
            "/_id",
            "/_source",
            "/count",
            "/status",
            "/hits/total",
            "/aggregations",
            "/suggest")) {
      if (!same(ours.at(part), peers.at(part))) {
        return describe(part, ours, peers);
      }
    }
    return hitDifference(ours, peers, pagedDeep);
  }

  /** Within a tenth, or two units: the percentiles are of whole minutes. */
  private static boolean estimatesAgree(JsonNode ours, JsonNode peers) {
    return ours.equals(
        (one, other) ->
            Math.abs(one.asDouble() - other.asDouble())
                    <= Math.max(2, ESTIMATE_TOLERANCE * Math.abs(other.asDouble()))
                ? 0
                : 1,
        peers);
  }

  /** Estimates need not be equal, and an explanation's wording names nodes and document numbers. */
  private static void dropIncomparable(JsonNode answer) {
    if (answer.path("aggregations") instanceof ObjectNode aggregations) {
      aggregations.remove("estimate");
    }
    for (JsonNode hit : answer.at("/hits/hits")) {
      if (hit.path("_explanation") instanceof ObjectNode explanation) {
        explanation.retain("value");
        ((ObjectNode) hit).remove("_node");
      }
    }
  }

  /** Hits that tie may come in any order, and a tie at the page's edge may hold other hits. */
  private static String hitDifference(JsonNode ours, JsonNode peers, boolean pagedDeep) {
    JsonNode ourHits = ours.at("/hits/hits");
    JsonNode peerHits = peers.at("/hits/hits");
    if (ourHits.size() != peerHits.size()) {
      return "/hits/hits: " + ourHits.size() + " against " + peerHits.size();
    }
    Map<JsonNode, JsonNode> peersById = new HashMap<>();
    peerHits.forEach(hit -> peersById.put(hit.path("_id"), hit));
    for (int i = 0; i < ourHits.size(); i++) {
      JsonNode hit = ourHits.get(i);
      JsonNode twin = peersById.get(hit.path("_id"));
      boolean atEdge =
          ties(hit, ourHits.get(ourHits.size() - 1)) || (pagedDeep && ties(hit, ourHits.get(0)));
      if (!ties(hit, peerHits.get(i)) || (twin == null ? !atEdge : !same(hit, twin))) {
        return describe("/hits/hits/" + i, ours, peers);
      }
    }
    return null;
  }

  private static boolean ties(JsonNode hit, JsonNode other) {
    return same(hit.path("_score"), other.path("_score"))
        && same(hit.path("sort"), other.path("sort"));
  }

  private static boolean same(JsonNode ours, JsonNode peers) {
    return ours.equals(
        (one, other) ->
            one.equals(other) || (one.isNumber() && other.isNumber() && near(one, other)) ? 0 : 1,
        peers);
  }

  private static boolean near(JsonNode one, JsonNode other) {
    boolean exact = one.isIntegralNumber() && other.isIntegralNumber();
    return Math.abs(one.asDouble() - other.asDouble())
        <= (exact ? 0 : TOLERANCE * Math.abs(other.asDouble()));
  }

  private static String describe(String pointer, JsonNode ours, JsonNode peers) {
    return "%s: %.600s against %.600s".formatted(pointer, ours.at(pointer), peers.at(pointer));
  }
}
