package flakeward.protocol;

import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * The little JSON that the protocol needs. A library would land on the class path of the user's
 * tests, beside their own version of it.
 */
public final class Json {
  private static final int USUAL_LENGTH = 512;
  private static final String ESCAPES = "bfnrt";
  private static final String ESCAPED = "\b\f\n\r\t";

  private final StringBuilder fields = new StringBuilder(USUAL_LENGTH);

  /** Starts an object with no fields. */
  public Json() {}

  /** Starts an object with the {@link #fields} of another. */
  public Json(String fields) {
    this.fields.append(fields);
  }

  /** Starts an event of the given type. */
  public static Json event(String type) {
    return new Json().with("type", type);
  }

  /** Adds a text, number, boolean, object or list, unless it is null. */
  public Json with(String name, Object value) {
    if (value != null) {
      withJson(name, "").append(value);
    }
    return this;
  }

  /** Adds a value that is written as JSON already. */
  public Json withJson(String name, String value) {
    fields.append(fields.length() == 0 ? "\"" : ",\"").append(name).append("\":").append(value);
    return this;
  }

  /** Returns the object without its braces. */
  public String fields() {
    return fields.toString();
  }

  @Override
  public String toString() {
    return "{" + fields + "}";
  }

  private void append(Object value) {
    if (value instanceof String) {
      fields.append(quote((String) value));
    } else if (value instanceof Collection) {
      String separator = "";
      fields.append('[');
      for (Object item : (Collection<?>) value) {
        fields.append(separator);
        append(item);
        separator = ",";
      }
      fields.append(']');
    } else {
      fields.append(value);
    }
  }

  /** Returns a text as JSON. */
  public static String quote(String text) {
    char[] chars = text.toCharArray();
    StringBuilder quoted = new StringBuilder(chars.length + 2).append('"');
    int copied = 0;
    for (int i = 0; i < chars.length; i++) {
      char c = chars[i];
      if (c < ' ' || c == '"' || c == '\\') {
        quoted.append(text, copied, i);
        quoted.append(c < 0x10 ? "\\u000" : "\\u00").append(Integer.toHexString(c));
        copied = i + 1;
      }
    }
    return quoted.append(text.substring(copied)).append('"').toString();
  }

  /** Reads a flat object, or a list of them. Only texts and {@code true} are kept, as texts. */
  static List<Map<String, String>> readObjects(String json) {
    List<Map<String, String>> objects = new ArrayList<>();
    String name = null;
    for (int i = 0; i < json.length(); i++) {
      StringBuilder token = new StringBuilder();
      if (json.charAt(i) == '"') {
        i = readText(json, i + 1, token);
      } else if (json.startsWith("true", i)) {
        token.append("true");
      } else {
        if (json.charAt(i) == '{') {
          objects.add(new HashMap<>());
        }
        name = "{,".indexOf(json.charAt(i)) >= 0 ? null : name;
        continue;
      }
      if (name == null) {
        name = token.toString();
      } else {
        objects.get(objects.size() - 1).put(name, token.toString());
      }
    }
    return objects;
  }

  /** Returns the index of the closing quote. */
  private static int readText(String json, int start, StringBuilder text) {
    int i = start;
    while (json.charAt(i) != '"') {
      char c = json.charAt(i++);
      if (c != '\\') {
        text.append(c);
      } else if (json.charAt(i) == 'u') {
        text.append((char) Integer.parseInt(json.substring(i + 1, i + 5), 16));
        i += 5;
      } else {
        char letter = json.charAt(i++);
        int escape = ESCAPES.indexOf(letter);
        text.append(escape < 0 ? letter : ESCAPED.charAt(escape));
      }
    }
    return i;
  }
}
