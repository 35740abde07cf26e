package flakeward.junit;

import java.util.List;

/** What a build tool's XML report calls a test. */
final class Name {
  final List<String> suites;
  final String className;
  final String title;

  Name(List<String> suites, String className, String title) {
    this.suites = suites;
    this.className = className;
    this.title = title;
  }

  /** Returns a title as it is stored. A test's arguments may hold any white space. */
  static String stored(String title) {
    int start = 0;
    int end = title.length();
    while (start < end && isSpace(title.charAt(start))) {
      start++;
    }
    while (start < end && isSpace(title.charAt(end - 1))) {
      end--;
    }
    String text = title.substring(start, end);
    if (text.indexOf('\r') < 0 && text.indexOf('\033') < 0) {
      return text;
    }
    return stored(text.replaceAll("\r\n?", "\n").replaceAll("\033(\\[[0-9;]*[a-zA-Z])?", ""));
  }

  private static boolean isSpace(char c) {
    return c <= ' ' || (c > '~' && (c == 0x85 || Character.isSpaceChar(c)));
  }

  /** Tells whether the two names differ at most in their titles. */
  boolean isBeside(Name other) {
    return suites == other.suites && className.equals(other.className);
  }

  /** Tells whether the name holds that of a class. */
  boolean mentions(String outerClass) {
    return (className + "$").startsWith(outerClass + "$") || suites.contains(outerClass);
  }
}
