package io.gannet.document;

import io.gannet.common.GannetException;
import org.apache.lucene.util.UnicodeUtil;

/** What an id that a client or a script chooses must be like. */
public final class DocumentIds {
  private static final int LONGEST_BYTES = 512;

  private DocumentIds() {}

  public static void check(String id) {
    if (id.isEmpty()) {
      throw GannetException.illegalArgument("if _id is specified it must not be empty");
    } else if (id.length() > LONGEST_BYTES / 3
        && UnicodeUtil.calcUTF16toUTF8Length(id, 0, id.length()) > LONGEST_BYTES) {
      throw GannetException.validation(
          "id is too long, must be no longer than " + LONGEST_BYTES + " bytes");
    } else if (!UnicodeUtil.validUTF16String(id)) {
      throw GannetException.validation("id is not valid Unicode");
    }
  }
}
