package io.gannet.query;

import io.gannet.mapping.FieldType;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.Function;
import org.apache.lucene.analysis.Analyzer;
import org.apache.lucene.analysis.TokenStream;
import org.apache.lucene.analysis.tokenattributes.OffsetAttribute;
import org.apache.lucene.index.Term;
import org.apache.lucene.search.BooleanClause;
import org.apache.lucene.search.BooleanClause.Occur;
import org.apache.lucene.search.BooleanQuery;
import org.apache.lucene.search.BoostQuery;
import org.apache.lucene.search.DisjunctionMaxQuery;
import org.apache.lucene.search.IndexSearcher;
import org.apache.lucene.search.Query;
import org.apache.lucene.util.BytesRef;
import org.apache.lucene.util.QueryBuilder;
import org.jspecify.annotations.Nullable;

/** Lucene's builder of queries from text, with the caller's own query for each single term. */
class TextQueryBuilder extends QueryBuilder {
  private final FieldType type;
  private final Function<BytesRef, Query> termQuery;
  private @Nullable Query lastQuery;
  private BytesRef lastTerm = new BytesRef();

  TextQueryBuilder(FieldType type, Analyzer analyzer, Function<BytesRef, Query> termQuery) {
    super(analyzer);
    this.type = type;
    this.termQuery = termQuery;
  }

  /** A builder for fields that count as one. A synonym of several words may be in any of them. */
  static TextQueryBuilder across(
      List<WeightedField> fields, Analyzer analyzer, Function<List<BytesRef>, Query> blend) {
    return new TextQueryBuilder(
        fields.getFirst().type(), analyzer, term -> blend.apply(List.of(term))) {
      @Override
      protected Query newSynonymQuery(String field, TermAndBoost[] terms) {
        return blend.apply(Arrays.stream(terms).map(TermAndBoost::term).toList());
      }

      @Override
      protected Query analyzePhrase(String field, TokenStream stream, int slop) throws IOException {
        List<Query> phrases = new ArrayList<>();
        for (WeightedField each : fields) {
          if (each.type().hasPositions()) {
            phrases.add(each.boosted(super.analyzePhrase(each.type().name(), stream, slop)));
          }
        }
        return new DisjunctionMaxQuery(phrases, 0);
      }
    };
  }

  static void requirePositions(FieldType type) {
    if (!type.hasPositions()) {
      throw QueryContext.failure(
          "field:[" + type.name() + "] was indexed without position data; cannot run PhraseQuery");
    }
  }

  @Nullable Query terms(String text, Occur occur, boolean synonymPhrases) {
    setAutoGenerateMultiTermSynonymsPhraseQuery(synonymPhrases && type.hasPositions());
    return createBooleanQuery(type.name(), text, occur);
  }

  /** Whether the text stops where its last term does, so that the term may be unfinished. */
  boolean endsInTerm(String text) {
    try (TokenStream stream = analyzer.tokenStream(type.name(), text)) {
      OffsetAttribute offsets = stream.addAttribute(OffsetAttribute.class);
      int end = 0;
      for (stream.reset(); stream.incrementToken(); ) {
        end = offsets.endOffset();
      }
      stream.end();
      return end == offsets.endOffset();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** Makes a prefix of the last term of the query just built, unless that term has synonyms. */
  @SuppressWarnings("ReferenceEquality")
  Query withLastAsPrefix(Query query) {
    if (query == lastQuery) {
      return type.prefixQuery(lastTerm.utf8ToString(), false, null);
    }
    if (!(query instanceof BooleanQuery bool) || bool.clauses().isEmpty()) {
      return query;
    }
    BooleanClause last = bool.clauses().getLast();
    return new BooleanQuery.Builder()
        .add(bool.clauses().subList(0, bool.clauses().size() - 1))
        .add(withLastAsPrefix(last.query()), last.occur())
        .build();
  }

  /** Lucene holds all the tokens before it counts clauses, and takes a phrase for one. */
  @Override
  protected Query createFieldQuery(
      Analyzer analyzer, Occur operator, String field, String text, boolean quoted, int slop) {
    if (text.length() > QueryParser.MAX_CLAUSES) {
      try (TokenStream stream = analyzer.tokenStream(field, text)) {
        stream.reset();
        for (int tokens = 1; stream.incrementToken(); tokens++) {
          if (tokens > QueryParser.MAX_CLAUSES) {
            throw new IndexSearcher.TooManyClauses();
          }
        }
        stream.end();
      } catch (IOException e) {
        throw new UncheckedIOException(e);
      }
    }
    return super.createFieldQuery(analyzer, operator, field, text, quoted, slop);
  }

  @Override
  protected Query newTermQuery(Term term, float boost) {
    lastTerm = term.bytes();
    Query query = termQuery.apply(lastTerm);
    lastQuery = boost == 1 ? query : new BoostQuery(query, boost);
    return lastQuery;
  }

  @Override
  protected Query analyzePhrase(String field, TokenStream stream, int slop) throws IOException {
    requirePositions(type);
    return super.analyzePhrase(field, stream, slop);
  }

  @Override
  protected Query analyzeMultiPhrase(String field, TokenStream stream, int slop)
      throws IOException {
    requirePositions(type);
    return super.analyzeMultiPhrase(field, stream, slop);
  }
}
