package flakeward.agent;

import java.io.File;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/** What patched classes call. Each hook returns what is to take the place of its last argument. */
public final class Hooks {
  private Hooks() {}

  /** Adds our init scripts to Gradle's command line, since no variable can name one. */
  public static Object gradleArguments(Object arguments) {
    Agent.stopPatching();
    List<String> all = new ArrayList<>();
    all.add("--init-script=" + Agent.file("flakeward.gradle"));
    if (new File(Agent.folder(), "select.json").exists()) {
      all.add("--init-script=" + Agent.file("flakeward-rerun.gradle"));
    }
    all.addAll(Arrays.asList((String[]) arguments));
    return all.toArray(new String[0]);
  }

  /** Narrows a discovery request to the tests that are run again. */
  public static Object request(Object builder) {
    return enter("narrow", builder.getClass().getClassLoader(), builder);
  }

  /** Notes a test that is filtered out, since it may be the namesake of one that runs. */
  public static Object leftOut(Object descriptor) {
    Task task = Task.current();
    if (task != null && !task.isRunning()) {
      task.leaveOut(descriptor);
    }
    return descriptor;
  }

  /** Puts our listener between the test engines and all other listeners. */
  public static Object listener(Object plan, Object listener) {
    return enter("listen", plan.getClass().getClassLoader(), plan, listener);
  }

  private static Object enter(String method, ClassLoader junit, Object... arguments) {
    Object unchanged = arguments[arguments.length - 1];
    Task task = Task.current();
    // A launcher that a test starts is not part of the suite.
    if (task == null || task.isRunning() || task.hasFault()) {
      return unchanged;
    }
    try {
      return task.loaderFor(junit)
          .loadClass("flakeward.junit.Entry")
          .getMethod(method, Task.class, Object[].class)
          .invoke(null, task, arguments);
    } catch (IOException | ReflectiveOperationException | LinkageError | RuntimeException e) {
      task.fault(String.valueOf(e.getCause() == null ? e : e.getCause()));
      return unchanged;
    }
  }
}
