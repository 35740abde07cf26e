package flakeward.junit;

import flakeward.protocol.Settings;
import java.lang.reflect.Method;
import java.util.Collection;
import java.util.Collections;
import java.util.List;

/** Gradle's reports hold a test's class and its display name. */
final class GradleNames implements Names {
  private static final int MAX_CAUSES = 100;
  private static final String MULTI_CAUSE =
      "org.gradle.internal.exceptions.DefaultMultiCauseException";

  private final String version;
  private Node lastClass;
  private List<String> lastSuites;

  GradleNames(Settings settings) {
    version = settings.get("version");
  }

  @Override
  public Name of(Node test) {
    String className = test.className() == null ? "UnknownClass" : test.className();
    if (test.inClass == null || test.inClass != lastClass) {
      lastClass = test.inClass;
      lastSuites = Collections.singletonList(suite(test.reportedClass(), className));
    }
    return new Name(lastSuites, className, test.identifier.getDisplayName());
  }

  @Override
  public Name ofSkippedClass(Node skipped) {
    return null;
  }

  @Override
  public boolean showsDisplayNames() {
    return true;
  }

  @Override
  public boolean showsMakers() {
    return false;
  }

  @Override
  public String message(Throwable error) {
    // Since 8.4, Gradle reports the failed assertion among an exception's causes.
    boolean findsAssertions = !version.matches("(7|8\\.[0-3])\\b.*");
    Throwable cause = error;
    for (int i = 0; findsAssertions && cause != null && i < MAX_CAUSES; i++) {
      if (cause instanceof AssertionError) {
        return cause == error ? heading(error) : heading(cause) + "\n" + error;
      }
      cause = cause.getCause();
    }
    return heading(error);
  }

  /** Older versions put an exception of their own in place of one that gathers several. */
  private String heading(Throwable error) {
    if (!version.matches("(7|8|9\\.[0-2])\\b.*") || countGathered(error) < 2) {
      return error.toString();
    }
    return error.getMessage() == null ? MULTI_CAUSE : MULTI_CAUSE + ": " + error.getMessage();
  }

  private static int countGathered(Throwable error) {
    try {
      for (Method method : error.getClass().getDeclaredMethods()) {
        if (method.getName().matches("getCauses|getFailures")
            && Collection.class.isAssignableFrom(method.getReturnType())) {
          return ((Collection<?>) method.invoke(error)).size();
        }
      }
      return 0;
    } catch (ReflectiveOperationException | LinkageError | RuntimeException e) {
      return 0;
    }
  }

  private static String suite(Node inClass, String className) {
    String shown = inClass == null ? className : inClass.identifier.getDisplayName();
    boolean isDefault = className.endsWith("." + shown) || className.endsWith("$" + shown);
    return isDefault ? className : shown;
  }
}
