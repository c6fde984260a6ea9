package io.gannet.cluster.allocation;

import io.gannet.cluster.state.IndexMetadata;
import java.util.ArrayList;
import java.util.List;

/** An index during one plan, with its copies and primaries counted by host ordinal. */
final class IndexLayout {
  final IndexMetadata metadata;
  final List<Slot> slots = new ArrayList<>();
  final int[] copies;
  final int[] primaries;

  IndexLayout(IndexMetadata metadata, int hosts) {
    this.metadata = metadata;
    this.copies = new int[hosts];
    this.primaries = new int[hosts];
  }

  int wantedCopies() {
    return metadata.wantedCopies();
  }
}
