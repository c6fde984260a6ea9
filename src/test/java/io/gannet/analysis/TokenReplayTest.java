package io.gannet.analysis;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import org.apache.lucene.analysis.Analyzer;
import org.apache.lucene.analysis.TokenStream;
import org.apache.lucene.analysis.en.EnglishAnalyzer;
import org.apache.lucene.analysis.standard.StandardAnalyzer;
import org.apache.lucene.analysis.tokenattributes.OffsetAttribute;
import org.apache.lucene.analysis.tokenattributes.PositionIncrementAttribute;
import org.apache.lucene.analysis.tokenattributes.TermToBytesRefAttribute;
import org.apache.lucene.util.BytesRef;
import org.junit.jupiter.api.Test;

class TokenReplayTest {
  private static final Analyzer STANDARD = new StandardAnalyzer();

  @Test
  void asciiTextSplitsAsTheStandardAnalyzerDoes() throws IOException {
    Random random = new Random(1);
    List<String> alphabets =
        List.of("aZ09_.':,; \"#*-", "a1_.", "_", "____________a", "aaaaaaaaaaaaaaaaaaaaaaaa.1");
    for (int round = 0; round < 20_000; round++) {
      String alphabet = alphabets.get(random.nextInt(alphabets.size()));
      StringBuilder text = new StringBuilder();
      for (int left = random.nextInt(round % 20 == 0 ? 700 : 20); left > 0; left--) {
        text.append(
            random.nextInt(round % 3 == 0 ? 3 : 400) == 0
                ? (char) random.nextInt(128)
                : alphabet.charAt(random.nextInt(alphabet.length())));
      }
      BytesRef padded = new BytesRef("x" + text + "x");
      BytesRef slice = new BytesRef(padded.bytes, 1, text.length());
      assertThat(tokens(TokenReplay.forThisThread().of(slice, 0)))
          .as("[%s]", text)
          .isEqualTo(tokens(STANDARD.tokenStream("f", text.toString())));
    }
  }

  @Test
  void plainLettersSplitAsTheStandardAnalyzerDoes() throws IOException {
    Random random = new Random(1);
    int plain = 0;
    for (int round = 0; round < 20_000; round++) {
      char letter = (char) (0x80 + round % 0x800);
      String alphabet = round % 50 == 0 ? "éЖЖЖЖЖЖ" + "Ж".repeat(200) + " " : "aZ9_.':,; éЖ";
      StringBuilder text = new StringBuilder("a" + letter + "1 " + letter + "." + letter + " ");
      for (int left = random.nextInt(round % 50 == 0 ? 700 : 20); left > 0; left--) {
        text.append(
            random.nextInt(5) == 0 ? letter : alphabet.charAt(random.nextInt(alphabet.length())));
      }
      BytesRef padded = new BytesRef("é" + text + "é");
      BytesRef lowered = PlainLetters.lowered(padded.bytes, 2, padded.length - 4);
      if (lowered != null) {
        plain++;
        assertThat(withoutOffsets(tokens(TokenReplay.forThisThread().of(lowered, 0))))
            .as("[%s]", text)
            .isEqualTo(withoutOffsets(tokens(STANDARD.tokenStream("f", text.toString()))));
      }
    }
    assertThat(plain).isBetween(5_000, 15_000);
  }

  private static List<String> withoutOffsets(List<String> tokens) {
    return tokens.stream().map(token -> token.substring(0, token.lastIndexOf(' '))).toList();
  }

  @Test
  void aRecordingPlaysBackWhatTheAnalyzerGave() throws IOException {
    Analyzer english = new EnglishAnalyzer();
    for (String text : List.of("", "the", "The Cafés of 東京 are running to the")) {
      BytesRef recording = RecordedTokens.record(english, "f", text);
      assertThat(tokens(TokenReplay.forThisThread().of(recording, 0)))
          .isEqualTo(tokens(english.tokenStream("f", text)));
    }
  }

  private static List<String> tokens(TokenStream stream) throws IOException {
    try (stream) {
      TermToBytesRefAttribute term = stream.getAttribute(TermToBytesRefAttribute.class);
      PositionIncrementAttribute step = stream.addAttribute(PositionIncrementAttribute.class);
      OffsetAttribute offsets = stream.addAttribute(OffsetAttribute.class);
      List<String> tokens = new ArrayList<>();
      stream.reset();
      while (stream.incrementToken()) {
        tokens.add(
            term.getBytesRef().utf8ToString()
                + " +"
                + step.getPositionIncrement()
                + " "
                + offsets.startOffset()
                + "-"
                + offsets.endOffset());
      }
      stream.end();
      tokens.add("+" + step.getPositionIncrement() + " " + offsets.endOffset());
      return tokens;
    }
  }
}
