package io.gannet.shard.execution;

import io.gannet.common.GannetException;
import io.gannet.common.Options;
import io.gannet.common.Scratch;
import io.gannet.script.DocumentScript;
import io.gannet.script.Script;
import io.gannet.script.ScriptValues;
import io.gannet.shard.store.DocumentLoader;
import java.io.IOException;
import org.apache.lucene.index.LeafReaderContext;
import org.jspecify.annotations.Nullable;

/** A {@code _script} sort. One by strings has its own key, {@link ScriptedTermKey}. */
public record ScriptSort(Script script, Type type) implements ComputedSort {
  /** What the script returns. */
  public enum Type {
    NUMBER,
    STRING
  }

  /** The script, ready for the documents of one segment in ascending order. */
  interface Results {
    @Nullable Object of(int doc, float score) throws IOException;
  }

  static ScriptSort parse(Options options) {
    options.requiredString("type");
    Type type = options.choice("type", Type.NUMBER);
    return new ScriptSort(Script.parse(options.required("script")).checkedForDocuments(), type);
  }

  @Override
  public boolean usesScore() {
    return script.usesScore();
  }

  @Override
  public Values on(ShardSearcher shard, SortSpec spec) {
    return leaf -> {
      Results results = open(shard, spec, leaf);
      return (doc, score, numbers) -> numbers.accept(ScriptValues.toDouble(results.of(doc, score)));
    };
  }

  Results open(ShardSearcher shard, SortSpec spec, LeafReaderContext leaf) {
    DocumentScript runner = shard.context().runner(script, leaf);
    if (runner.usesSource() && spec.nested() != null) {
      throw GannetException.illegalArgument("a nested sort's script cannot read [_source]");
    }
    DocumentLoader loader = shard.shard().loader();
    Scratch scratch = new Scratch(shard.task());
    return (doc, score) -> {
      shard.task().check();
      try (scratch) {
        if (runner.usesSource()) {
          var kept = loader.loadWithoutVersions(leaf.docBase + doc, scratch).source();
          runner.setSource(
              scratch.parseDocument(shard.mapping().sourcePatterns().apply(kept, scratch)));
        }
        return runner.run(doc, score, null);
      }
    };
  }
}
