package io.gannet.mapping;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonParser;
import io.gannet.common.Account;
import io.gannet.common.GannetException;
import io.gannet.common.Json;
import io.gannet.common.Settings;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.Random;
import org.apache.lucene.util.BytesRef;
import org.junit.jupiter.api.Test;

class DocumentParserTest {
  private static final String SAMPLE =
      """
      {"k":"caf\\u00e9 \\ud83d\\ude00 é東😀\\n\\"","n":[-12.5e+3,0,true,null],"o":{"a":{},"b":[[],{"a":1,"b":2}]},"a":false}\
      """;

  /** Whatever is accepted is later sent to clients as it is, so the two must agree both ways. */
  @Test
  void acceptsExactlyWhatAStrictReaderAccepts() {
    DocumentParser parser = new DocumentParser(mapping("{'dynamic':false}"), Account.NONE);
    byte[] replacements = "{}[]\",:\\u0 1.e-+abtn\n".getBytes(UTF_8);
    Random random = new Random(2);
    int accepted = 0;
    for (int round = 0; round < 30_000; round++) {
      byte[] bytes = SAMPLE.getBytes(UTF_8);
      for (int edits = 1 + random.nextInt(2); edits > 0; edits--) {
        bytes[random.nextInt(bytes.length)] =
            random.nextInt(4) == 0
                ? (byte) (1 + random.nextInt(255))
                : replacements[random.nextInt(replacements.length)];
      }
      BytesRef source =
          new BytesRef(bytes, 0, round % 10 == 0 ? random.nextInt(bytes.length) : bytes.length);
      boolean valid = true;
      try {
        parser.parse("1", null, source);
        accepted++;
      } catch (GannetException e) {
        assertThat(e.type()).isEqualTo("document_parsing_exception");
        valid = false;
      }
      assertThat(valid).as(() -> Scalar.text(source)).isEqualTo(isStrictJson(source));
    }
    assertThat(accepted).isGreaterThan(500);
  }

  @Test
  void stringsAreIndexedAsTheyDecode() {
    DocumentParser parser =
        new DocumentParser(
            mapping("{'dynamic':false,'properties':{'k':{'type':'keyword'}}}"), Account.NONE);
    FieldValues values = ((ParsedDocument) parser.parse("1", null, new BytesRef(SAMPLE))).root;
    BytesRef term =
        new BytesRef(values.buffers[0], (int) (values.values[0] >>> 32), (int) values.values[0]);
    assertThat(term.utf8ToString()).isEqualTo(Json.parse(SAMPLE).path("k").asText());
  }

  @Test
  void aRepeatedKeyIsFoundInAnObjectOfAnySize() {
    DocumentParser parser = new DocumentParser(mapping("{'dynamic':false}"), Account.NONE);
    for (int size : new int[] {1, 127, 128, 129, 500}) {
      StringBuilder keys = new StringBuilder();
      for (int i = 0; i < size; i++) {
        keys.append("\"k").append(i).append("\":{\"k0\":1},");
      }
      assertThat(
              parser.parse(
                  "1",
                  null,
                  new BytesRef("{\"a\":{" + keys + "\"z\":1},\"b\":{" + keys + "\"z\":1}}")))
          .isInstanceOf(ParsedDocument.class);
      for (int repeated : new int[] {0, size - 1}) {
        assertThatThrownBy(
                () ->
                    parser.parse("1", null, new BytesRef("{" + keys + "\"k" + repeated + "\":1}")))
            .hasMessageContaining("Duplicate field 'k" + repeated + "'");
      }
    }
  }

  @Test
  void racingUpdatesNeverConflictAndTheFirstStands() {
    Mapping empty = mapping("{}");
    MappingUpdate number =
        (MappingUpdate)
            new DocumentParser(empty, Account.NONE)
                .parse("1", null, new BytesRef("{\"a\":1,\"b\":{\"c\":true}}"));
    MappingUpdate object =
        (MappingUpdate)
            new DocumentParser(empty, Account.NONE)
                .parse("2", null, new BytesRef("{\"a\":{\"x\":1},\"b.d\":1.5}"));
    assertThat(empty.mergeDynamic(number.json())).isEqualTo(number.merged());
    assertThat(number.merged().mergeDynamic(object.json()))
        .isEqualTo(
            mapping(
                "{'properties':{'a':{'type':'long'},'b.c':{'type':'boolean'},'b.d':{'type':'float'}}}"));
  }

  static Mapping mapping(String json) {
    return Mapping.parse(Json.parse(json.replace('\'', '"')), Settings.EMPTY);
  }

  private static boolean isStrictJson(BytesRef source) {
    try {
      String text =
          UTF_8.newDecoder().decode(ByteBuffer.wrap(source.bytes, 0, source.length)).toString();
      try (JsonParser parser = new JsonFactory().createParser(text)) {
        return parser.nextToken() != null
            && Json.read(parser).isObject()
            && parser.nextToken() == null;
      }
    } catch (IOException e) {
      return false;
    }
  }
}
