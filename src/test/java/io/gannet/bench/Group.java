package io.gannet.bench;

/** Rows that are judged together, by the geometric mean of their ratios to the peer. */
enum Group {
  STRUCTURED_BULK("bulk, structured", 3),
  TEXT_BULK("bulk, text", 2),
  REPLICATED_BULK("bulk, with a replica", 4),
  WRITE("writes and updates", 2),
  GET("get", 2.5),
  FULL_TEXT("full text", 2.5),
  FILTER("filter, sort, page", 3),
  AGGREGATION("aggregation", 4),
  EXPORT("export", 2.5),
  DAILY_INDICES("daily indices", 5),
  SEARCH_OPTIONS("search options", 2),
  FETCH("fetch", 2),
  QUERY_TYPES("query types", 2),
  UPKEEP("upkeep", 2);

  final double goal;
  private final String title;

  Group(String title, double goal) {
    this.title = title;
    this.goal = goal;
  }

  @Override
  public String toString() {
    return title;
  }
}
