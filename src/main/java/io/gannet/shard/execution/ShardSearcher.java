package io.gannet.shard.execution;

import io.gannet.common.GannetException;
import io.gannet.mapping.BoundsQuery;
import io.gannet.mapping.FieldType;
import io.gannet.mapping.Mapping;
import io.gannet.query.InnerHits;
import io.gannet.query.Proximity;
import io.gannet.query.QueryContext;
import io.gannet.query.Scopes;
import io.gannet.query.TermLookup;
import io.gannet.query.column.ColumnRange;
import io.gannet.shard.store.ShardReader;
import io.gannet.task.Task;
import java.io.IOException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.BooleanSupplier;
import org.apache.lucene.index.LeafReader;
import org.apache.lucene.index.LeafReaderContext;
import org.apache.lucene.index.Term;
import org.apache.lucene.index.TermStates;
import org.apache.lucene.index.Terms;
import org.apache.lucene.index.TermsEnum;
import org.apache.lucene.search.BooleanClause;
import org.apache.lucene.search.BooleanQuery;
import org.apache.lucene.search.BoostQuery;
import org.apache.lucene.search.BulkScorer;
import org.apache.lucene.search.CollectionStatistics;
import org.apache.lucene.search.DocIdSetIterator;
import org.apache.lucene.search.IndexSearcher;
import org.apache.lucene.search.LeafCollector;
import org.apache.lucene.search.Query;
import org.apache.lucene.search.ScoreMode;
import org.apache.lucene.search.Scorer;
import org.apache.lucene.search.TermQuery;
import org.apache.lucene.search.TermStatistics;
import org.apache.lucene.search.Weight;
import org.apache.lucene.util.Bits;
import org.apache.lucene.util.IOSupplier;
import org.jspecify.annotations.Nullable;

/**
 * One search of one shard, for one thread. It compiles the request once for all the phases that it
 * is passed to, and looks each term up once. Making one costs next to nothing.
 */
public final class ShardSearcher extends IndexSearcher implements BoundsQuery.Decoding, TermLookup {
  private final ShardReader shard;
  private final ShardRequest request;
  private final QuerySpec spec;
  private final SearchCaches caches;
  private final Task task;
  private final QueryContext context;
  private final long startNanos;
  private final Map<Term, TermStates> lookedUp = new HashMap<>();
  private final Map<String, TermsEnum[]> dictionaries = new HashMap<>();
  private @Nullable Query userQuery;
  private @Nullable Query postFilter;
  private @Nullable ShardSort sort;
  private @Nullable Profiler profiler;
  private InnerHits.@Nullable Join join;
  private @Nullable Selection selection;
  private @Nullable SpareCores cores;
  private Team.@Nullable Member member;
  private boolean timedOut;
  private boolean weighingBlendedTerm;

  public ShardSearcher(
      ShardReader shard, ShardRequest request, QuerySpec spec, SearchCaches caches, Task task) {
    // Given no executor, Lucene would visit every segment now, even of a shard that is then
    // skipped.
    super(shard.reader(), Runnable::run);
    this.shard = shard;
    this.request = request;
    this.spec = spec;
    this.caches = caches;
    this.task = task;
    startNanos = request.budgetNanos() == ShardRequest.NO_BUDGET ? 0 : task.clock().nanos();
    context =
        new QueryContext(
            request.index(),
            request.shard(),
            shard.mapping(),
            this,
            request.nowMillis(),
            request.lookups(),
            caches.columns(),
            task);
    setSimilarity(shard.mapping().similarity());
    caches.cacheFiltersOf(this);
  }

  @Override
  protected LeafSlice[] slices(List<LeafReaderContext> leaves) {
    return slices(leaves, Integer.MAX_VALUE, Integer.MAX_VALUE, false);
  }

  /**
   * The search for the inner hits of one hit. It sees nested objects too, and has no time limit.
   */
  public ShardSearcher inner(QuerySpec options, InnerHits.Join through, int doc) {
    QuerySpec innerSpec = options.withQuery(innerContext -> through.innerHitsOf(doc, innerContext));
    ShardRequest unfiltered =
        new ShardRequest(
            request.index(),
            request.shard(),
            request.shardIndex(),
            request.nowMillis(),
            1,
            null,
            request.statistics(),
            ShardRequest.NO_BUDGET,
            null,
            request.lookups());
    ShardSearcher inner = new ShardSearcher(shard, unfiltered, innerSpec, caches, task);
    inner.context.limitedBy(context.limits());
    inner.join = through;
    return inner;
  }

  /** The same search, for another thread. */
  ShardSearcher twin(ShardReader hold) {
    ShardSearcher twin = new ShardSearcher(hold, request, spec, caches, task);
    twin.context.limitedBy(context.limits());
    return twin;
  }

  /** Lets a slow query phase share its segments with other threads. */
  public void helpedBy(SpareCores spare) {
    cores = spare;
  }

  /** Null unless both the search and the shard can be shared, and the node has a core to spare. */
  @Nullable SpareCores spareCores() {
    boolean divisible =
        getIndexReader().maxDoc() > Team.DOCUMENTS_WORTH_A_HELPER
            && getLeafContexts().size() > 1
            && request.budgetNanos() == ShardRequest.NO_BUDGET
            && spec.collapse() == null
            && spec.terminateAfter() == 0
            && !spec.profile();
    return divisible && cores != null && cores.hasIdleCore() ? cores : null;
  }

  void playAs(Team.@Nullable Member place) {
    member = place;
  }

  /** The segments for this thread to rank and to count into the tally: all, unless in a team. */
  Iterable<LeafReaderContext> segmentsToTake(List<LeafReaderContext> inOrder, Tally tally) {
    return member == null ? inOrder : member.segments(inOrder, tally);
  }

  Selection selection() throws IOException {
    if (selection == null) {
      selection = Selection.of(this);
    }
    return selection;
  }

  public ShardReader shard() {
    return shard;
  }

  public Mapping mapping() {
    return shard.mapping();
  }

  public ShardRequest request() {
    return request;
  }

  public QuerySpec spec() {
    return spec;
  }

  public Task task() {
    return task;
  }

  public QueryContext context() {
    return context;
  }

  SearchCaches caches() {
    return caches;
  }

  /** Compiles the queries and the sort, so that their errors show and their names are known. */
  public void validate() throws IOException {
    userQuery();
    postFilter();
    sort();
    if (join == null && mapping().hasNested()) {
      spec.sort().forEach(entry -> NestedSort.requireFor(mapping(), entry));
    }
    if (spec.collapse() != null) {
      CollapsingRanker.fieldOf(this, spec.collapse().field());
    }
  }

  /** The request's {@code query} alone, not yet rewritten. */
  Query userQuery() throws IOException {
    if (userQuery == null) {
      userQuery = spec.query().toLucene(context);
    }
    return userQuery;
  }

  /** A join hides the query inside it, which is the one that its inner hits match. */
  public Query queryToHighlight() throws IOException {
    return join == null
        ? userQuery()
        : context.compileWithin(Objects.requireNonNullElse(join.path(), ""), join.query());
  }

  /** The queries with a {@code _name}, wherever they decide hits or scores. */
  public Map<String, Query> namedQueries() throws IOException {
    validate();
    for (Rescore rescore : spec.rescore()) {
      rescore.query().toLucene(context);
    }
    return context.namedQueries();
  }

  @Nullable Query postFilter() throws IOException {
    if (postFilter == null && spec.postFilter() != null) {
      postFilter = spec.postFilter().toLucene(context);
    }
    return postFilter;
  }

  /** The query that gives hits their scores: boosted, filtered by alias and slice, rewritten. */
  public Query scoringQuery() throws IOException {
    Query query = userQuery();
    return rewrite(visible(request.boost() == 1 ? query : new BoostQuery(query, request.boost())));
  }

  /** Narrows a query to the documents that this search may see at all. */
  Query visible(Query query) throws IOException {
    if (join == null && mapping().hasNested()) {
      query = Scopes.confine(query, mapping(), "");
    }
    if (request.filter() != null) {
      query = Scopes.filtered(query, request.filter().toLucene(context));
    }
    return request.slice() == null ? query : Scopes.filtered(query, request.slice().toLucene(this));
  }

  public ShardSort sort() {
    if (sort == null) {
      sort = new ShardSort(this, spec.sort());
    }
    return sort;
  }

  /** Throws if the task must stop. True once the time for the query phase has run out. */
  boolean outOfTime() {
    task.check();
    if (member != null) {
      member.progress();
    }
    if (!timedOut && request.budgetNanos() != ShardRequest.NO_BUDGET) {
      timedOut = task.clock().nanos() - startNanos >= request.budgetNanos();
    }
    return timedOut;
  }

  @Override
  public boolean timedOut() {
    return timedOut;
  }

  /** Collects a segment from {@code from} on, a window at a time, until done or out of time. */
  void scan(
      BulkScorer scorer,
      LeafCollector collector,
      LeafReaderContext leaf,
      int from,
      int window,
      BooleanSupplier done)
      throws IOException {
    int maxDoc = leaf.reader().maxDoc();
    Bits live = leaf.reader().getLiveDocs();
    while (from < maxDoc && !done.getAsBoolean() && !outOfTime()) {
      from = scorer.score(collector, live, from, (int) Math.min(maxDoc, (long) from + window));
    }
  }

  /** A filter's matches in one segment, deleted ones included. */
  DocIdSetIterator matches(Query filter, LeafReaderContext leaf) throws IOException {
    Scorer scorer = createWeight(rewrite(filter), ScoreMode.COMPLETE_NO_SCORES, 1).scorer(leaf);
    return scorer == null ? DocIdSetIterator.empty() : scorer.iterator();
  }

  /** From now on every query is timed. */
  Profiler startProfiling() {
    profiler = new Profiler(this);
    return profiler;
  }

  @Override
  public TermStates states(Term term) throws IOException {
    TermStates states = lookedUp.get(term);
    if (states == null) {
      states = new TermStates(getTopReaderContext());
      TermsEnum[] segments = dictionaries(term.field());
      for (int ord = 0; ord < segments.length; ord++) {
        TermsEnum terms = segments[ord];
        if (terms.seekExact(term.bytes())) {
          states.register(terms.termState(), ord, terms.docFreq(), terms.totalTermFreq());
        }
      }
      lookedUp.put(term, states);
    }
    return states;
  }

  /** Opening a segment's terms costs about as much as finding one, so they stay open. */
  private TermsEnum[] dictionaries(String field) throws IOException {
    TermsEnum[] segments = dictionaries.get(field);
    if (segments == null) {
      segments = new TermsEnum[getLeafContexts().size()];
      for (LeafReaderContext leaf : getLeafContexts()) {
        segments[leaf.ord] = Terms.getTerms(leaf.reader(), field).iterator();
      }
      dictionaries.put(field, segments);
    }
    return segments;
  }

  @Override
  public Query rewrite(Query query) throws IOException {
    try {
      return profiler == null ? super.rewrite(query) : profiler.rewrite(query);
    } catch (TooManyClauses e) {
      throw new GannetException(400, "too_many_clauses", String.valueOf(e.getMessage()));
    }
  }

  Query rewriteUntimed(Query query) throws IOException {
    return super.rewrite(query);
  }

  @Override
  public Weight createWeight(Query query, ScoreMode mode, float boost) throws IOException {
    if (profiler != null) {
      return profiler.createWeight(query, mode, boost);
    }
    if (query instanceof BoostQuery boosted) {
      return createWeight(boosted.getQuery(), mode, boost * boosted.getBoost());
    }
    if (!mode.needsScores()
        && query instanceof BooleanQuery bool
        && !bool.getClauses(BooleanClause.Occur.MUST).isEmpty()) {
      return createWeight(withoutScores(bool), mode, boost);
    }
    if (query instanceof TermQuery plain
        && plain.getTermStates() == null
        && plain.getClass() == TermQuery.class) {
      // A filter's term is left to Lucene, which looks it up only in the segments that it reaches.
      TermStates states =
          mode.needsScores() ? states(plain.getTerm()) : lookedUp.get(plain.getTerm());
      Query resolved = states == null ? plain : new TermQuery(plain.getTerm(), states);
      return resolved.createWeight(this, mode, boost);
    }
    if (request.statistics() != null && query instanceof TermQuery) {
      return asBlendedTerm(() -> query.createWeight(this, mode, boost));
    }
    Proximity proximity = Proximity.of(query);
    Weight own =
        proximity != null
            ? new ProximityWeight(this, query, proximity, mode, boost)
            : CancellableTerms.weigh(this, query, mode, boost);
    if (own == null) {
      return super.createWeight(query, mode, boost);
    }
    return mode.needsScores() ? own : getQueryCache().doCache(own, getQueryCachingPolicy());
  }

  /** Weighs a term whose query has given it a frequency other than its own. */
  Weight asBlendedTerm(IOSupplier<Weight> weighing) throws IOException {
    weighingBlendedTerm = true;
    Weight weight = weighing.get();
    weighingBlendedTerm = false;
    return weight;
  }

  /** Lucene intersects clauses as bit sets only if they are all filters. */
  private static Query withoutScores(BooleanQuery bool) {
    BooleanQuery.Builder filters = new BooleanQuery.Builder();
    for (BooleanClause clause : bool.clauses()) {
      filters.add(
          clause.query(), clause.isRequired() ? BooleanClause.Occur.FILTER : clause.occur());
    }
    return filters.setMinimumNumberShouldMatch(bool.getMinimumNumberShouldMatch()).build();
  }

  @Override
  public @Nullable DocIdSetIterator decoded(
      BoundsQuery range, LeafReader segment, long cost, long leadCost) throws IOException {
    FieldType field = mapping().field(range.field());
    return field == null
        ? null
        : ColumnRange.of(caches.columns(), segment, field, range.bounds(), cost, leadCost);
  }

  @Override
  public TermStatistics termStatistics(Term term, int docFreq, long totalTermFreq)
      throws IOException {
    Statistics statistics = request.statistics();
    TermStatistics global =
        statistics == null
            ? null
            : weighingBlendedTerm ? statistics.blended(this, term, docFreq) : statistics.of(term);
    return global != null ? global : super.termStatistics(term, docFreq, totalTermFreq);
  }

  @Override
  public CollectionStatistics collectionStatistics(String field) throws IOException {
    Statistics statistics = request.statistics();
    CollectionStatistics global = statistics == null ? null : statistics.of(field);
    return global != null ? global : super.collectionStatistics(field);
  }
}
