package io.gannet.query;

import io.gannet.query.column.TermTrie;
import io.gannet.query.column.TermTrie.Spelling;
import java.io.IOException;
import java.util.Iterator;
import java.util.List;
import org.apache.lucene.index.FilterLeafReader;
import org.apache.lucene.index.LeafReaderContext;
import org.apache.lucene.index.TermState;
import org.apache.lucene.index.Terms;
import org.apache.lucene.index.TermsEnum;
import org.apache.lucene.search.BoostAttribute;
import org.apache.lucene.search.FuzzyQuery;
import org.apache.lucene.util.AttributeSource;
import org.apache.lucene.util.BytesRef;
import org.jspecify.annotations.Nullable;

/** A fuzzy query that finds its best terms in a segment's {@link TermTrie}, where there is one. */
final class TrieFuzzyQuery extends FuzzyQuery {
  private final QueryContext context;

  TrieFuzzyQuery(FuzzyQuery plain, int maxExpansions, QueryContext context) {
    super(
        plain.getTerm(),
        plain.getMaxEdits(),
        plain.getPrefixLength(),
        maxExpansions,
        plain.getTranspositions(),
        plain.getRewriteMethod());
    this.context = context;
  }

  @Override
  @SuppressWarnings("ReferenceEquality")
  protected TermsEnum getTermsEnum(Terms terms, AttributeSource attributes) throws IOException {
    for (LeafReaderContext leaf : context.reader().leaves()) {
      TermTrie trie =
          leaf.reader().terms(field) == terms ? context.columns().trie(leaf.reader(), field) : null;
      if (trie != null) {
        return new Found(
            terms.iterator(),
            trie.near(getTerm().text(), getMaxEdits(), getPrefixLength(), getTranspositions()));
      }
    }
    return super.getTermsEnum(terms, attributes);
  }

  /** Goes to the index only for the terms that a rewrite keeps, whose state it asks for first. */
  private static final class Found extends FilterLeafReader.FilterTermsEnum {
    private final Iterator<Spelling> spellings;
    private final BoostAttribute boost;
    private BytesRef term = new BytesRef();

    Found(TermsEnum index, List<Spelling> spellings) {
      super(index);
      this.spellings = spellings.iterator();
      boost = attributes().addAttribute(BoostAttribute.class);
    }

    @Override
    public @Nullable BytesRef next() {
      if (!spellings.hasNext()) {
        return null;
      }
      Spelling next = spellings.next();
      boost.setBoost(next.similarity());
      term = next.term();
      return term;
    }

    @Override
    public BytesRef term() {
      return term;
    }

    @Override
    public TermState termState() throws IOException {
      in.seekExact(term);
      return in.termState();
    }
  }
}
