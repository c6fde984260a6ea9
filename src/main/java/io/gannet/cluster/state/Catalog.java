package io.gannet.cluster.state;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * The indices by name and by alias. It outlives the many states that differ only in routing. It is
 * made of sorted arrays, which a change can copy and compare without visiting the indices.
 */
final class Catalog {
  static final Catalog EMPTY = new Catalog(List.of(), List.of());

  final String[] names;
  final List<IndexMetadata> indices;
  private volatile @Nullable SortedMap<String, List<IndexMetadata>> aliases;

  private volatile @Nullable Map<String, Integer> positions;

  /** Not exact, since threads share it. */
  private int lookups;

  /** Takes over the lists, which are in order of name. */
  Catalog(List<String> names, List<IndexMetadata> indices) {
    this.names = names.toArray(new String[0]);
    this.indices = Collections.unmodifiableList(indices);
  }

  /** Negative if there is no such index. A table is built once lookups have cost as much. */
  int position(String name) {
    Map<String, Integer> table = positions;
    if (table != null) {
      return table.getOrDefault(name, -1);
    }
    if (++lookups > names.length) {
      table = HashMap.newHashMap(names.length);
      for (int i = 0; i < names.length; i++) {
        table.put(names[i], i);
      }
      positions = table;
    }
    return Arrays.binarySearch(names, name);
  }

  /** For a catalog that differs from the earlier one only in indices that have no alias. */
  void keepAliasesOf(Catalog earlier) {
    aliases = earlier.aliases();
  }

  SortedMap<String, List<IndexMetadata>> aliases() {
    SortedMap<String, List<IndexMetadata>> known = aliases;
    if (known == null) {
      SortedMap<String, List<IndexMetadata>> found = new TreeMap<>();
      for (IndexMetadata index : indices) {
        for (String alias : index.aliases().keySet()) {
          found.computeIfAbsent(alias, _ -> new ArrayList<>()).add(index);
        }
      }
      found.replaceAll((_, holders) -> List.copyOf(holders));
      known = Collections.unmodifiableSortedMap(found);
      aliases = known;
    }
    return known;
  }
}
