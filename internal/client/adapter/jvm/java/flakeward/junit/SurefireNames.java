package flakeward.junit;

import flakeward.agent.Task;
import flakeward.protocol.Settings;
import java.lang.reflect.Constructor;
import java.lang.reflect.InvocationHandler;
import java.lang.reflect.Method;
import java.lang.reflect.Proxy;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.junit.platform.launcher.TestExecutionListener;
import org.junit.platform.launcher.TestPlan;

/**
 * Surefire's names change with most of its releases. So a private copy of its listener is told of
 * each test, and the report entry that it makes is read.
 */
final class SurefireNames implements Names, InvocationHandler {
  private static final String LISTENER =
      "org.apache.maven.surefire.junitplatform.RunListenerAdapter";

  private final Settings settings;
  private final boolean isVersion2;
  private final boolean prefersClassText;
  private final TestExecutionListener listener;
  private final Map<Node, Object> testSets = new HashMap<>();
  private final Map<Node, List<String>> suites = new HashMap<>();
  private final Map<String, Method> getters = new HashMap<>();
  private Object lastEntry;

  SurefireNames(Task task, TestPlan plan) throws ReflectiveOperationException {
    settings = task.settings();
    isVersion2 = settings.get("version").startsWith("2.");
    prefersClassText = !settings.get("version").matches("(2|3\\.[0-4]|3\\.5\\.[0-2])\\b.*");
    ClassLoader loader = task.surefireLoader();
    Constructor<?> constructor = Class.forName(LISTENER, true, loader).getDeclaredConstructors()[0];
    Class<?>[] types = constructor.getParameterTypes();
    Object[] receivers = new Object[types.length];
    for (int i = 0; i < types.length; i++) {
      receivers[i] = Proxy.newProxyInstance(loader, new Class<?>[] {types[i]}, this);
    }
    constructor.setAccessible(true);
    listener = (TestExecutionListener) constructor.newInstance(receivers);
    listener.testPlanExecutionStarted(plan);
  }

  @Override
  public Object invoke(Object proxy, Method method, Object[] arguments) {
    if (method.getName().startsWith("test") && arguments != null) {
      lastEntry = arguments[0];
    }
    return null;
  }

  @Override
  public Name of(Node test) throws ReflectiveOperationException {
    if (!suites.containsKey(test.parent)) {
      suites.put(test.parent, suite(test.parent));
    }
    listener.executionSkipped(test.identifier, "");
    String name = read(lastEntry, "getName");
    if (showsDisplayNames()) {
      name = or(read(lastEntry, "getNameText"), name);
    }
    return new Name(suites.get(test.parent), withSuffix(className(lastEntry)), name);
  }

  @Override
  public Name ofSkippedClass(Node skipped) {
    String name = skipped.className();
    List<String> suite = Collections.singletonList(withSuffix(name));
    return isVersion2 ? new Name(suite, withSuffix(name), name) : null;
  }

  @Override
  public boolean showsDisplayNames() {
    return isOn("phrasedMethod");
  }

  @Override
  public boolean showsMakers() {
    return true;
  }

  @Override
  public String message(Throwable error) {
    String message = error.getLocalizedMessage();
    if (message == null || message.trim().isEmpty()) {
      return error.toString();
    }
    // Surefire parts a message of several lines from the exception's class.
    boolean followsClass = !message.contains("\n") && error.toString().endsWith(message);
    return followsClass ? error.toString() : message;
  }

  /** A test lands in the report of the first class to end after it, which may be a nested one. */
  private List<String> suite(Node parent) throws ReflectiveOperationException {
    testSet(parent);
    Object entry = testSet(firstToEnd(parent.reportedClass()));
    if (entry == null) {
      return Collections.emptyList();
    }
    if (isVersion2) {
      return Collections.singletonList(withSuffix(read(entry, "getName")));
    }
    String name = read(entry, "getSourceName");
    if (isOn("phrasedSuite")) {
      Object reported = prefersClassText ? testSet(parent.top()) : entry;
      name = or(read(reported, "getSourceText"), name);
    }
    return Collections.singletonList(withSuffix(name));
  }

  private static Node firstToEnd(Node inClass) {
    if (inClass != null) {
      for (Node child : inClass.children) {
        if (child.isClass() && !child.isClassInvocation()) {
          return firstToEnd(child);
        }
      }
    }
    return inClass;
  }

  /** Starts the container and those above it, and returns the innermost test set that began. */
  private Object testSet(Node container) {
    if (container != null && !testSets.containsKey(container)) {
      Object outer = testSet(container.parent);
      lastEntry = outer;
      listener.executionStarted(container.identifier);
      testSets.put(container, container.isClass() ? lastEntry : outer);
    }
    return testSets.get(container);
  }

  private String className(Object entry) throws ReflectiveOperationException {
    String name = read(entry, "getSourceName");
    if (isOn("phrasedClass")) {
      return or(read(entry, "getSourceText"), name);
    }
    if (prefersClassText) {
      return or(read(entry, "getSourceQualifiedName"), or(read(entry, "getSourceText"), name));
    }
    return name;
  }

  /** Returns null if this version has no such getter. */
  private String read(Object entry, String getter) throws ReflectiveOperationException {
    if (getters.isEmpty()) {
      for (Method method : entry.getClass().getMethods()) {
        getters.put(method.getName(), method);
      }
    }
    return getters.containsKey(getter) ? (String) getters.get(getter).invoke(entry) : null;
  }

  private boolean isOn(String setting) {
    return Boolean.parseBoolean(settings.get(setting));
  }

  private String withSuffix(String name) {
    String suffix = settings.get("suffix");
    return suffix.isEmpty() ? name : name + "(" + suffix + ")";
  }

  private static String or(String text, String otherwise) {
    return text == null || text.trim().isEmpty() ? otherwise : text;
  }
}
