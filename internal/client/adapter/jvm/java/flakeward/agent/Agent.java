package flakeward.agent;

import flakeward.protocol.Settings;
import java.io.Closeable;
import java.io.File;
import java.io.IOException;
import java.lang.instrument.Instrumentation;
import java.net.URISyntaxException;
import java.util.Map;

/**
 * The way into Maven, into Gradle's client, and into the JVMs that they start for tests. The JUnit
 * Platform has no public hook that can change a result, so the agent makes one.
 */
public final class Agent {
  private static final String EXTENSIONS = "maven.ext.class.path";

  private static Instrumentation instrumentation;
  private static File home;
  private static Patcher patcher;

  private Agent() {}

  /** Attaches to this JVM. The option is "maven", "gradle", or a task's settings file. */
  public static void premain(String option, Instrumentation given) {
    if (instrumentation != null) {
      return;
    }
    instrumentation = given;
    try {
      File jar = new File(Agent.class.getProtectionDomain().getCodeSource().getLocation().toURI());
      home = jar.getCanonicalFile().getParentFile();
      attach(option);
    } catch (IOException | URISyntaxException | RuntimeException e) {
      // An exception would stop the JVM. With no events, the run is judged from its report.
      stopPatching();
    }
  }

  private static void attach(String option) throws IOException {
    if (option.endsWith(".properties")) {
      Settings settings = Settings.read(new File(option));
      Task.serveInThisJvm(settings);
      startPatching();
      // While we patch, the JVM shows us every class that loads, which takes time.
      if (settings.isGradle() && Patcher.loadJunit(ClassLoader.getSystemClassLoader())) {
        stopPatching();
      }
      return;
    }
    if (folder().isEmpty() || !new File(folder()).isDirectory()) {
      return;
    }
    if ("gradle".equals(option)) {
      startPatching();
      return;
    }
    String others = System.getProperty(EXTENSIONS, "");
    String separator = others.isEmpty() ? "" : File.pathSeparator;
    System.setProperty(EXTENSIONS, others + separator + file("maven.jar"));
  }

  /** Attaches to the tests that Maven runs on this thread, until the result is closed. */
  public static Closeable attachToThread(File settings) throws IOException {
    startPatching();
    return Task.serveOnThisThread(Settings.read(settings));
  }

  /** Returns one of the adapter's own files. */
  public static File file(String name) {
    return new File(home, name);
  }

  static String folder() {
    String folder = System.getenv("FLAKEWARD_ADAPTER");
    return folder == null || inCachedTask() ? "" : folder;
  }

  /** Tells whether a workspace tool could remember this build's exit code as a success. */
  private static boolean inCachedTask() {
    Map<String, String> variables = System.getenv();
    for (String mark : variables.getOrDefault("FLAKEWARD_TASK_CACHES", "").split(" ")) {
      String[] parts = mark.split("=", 2);
      String value = variables.get(parts[0]);
      if (parts.length == 2 && value != null && value.startsWith(parts[1])) {
        return true;
      }
    }
    return false;
  }

  private static synchronized void startPatching() {
    if (patcher == null) {
      patcher = new Patcher();
      instrumentation.addTransformer(patcher);
    }
  }

  static synchronized void stopPatching() {
    if (patcher != null) {
      instrumentation.removeTransformer(patcher);
      patcher = null;
    }
  }
}
