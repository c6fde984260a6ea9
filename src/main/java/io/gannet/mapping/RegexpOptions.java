package io.gannet.mapping;

import org.apache.lucene.search.MultiTermQuery.RewriteMethod;
import org.jspecify.annotations.Nullable;

/**
 * How to read and run a regular expression. The flags are those of Lucene's {@code RegExp}.
 *
 * @param rewrite null for a constant score
 */
public record RegexpOptions(
    int syntaxFlags, int matchFlags, int maxStates, @Nullable RewriteMethod rewrite) {}
