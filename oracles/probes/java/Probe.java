import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.util.Collections;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.StringJoiner;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The probe for java.util.regex (docs/probe-protocol.md). Needs Java 17. */
public final class Probe {
  private static final HexFormat HEX = HexFormat.of();
  private static final Map<String, Integer> OPTIONS =
      Map.of(
          "ignore-case", Pattern.CASE_INSENSITIVE,
          "multiline", Pattern.MULTILINE,
          "dotall", Pattern.DOTALL,
          "extended", Pattern.COMMENTS);

  /** Java does not state its Unicode version, so it is asked about a new letter of each release. */
  private static String unicode() {
    if (Character.isLetter(0x10940)) return "17.0.0";
    if (Character.isLetter(0x105C0)) return "16.0.0";
    if (Character.isLetter(0x2EBF0)) return "15.1.0";
    if (Character.isLetter(0x11F04)) return "15.0.0";
    return Character.isLetter(0x10570) ? "14.0.0" : "13.0.0";
  }

  private static String decode(String hex) {
    return new String(HEX.parseHex(hex), UTF_8);
  }

  private static String describe(RuntimeException error) {
    byte[] message = String.valueOf(error.getMessage()).getBytes(UTF_8);
    return error.getClass().getSimpleName() + " " + HEX.formatHex(message);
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

  private static String search(Pattern pattern, String subject, int start, boolean all) {
    Matcher matcher = pattern.matcher(new Metered(subject));
    StringJoiner spans = new StringJoiner(",").setEmptyValue("-");
    try {
      for (boolean found = matcher.find(start); found; found = all && matcher.find()) {
        for (int group = 0; group <= (all ? 0 : matcher.groupCount()); group++) {
          spans.add(matcher.start(group) + "," + matcher.end(group));
        }
      }
      return spans.toString();
    } catch (Metered.Spent | StackOverflowError | OutOfMemoryError limit) {
      return "limit";
    } catch (RuntimeException error) {
      return "error " + describe(error);
    }
  }

  private static String answer(String[] request) {
    List<String> flags = List.of(request[1].split(","));
    int start = Integer.parseInt(request[2]);
    int options = Pattern.UNICODE_CASE; // for (?i) as well as for the flag
    for (String flag : flags) options |= OPTIONS.getOrDefault(flag, 0);
    Pattern pattern;
    try {
      pattern = Pattern.compile(decode(request[3]), options);
    } catch (StackOverflowError | OutOfMemoryError limit) {
      return String.join("\t", Collections.nCopies(request.length - 4, "limit"));
    } catch (RuntimeException error) {
      return "refused " + describe(error);
    }
    StringJoiner fields = new StringJoiner("\t");
    for (int i = 4; i < request.length; i++) {
      fields.add(search(pattern, decode(request[i]), start, flags.contains("all")));
    }
    return fields.toString();
  }

  private static void send(String line) {
    System.out.writeBytes((line + "\n").getBytes(UTF_8));
    System.out.flush();
  }

  public static void main(String[] arguments) throws IOException {
    String version = System.getProperty("java.version");
    send("build\tversion=" + version + "\tunicode=" + unicode() + "\toffsets=utf-16");
    BufferedReader input = new BufferedReader(new InputStreamReader(System.in, UTF_8));
    for (String line = input.readLine(); line != null; line = input.readLine()) {
      String[] request = line.split("\t", -1);
      send(request[0] + "\t" + answer(request));
    }
  }
}
