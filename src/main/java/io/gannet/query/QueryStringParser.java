package io.gannet.query;

import io.gannet.analysis.Analyzers;
import io.gannet.mapping.DateType;
import io.gannet.mapping.FieldType;
import io.gannet.mapping.Range;
import io.gannet.mapping.Range.Relation;
import io.gannet.mapping.RegexpOptions;
import java.util.List;
import java.util.function.Function;
import org.apache.lucene.queryparser.classic.ParseException;
import org.apache.lucene.queryparser.classic.QueryParser;
import org.apache.lucene.queryparser.classic.Token;
import org.apache.lucene.search.BooleanClause;
import org.apache.lucene.search.BooleanClause.Occur;
import org.apache.lucene.search.BooleanQuery;
import org.apache.lucene.search.ConstantScoreQuery;
import org.apache.lucene.search.MatchAllDocsQuery;
import org.apache.lucene.search.Query;
import org.jspecify.annotations.Nullable;

/**
 * Lucene's query syntax, with each leaf built by the type of its field. Null fields are the
 * default.
 */
final class QueryStringParser extends QueryParser {
  private static final String EXISTS = "_exists_";

  private final QueryString request;
  private final StringOptions options;
  private final QueryContext context;
  private final TextSearch search;
  private final FieldPatterns defaults;
  private @Nullable List<WeightedField> defaultFields;

  QueryStringParser(QueryString request, QueryContext context) {
    super(null, Analyzers.keyword());
    this.request = request;
    this.options = request.options();
    this.context = context;
    search = options.search(context, options.analyzer(), request.phraseSlop());
    defaults = options.fields().orDefault(context);
    setDefaultOperator(options.operator() == TextOptions.Operator.AND ? AND_OPERATOR : OR_OPERATOR);
    setPhraseSlop(request.phraseSlop());
  }

  private List<WeightedField> fields(@Nullable String name) {
    if (name != null) {
      return FieldPatterns.of(name).resolve(context, "");
    }
    if (defaultFields == null) {
      defaultFields = defaults.resolve(context, "");
    }
    return defaultFields;
  }

  private @Nullable Query inAny(
      @Nullable String name, Function<FieldType, @Nullable Query> queryOf) {
    return search.inAny(fields(name), request.tieBreaker(), queryOf);
  }

  @Override
  protected @Nullable Query getFieldQuery(@Nullable String name, String text, boolean quoted) {
    if (EXISTS.equals(name)) {
      return new Exists(text).toLucene(context);
    }
    boolean oneField = name != null || (defaults.boosts().size() == 1 && !defaults.isEverything());
    if (oneField && text.length() > 1 && (text.charAt(0) == '>' || text.charAt(0) == '<')) {
      boolean inclusive = text.length() > 2 && text.charAt(1) == '=';
      String bound = text.substring(inclusive ? 2 : 1);
      return text.charAt(0) == '>'
          ? getRangeQuery(name, bound, null, inclusive, true)
          : getRangeQuery(name, null, bound, true, inclusive);
    }
    List<WeightedField> fields = fields(name);
    return isZonedDate(fields)
        ? getRangeQuery(name, text, text, true, true)
        : request.type().match(search, fields, text, request.tieBreaker());
  }

  @Override
  protected @Nullable Query getFieldQuery(@Nullable String name, String text, int slop) {
    if (EXISTS.equals(name)) {
      return new Exists(text).toLucene(context);
    }
    List<WeightedField> fields =
        (name == null ? defaults : FieldPatterns.of(name)).resolve(context, options.quoteSuffix());
    return isZonedDate(fields)
        ? getRangeQuery(name, text, text, true, true)
        : options
            .search(context, request.quoteAnalyzer(), slop)
            .match(TextSearch.Mode.PHRASE, fields, text, request.tieBreaker());
  }

  private boolean isZonedDate(List<WeightedField> fields) {
    return request.zone() != null
        && fields.size() == 1
        && fields.getFirst().type() instanceof DateType;
  }

  @Override
  protected @Nullable Query getRangeQuery(
      @Nullable String name,
      @Nullable String from,
      @Nullable String to,
      boolean includeFrom,
      boolean includeTo) {
    fields(name).forEach(each -> Between.checkCost(each.type(), context));
    return inAny(
        name,
        type -> {
          if (from == null && to == null) {
            return new ConstantScoreQuery(type.existsQuery());
          }
          return type.rangeQuery(
              new Range(
                  from == null ? null : search.normalized(type, from),
                  includeFrom,
                  to == null ? null : search.normalized(type, to),
                  includeTo,
                  null,
                  type instanceof DateType ? request.zone() : null,
                  Relation.INTERSECTS),
              context.nowMillis());
        });
  }

  @Override
  protected float getFuzzyDistance(Token tilde, String term) {
    String edits = tilde.image.substring(1);
    return (edits.isEmpty() ? options.fuzzy().fuzziness() : Fuzziness.parse(edits)).edits(term);
  }

  @Override
  protected @Nullable Query getFuzzyQuery(@Nullable String name, String term, float edits) {
    context.requireExpensive("[fuzzy] queries");
    return inAny(
        name,
        type -> options.fuzzy().of(type, search.normalized(type, term), (int) edits, context));
  }

  @Override
  protected @Nullable Query getPrefixQuery(@Nullable String name, String prefix) {
    fields(name).forEach(each -> TermPatterns.requirePrefixes(each.type(), context));
    return inAny(name, type -> options.prefix(search, type, prefix, request.rewrite()));
  }

  @Override
  protected @Nullable Query getWildcardQuery(@Nullable String name, String pattern)
      throws ParseException {
    if (pattern.equals("*")) {
      if (name == null ? defaults.isEverything() : name.equals("*")) {
        return MatchAllDocsQuery.INSTANCE;
      }
      return name == null
          ? getRangeQuery(null, null, null, true, true)
          : new Exists(name).toLucene(context);
    }
    if (!request.leadingWildcards() && (pattern.startsWith("*") || pattern.startsWith("?"))) {
      throw new ParseException("'*' or '?' not allowed as first character in WildcardQuery");
    }
    context.requireExpensive("[wildcard] queries");
    return inAny(
        name,
        type ->
            context.charged(
                type.wildcardQuery(
                    search.normalizedPattern(type, pattern), false, request.rewrite())));
  }

  @Override
  protected @Nullable Query getRegexpQuery(@Nullable String name, String pattern) {
    TermPatterns.checkRegexp(pattern, context);
    var how = new RegexpOptions(TermPatterns.ALL_SYNTAX, 0, request.maxStates(), request.rewrite());
    return inAny(
        name, type -> context.charged(type.regexpQuery(search.normalized(type, pattern), how)));
  }

  /** Lucene lets a group of exclusions match nothing; here it matches all the other documents. */
  @Override
  protected @Nullable Query getBooleanQuery(List<BooleanClause> clauses) {
    if (clauses.isEmpty()) {
      return null;
    }
    BooleanQuery.Builder group = new BooleanQuery.Builder().add(clauses);
    if (clauses.stream().allMatch(BooleanClause::isProhibited)) {
      group.add(MatchAllDocsQuery.INSTANCE, Occur.FILTER);
    }
    return group.build();
  }
}
