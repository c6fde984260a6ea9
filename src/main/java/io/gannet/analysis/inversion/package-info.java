/**
 * Buffers the terms of keyword and text fields in place of Lucene, which is told only of the
 * fields. A value is hashed once for both its postings and its doc values, and at flush one sort of
 * the terms and one counting sort give the codec what Lucene would have given it.
 */
@NullMarked
package io.gannet.analysis.inversion;

import org.jspecify.annotations.NullMarked;
