package flakeward.protocol;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.File;
import java.io.FileInputStream;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Files;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Properties;

/**
 * What the build tool tells the JVMs that run one task's tests, in a properties file in the
 * adapter's folder. The Gradle script writes the same keys as the Maven extension.
 */
public final class Settings {
  private final Properties values = new Properties();
  private final File file;

  /** Starts empty settings that will be kept in the given file. */
  public Settings(File file) {
    this.file = file;
  }

  /** Reads the settings that a build tool wrote. */
  public static Settings read(File file) throws IOException {
    Settings settings = new Settings(file);
    try (InputStream in = new FileInputStream(file)) {
      settings.values.load(in);
    }
    return settings;
  }

  /** Writes the settings to their file. */
  public void write() throws IOException {
    try (OutputStream out = new FileOutputStream(file)) {
      values.store(out, null);
    }
  }

  /** Sets a value, unless it is null. */
  public void set(String key, Object value) {
    if (value != null) {
      values.setProperty(key, value.toString());
    }
  }

  /** Returns a value, or an empty text. */
  public String get(String key) {
    return values.getProperty(key, "");
  }

  /** Returns the file that holds the settings. */
  public File file() {
    return file;
  }

  /** Returns the adapter's folder. */
  public File folder() {
    return file.getParentFile();
  }

  /** Returns the file in which the task's JVMs describe excused failures, for the tool to print. */
  public File notes() {
    return new File(folder(), get("session") + ".notes");
  }

  /** Returns the folders that hold the tests' sources. */
  public List<File> roots() {
    List<File> roots = new ArrayList<>();
    for (String root : get("roots").split("\n")) {
      if (!root.isEmpty()) {
        roots.add(new File(root));
      }
    }
    return roots;
  }

  /** Tells whether the build tool is Gradle, and not Maven. */
  public boolean isGradle() {
    return "Gradle".equals(get("tool"));
  }

  /** Tells whether only some tests are to be run again. */
  public boolean isRerun() {
    return selection().exists();
  }

  /** Returns the ids of the tests to run again that may be this task's. */
  public List<String> selectedIds() throws IOException {
    String json = new String(Files.readAllBytes(selection().toPath()), UTF_8);
    List<String> ids = new ArrayList<>();
    for (Map<String, String> test : Json.readObjects(json)) {
      if ("junit".equals(test.get("runner")) && holds(new File(test.get("file")))) {
        ids.add(test.get("id"));
      }
    }
    return ids;
  }

  private File selection() {
    return new File(folder(), "select.json");
  }

  private boolean holds(File source) throws IOException {
    List<File> places = roots();
    places.add(new File(get("module")));
    for (File place : places) {
      if (source.getCanonicalFile().toPath().startsWith(place.getCanonicalFile().toPath())) {
        return true;
      }
    }
    return false;
  }
}
