package flakeward.agent;

import flakeward.protocol.Json;
import flakeward.protocol.Settings;
import flakeward.protocol.Stream;
import java.io.Closeable;
import java.io.IOException;
import java.net.URL;
import java.net.URLClassLoader;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * This JVM's share of a Surefire execution or a Gradle task. The whole is one session of the
 * protocol, which the first of its JVMs starts and the build tool ends.
 */
public final class Task implements Closeable {
  private static final ThreadLocal<Task> ON_THREAD = new ThreadLocal<>();
  private static volatile Task inJvm;

  private final Settings settings;
  private final Map<ClassLoader, ClassLoader> loaders = new HashMap<>();
  private final Set<String> counted = new HashSet<>();
  private final Map<String, Json> pending = new LinkedHashMap<>();
  private final List<Object> leftOut = new ArrayList<>();
  private final Thread onExit = new OnExit();
  private Stream stream;
  private volatile ClassLoader surefireLoader;
  private volatile boolean running;
  private volatile boolean fault;

  private Task(Settings settings) {
    this.settings = settings;
  }

  static void serveInThisJvm(Settings settings) {
    inJvm = new Task(settings);
  }

  static Task serveOnThisThread(Settings settings) {
    ON_THREAD.set(new Task(settings));
    return ON_THREAD.get();
  }

  static Task current() {
    return inJvm == null ? ON_THREAD.get() : inJvm;
  }

  /** Returns what the build tool said about the task. */
  public Settings settings() {
    return settings;
  }

  /** Opens the stream on first use, so that a task without the JUnit Platform says nothing. */
  public synchronized Stream stream() throws IOException {
    if (stream == null) {
      String session = settings.get("session");
      new Stream(settings.folder(), session, null).close();
      stream = new Stream(settings.folder(), Stream.newName(), session);
      Runtime.getRuntime().addShutdownHook(onExit);
    }
    return stream;
  }

  /** Notes whether a test engine is at work. */
  public void setRunning(boolean running) {
    this.running = running;
    if (inJvm != null) {
      // Every class that the tests load would otherwise be shown to us.
      Agent.stopPatching();
    }
  }

  boolean isRunning() {
    return running;
  }

  synchronized void leaveOut(Object descriptor) {
    leftOut.add(descriptor);
  }

  /** Returns the descriptors that filters have taken out of a plan since the last call. */
  public synchronized List<Object> takeLeftOut() {
    List<Object> taken = new ArrayList<>(leftOut);
    leftOut.clear();
    return taken;
  }

  /** Notes a failure that the build tool gets to see. */
  public synchronized void countFailure(String id) {
    counted.add(id);
  }

  /** Tells whether the build tool has seen a test or container fail. */
  public synchronized boolean wasCounted(String id) {
    return counted.contains(id);
  }

  /** Sends an event about a failure, unless one of Surefire's own reruns gets past that. */
  public synchronized void tellIfFinal(String id, Json event) throws IOException {
    if (Boolean.parseBoolean(settings.get("reruns"))) {
      pending.put(id, event);
    } else {
      stream().send(event);
    }
  }

  /** Notes that a test or container passed. */
  public synchronized void passed(String id) {
    pending.remove(id);
  }

  /** Gives up, and leaves the runner alone from here on. */
  public void fault(String message) {
    fault = true;
    tell(Json.event("fault").with("message", message));
  }

  /** Tells whether the adapter has given up. */
  public boolean hasFault() {
    return fault;
  }

  /** Returns the loader of Surefire's JUnit Platform provider, or null under Gradle. */
  public ClassLoader surefireLoader() {
    return surefireLoader;
  }

  void setSurefireLoader(ClassLoader loader) {
    surefireLoader = loader;
  }

  /** Returns a loader of our classes that need JUnit, which the agent's own may not see. */
  synchronized ClassLoader loaderFor(ClassLoader junit) throws IOException {
    if (!loaders.containsKey(junit)) {
      URL[] jar = {Agent.file("junit.jar").toURI().toURL()};
      loaders.put(junit, new URLClassLoader(jar, junit));
    }
    return loaders.get(junit);
  }

  @Override
  public synchronized void close() throws IOException {
    ON_THREAD.remove();
    if (stream != null) {
      tellPending();
      Runtime.getRuntime().removeShutdownHook(onExit);
      stream.close();
    }
  }

  private synchronized void tellPending() {
    for (Json event : pending.values()) {
      tell(event);
    }
  }

  private void tell(Json event) {
    try {
      stream().send(event);
    } catch (IOException | RuntimeException e) {
      fault = true;
    }
  }

  private final class OnExit extends Thread {
    OnExit() {
      super("flakeward");
    }

    @Override
    public void run() {
      tellPending();
      // Some versions of Gradle let a task pass when a test ends its JVM with code 0.
      if (running && !fault) {
        tell(Json.event("unrun").with("message", "A JVM exited in the middle of its tests"));
      }
    }
  }
}
