package io.gannet.query;

import io.gannet.mapping.BoundsQuery;
import io.gannet.mapping.Mapping;
import java.util.function.Predicate;
import org.apache.lucene.search.BooleanClause;
import org.apache.lucene.search.BooleanClause.Occur;
import org.apache.lucene.search.BooleanQuery;
import org.apache.lucene.search.BoostQuery;
import org.apache.lucene.search.ConstantScoreQuery;
import org.apache.lucene.search.DisjunctionMaxQuery;
import org.apache.lucene.search.IndexOrDocValuesQuery;
import org.apache.lucene.search.MultiTermQuery;
import org.apache.lucene.search.PhraseQuery;
import org.apache.lucene.search.Query;
import org.apache.lucene.search.TermQuery;

/** Keeps a query to the documents themselves, or to the nested objects of one path. */
public final class Scopes {
  private Scopes() {}

  /** The empty path stands for the documents. A filter is added only where it may be needed. */
  public static Query confine(Query query, Mapping mapping, String path) {
    if (isConfined(query, mapping, path)) {
      return query;
    }
    return filtered(
        query, path.isEmpty() ? mapping.rootDocuments() : mapping.nestedDocuments(path));
  }

  private static boolean isConfined(Query query, Mapping mapping, String path) {
    Predicate<Query> confined = inner -> isConfined(inner, mapping, path);
    return switch (query) {
      case TermQuery term -> mapping.isOnlyAt(term.getTerm().field(), path);
      case PhraseQuery phrase when phrase.getField() != null ->
          mapping.isOnlyAt(phrase.getField(), path);
      case MultiTermQuery terms -> mapping.isOnlyAt(terms.getField(), path);
      case BoundsQuery range -> mapping.isOnlyAt(range.field(), path);
      case Circle circle -> mapping.isOnlyAt(circle.field(), path);
      case NestedJoinQuery join -> join.ownerPath().equals(path);
      case DeferredQuery _ -> path.isEmpty();
      case IndexOrDocValuesQuery either -> confined.test(either.getIndexQuery());
      case BoostQuery boosted -> confined.test(boosted.getQuery());
      case ConstantScoreQuery constant -> confined.test(constant.getQuery());
      case DisjunctionMaxQuery any -> any.getDisjuncts().stream().allMatch(confined);
      case BooleanQuery bool when bool.clauses().stream().anyMatch(BooleanClause::isRequired) ->
          bool.clauses().stream().anyMatch(c -> c.isRequired() && confined.test(c.query()));
      case BooleanQuery bool -> bool.getClauses(Occur.SHOULD).stream().allMatch(confined);
      default -> false;
    };
  }

  /** The matches of a query, with its scores, that also pass a filter. */
  public static Query filtered(Query query, Query filter) {
    return new BooleanQuery.Builder().add(query, Occur.MUST).add(filter, Occur.FILTER).build();
  }
}
