package flakeward.junit;

import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Where a test stands among its namesakes. Only its id decides, and not how it came to run. */
final class Place {
  private static final Pattern POSITION = Pattern.compile("\\[[a-z-]+:#(\\d+)]");
  private static final Pattern CLASS_INVOCATION =
      Pattern.compile("/\\[class-template-invocation:#\\d+]");
  private static final int SMALLEST = 100_000;
  private static final int NUMBERS = 900_000;

  private final String id;
  private final String order;

  /** Plain test methods come first, since their names are known before anything runs. */
  Place(String uniqueId, boolean isPlain) {
    // A class has the same tests inside a suite.
    id = uniqueId.substring(Math.max(0, uniqueId.lastIndexOf("[engine:")));
    order = (isPlain ? "0" : "1") + padded(withoutClassInvocations(id)) + "\n" + padded(id);
  }

  static String withoutClassInvocations(String id) {
    return CLASS_INVOCATION.matcher(id).replaceAll("");
  }

  boolean isBefore(Place other) {
    return order.compareTo(other.order) < 0;
  }

  boolean holds(Place other) {
    return other.id.startsWith(id);
  }

  /**
   * Returns the test's number as a namesake. Counting would need the names of tests that did not
   * run, and would pass a rule on to another test whenever one is added.
   */
  int number() {
    return SMALLEST + Math.floorMod(id.hashCode(), NUMBERS);
  }

  private static String padded(String id) {
    StringBuffer padded = new StringBuffer();
    Matcher position = POSITION.matcher(id);
    while (position.find()) {
      // With its length in front, a number sorts as a text does.
      position.appendReplacement(padded, position.group(1).length() + "$1");
    }
    return position.appendTail(padded).toString();
  }
}
