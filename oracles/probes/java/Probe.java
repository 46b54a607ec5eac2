import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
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

  private static String search(Matcher matcher, int start, boolean all) {
    StringJoiner spans = new StringJoiner(",").setEmptyValue("-");
    try {
      for (boolean found = matcher.find(start); found; found = all && matcher.find()) {
        for (int group = 0; group <= (all ? 0 : matcher.groupCount()); group++) {
          spans.add(matcher.start(group) + "," + matcher.end(group));
        }
      }
      return spans.toString();
    } catch (StackOverflowError | OutOfMemoryError limit) {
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
    } catch (RuntimeException error) {
      return "refused " + describe(error);
    }
    StringJoiner fields = new StringJoiner("\t");
    for (int i = 4; i < request.length; i++) {
      fields.add(search(pattern.matcher(decode(request[i])), start, flags.contains("all")));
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
