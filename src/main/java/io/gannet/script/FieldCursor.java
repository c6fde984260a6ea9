package io.gannet.script;

import org.apache.lucene.util.BytesRef;

/** The doc values of one field in one segment: raw numbers, or the ordinals of terms. */
public interface FieldCursor {
  /** Returns how many values the document has. It is quickest in ascending order. */
  int moveTo(int doc);

  /** One of the current document's values, which ascend. */
  long value(int index);

  BytesRef term(long ordinal);
}
