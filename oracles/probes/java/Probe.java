import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.util.Collections;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.Map;
import java.util.StringJoiner;
import java.util.function.Predicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The probe for java.util.regex (docs/probe-protocol.md). Needs Java 17. */
public final class Probe {
  private static final HexFormat HEX = HexFormat.of();
  private static final String OFFERS =
      "with-groups,whole,prefix,region,names,replace,split,partial,partial-hard,"
          + "ucp,fixed,newline-lf,canonical-equivalence,lone-surrogates";
  private static final Map<String, Integer> OPTIONS =
      Map.of(
          "ignore-case", Pattern.CASE_INSENSITIVE,
          "multiline", Pattern.MULTILINE,
          "dotall", Pattern.DOTALL,
          "extended", Pattern.COMMENTS,
          "ucp", Pattern.UNICODE_CHARACTER_CLASS,
          "fixed", Pattern.LITERAL,
          "newline-lf", Pattern.UNIX_LINES,
          "canonical-equivalence", Pattern.CANON_EQ);

  /** Java does not state its Unicode version, so it is asked about a new letter of each release. */
  private static String unicode() {
    if (Character.isLetter(0x10940)) return "17.0.0";
    if (Character.isLetter(0x105C0)) return "16.0.0";
    if (Character.isLetter(0x2EBF0)) return "15.1.0";
    if (Character.isLetter(0x11F04)) return "15.0.0";
    return Character.isLetter(0x10570) ? "14.0.0" : "13.0.0";
  }

  /** Text is in WTF-8, where a lone surrogate is ED, and six bits in each of two more bytes. */
  private static String decode(String hex) {
    byte[] bytes = HEX.parseHex(hex);
    StringBuilder text = new StringBuilder();
    int done = 0;
    for (int at = 0; at < bytes.length; at++) {
      if (bytes[at] != (byte) 0xED) continue;
      text.append(new String(bytes, done, at - done, UTF_8));
      text.append((char) (0xD000 | (bytes[at + 1] & 63) << 6 | bytes[at + 2] & 63));
      done = at + 3;
    }
    return text.append(new String(bytes, done, bytes.length - done, UTF_8)).toString();
  }

  private static String hexOf(String text) {
    StringBuilder hex = new StringBuilder();
    for (int code : text.codePoints().toArray()) {
      byte[] bytes =
          Character.getType(code) == Character.SURROGATE
              ? new byte[] {(byte) 0xED, (byte) (0x80 | code >> 6 & 63), (byte) (0x80 | code & 63)}
              : Character.toString(code).getBytes(UTF_8);
      HEX.formatHex(hex, bytes);
    }
    return hex.toString();
  }

  private static String describe(RuntimeException error) {
    return error.getClass().getSimpleName() + " " + hexOf(String.valueOf(error.getMessage()));
  }

  /**
   * Java has no match limit, but it reads the subject at nearly every step, so counting the reads
   * supplies one. A catastrophic pattern gives up within a few milliseconds.
   */
  private static final class Metered implements CharSequence {
    static final class Spent extends RuntimeException {}

    private final String text;
    private long reads;

    Metered(String text) {
      this.text = text;
      reads = 1_000_000 + 100L * text.length();
    }

    @Override
    public char charAt(int index) {
      if (--reads < 0) throw new Spent();
      return text.charAt(index);
    }

    @Override
    public int length() {
      return text.length();
    }

    @Override
    public CharSequence subSequence(int start, int end) {
      return text.subSequence(start, end);
    }

    @Override
    public String toString() {
      return text;
    }
  }

  private static String spans(Matcher matcher, int groups) {
    StringJoiner spans = new StringJoiner(",");
    for (int group = 0; group <= groups; group++) {
      spans.add(matcher.start(group) + "," + matcher.end(group));
    }
    return spans.toString();
  }

  private static String all(Matcher matcher, int start, boolean withGroups) {
    StringJoiner matches = withGroups ? new StringJoiner(";", "", ";") : new StringJoiner(",");
    for (boolean found = matcher.find(start); found; found = matcher.find()) {
      matches.add(spans(matcher, withGroups ? matcher.groupCount() : 0));
    }
    return matches.setEmptyValue("-").toString();
  }

  private static String ask(Matcher matcher, String subject, int start, Map<String, String> flags) {
    Predicate<String> has = flags::containsKey;
    int limit = Integer.parseInt(flags.getOrDefault("limit", "0"));
    if (has.test("replace")) {
      String template = decode(flags.get("template"));
      return "=" + hexOf(has.test("all") ? matcher.replaceAll(template) : matcher.replaceFirst(template));
    }
    if (has.test("split")) {
      StringJoiner pieces = new StringJoiner(";", "=", ";");
      for (String piece : matcher.pattern().split(new Metered(subject), limit > 0 ? limit : -1)) {
        pieces.add(hexOf(piece));
      }
      return pieces.toString();
    }
    if (has.test("all")) return all(matcher, start, has.test("with-groups"));
    boolean found;
    if (has.test("whole") || has.test("prefix") || has.test("region")) {
      matcher.region(start, subject.offsetByCodePoints(subject.length(), -limit));
      found = has.test("whole") ? matcher.matches() : has.test("prefix") ? matcher.lookingAt() : matcher.find();
    } else {
      found = matcher.find(start);
    }
    if (has.test("partial") && matcher.hitEnd() && (!found || has.test("partial-hard"))) return "partial";
    if (!found) return "-";
    if (!has.test("names")) return spans(matcher, matcher.groupCount());
    StringJoiner spans = new StringJoiner(",").add(spans(matcher, 0));
    for (String name : flags.get("groups").split(":")) {
      if (!name.isEmpty()) spans.add(matcher.start(name) + "," + matcher.end(name));
    }
    return spans.toString();
  }

  private static String search(Matcher matcher, String subject, int start, Map<String, String> flags) {
    try {
      return ask(matcher.reset(new Metered(subject)), subject, start, flags);
    } catch (Metered.Spent | StackOverflowError | OutOfMemoryError limit) {
      return "limit";
    } catch (RuntimeException error) {
      return "error " + describe(error);
    }
  }

  private static String answer(String[] request) {
    Map<String, String> flags = new HashMap<>();
    for (String flag : request[1].split(",")) {
      String[] parts = flag.split("=", 2);
      flags.put(parts[0], parts[parts.length - 1]);
    }
    int start = Integer.parseInt(request[2]);
    int options = Pattern.UNICODE_CASE; // for (?i) as well as for the flag
    for (String flag : flags.keySet()) options |= OPTIONS.getOrDefault(flag, 0);
    Pattern pattern;
    try {
      pattern = Pattern.compile(decode(request[3]), options);
    } catch (StackOverflowError | OutOfMemoryError limit) {
      return String.join("\t", Collections.nCopies(request.length - 4, "limit"));
    } catch (RuntimeException error) {
      return "refused " + describe(error);
    }
    // One matcher serves every subject, and its assertions see past the ends of a region.
    Matcher matcher = pattern.matcher("").useTransparentBounds(true).useAnchoringBounds(false);
    StringJoiner fields = new StringJoiner("\t");
    for (int i = 4; i < request.length; i++) {
      fields.add(search(matcher, decode(request[i]), start, flags));
    }
    return fields.toString();
  }

  private static void send(String line) {
    System.out.writeBytes((line + "\n").getBytes(UTF_8));
    System.out.flush();
  }

  public static void main(String[] arguments) throws IOException {
    String version = System.getProperty("java.version");
    send("build\tversion=" + version + "\tunicode=" + unicode() + "\toffsets=utf-16\toffers=" + OFFERS);
    BufferedReader input = new BufferedReader(new InputStreamReader(System.in, UTF_8));
    for (String line = input.readLine(); line != null; line = input.readLine()) {
      String[] request = line.split("\t", -1);
      send(request[0] + "\t" + answer(request));
    }
  }
}
