package flakeward.agent;

import java.io.IOException;
import java.lang.instrument.ClassFileTransformer;
import java.nio.charset.StandardCharsets;
import java.security.ProtectionDomain;

/** Adds calls of {@link Hooks} to four methods, as their classes load. */
final class Patcher implements ClassFileTransformer {
  private static final String WRAPPER = "org/gradle/wrapper/GradleWrapperMain";
  private static final String GRADLE = "org/gradle/launcher/GradleMain";
  private static final String REQUEST =
      "org/junit/platform/launcher/core/LauncherDiscoveryRequestBuilder";
  private static final String EVENTS = "org/junit/platform/launcher/core/ExecutionListenerAdapter";
  private static final String DESCRIPTOR =
      "org/junit/platform/engine/support/descriptor/AbstractTestDescriptor";
  private static final String LISTENER = "org/junit/platform/launcher/TestExecutionListener";
  private static final String SUREFIRE =
      "org/apache/maven/surefire/junitplatform/RunListenerAdapter";

  /** Loads the classes that a test JVM needs patched, and tells whether the loader had all. */
  static boolean loadJunit(ClassLoader loader) {
    try {
      for (String name : new String[] {EVENTS, REQUEST, DESCRIPTOR}) {
        Class.forName(name.replace('/', '.'), false, loader);
      }
      return true;
    } catch (ClassNotFoundException | LinkageError e) {
      return false;
    }
  }

  @Override
  public byte[] transform(
      ClassLoader loader, String name, Class<?> old, ProtectionDomain domain, byte[] bytes) {
    if (name == null || !name.startsWith("org/")) {
      return null;
    }
    Task task = Task.current();
    try {
      Prologue prologue = task == null ? forGradle(name) : forTests(name, loader, task, bytes);
      if (prologue == null) {
        return null;
      }
      // The patched class would break if it could not see what it calls.
      Class.forName(Hooks.class.getName(), false, loader);
      return prologue.addTo(bytes);
    } catch (IOException | ClassNotFoundException | RuntimeException e) {
      if (task != null) {
        task.fault("cannot attach to " + name + ": " + e);
      }
      return null;
    }
  }

  private static Prologue forGradle(String name) {
    if (WRAPPER.equals(name) || GRADLE.equals(name)) {
      return new Prologue("main([Ljava/lang/String;)", "gradleArguments", "[Ljava/lang/String;", 0);
    }
    return null;
  }

  private static Prologue forTests(String name, ClassLoader loader, Task task, byte[] bytes) {
    if (SUREFIRE.equals(name)) {
      task.setSurefireLoader(loader);
    } else if (REQUEST.equals(name) && task.settings().isRerun()) {
      return new Prologue("build()", "request", REQUEST, 0);
    } else if (DESCRIPTOR.equals(name)) {
      return new Prologue("removeFromHierarchy()", "leftOut", DESCRIPTOR, 0);
    } else if (EVENTS.equals(name)) {
      // Some older launchers, such as 1.5, take a subclass of the plan.
      String older = "(Lorg/junit/platform/launcher/core/InternalTestPlan;L" + LISTENER + ";";
      String usual = "(Lorg/junit/platform/launcher/TestPlan;L" + LISTENER + ";";
      boolean isOlder = new String(bytes, StandardCharsets.ISO_8859_1).contains(older);
      return new Prologue("<init>" + (isOlder ? older : usual), "listener", LISTENER, 1, 2);
    }
    return null;
  }
}
