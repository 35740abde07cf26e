package flakeward.junit;

import flakeward.agent.Task;
import java.io.IOException;
import java.lang.reflect.Proxy;
import java.util.HashSet;
import java.util.Set;
import org.junit.platform.engine.FilterResult;
import org.junit.platform.launcher.PostDiscoveryFilter;
import org.junit.platform.launcher.TestExecutionListener;
import org.junit.platform.launcher.TestPlan;
import org.junit.platform.launcher.core.LauncherDiscoveryRequestBuilder;

/** What the agent's hooks do, once JUnit's classes can be seen. */
public final class Entry {
  private Entry() {}

  /** Takes a test plan and its listener, and returns the listener to use instead. */
  public static Object listen(Task task, Object... arguments)
      throws IOException, ReflectiveOperationException {
    String unknown = unknownVersion(task);
    if (unknown != null) {
      task.fault(unknown + " is not supported");
      return arguments[1];
    }
    Recorder recorder = new Recorder(task, (TestPlan) arguments[0]);
    // A proxy also passes on the events that later versions add.
    return Proxy.newProxyInstance(
        Entry.class.getClassLoader(),
        new Class<?>[] {TestExecutionListener.class},
        new Relay(task, recorder, (TestExecutionListener) arguments[1]));
  }

  /** Takes a request's builder, and makes it leave out the tests that are not run again. */
  public static Object narrow(Task task, Object... arguments) throws IOException {
    Set<String> wanted = new HashSet<>();
    for (String selected : task.settings().selectedIds()) {
      // Invocations and dynamic tests are not discovered: their method is, and it runs whole.
      String id = Place.withoutClassInvocations(selected);
      for (int end = id.indexOf("]/["); end >= 0; end = id.indexOf("]/[", end + 1)) {
        wanted.add(id.substring(0, end + 1));
      }
      wanted.add(id);
    }
    PostDiscoveryFilter filter =
        test ->
            FilterResult.includedIf(
                wanted.contains(Place.withoutClassInvocations(test.getUniqueId().toString())));
    return ((LauncherDiscoveryRequestBuilder) arguments[0]).filters(filter);
  }

  private static String unknownVersion(Task task) {
    String runner = task.settings().get("tool") + " " + task.settings().get("version");
    if (!runner.matches("(Surefire [23]|Gradle [789])\\..*")) {
      return runner;
    }
    // A named module, or a repackaged jar, does not tell its version.
    String platform = TestPlan.class.getPackage().getImplementationVersion();
    return platform == null || platform.matches("[16]\\..*") ? null : "JUnit Platform " + platform;
  }
}
