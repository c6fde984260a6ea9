package io.gannet.aggregation.bucket;

import io.gannet.aggregation.core.Page;
import io.gannet.query.column.Column;
import java.io.IOException;
import org.jspecify.annotations.Nullable;

/** A source that gives one step for each stretch of a column's values. */
interface Stepped {
  /** The page's values before they become steps, if a column has them. */
  @Nullable Column unstepped(Page page) throws IOException;

  long stepOf(long value);

  /** Whether the documents in a step are counted at all. */
  boolean keeps(long step);
}
