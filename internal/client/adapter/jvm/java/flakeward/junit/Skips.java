package flakeward.junit;

import java.lang.annotation.Annotation;
import java.lang.reflect.AnnotatedElement;
import java.lang.reflect.Method;
import org.junit.platform.engine.support.descriptor.ClassSource;
import org.junit.platform.engine.support.descriptor.MethodSource;

/**
 * Tells a test that was skipped on purpose from one that a failure kept from running, as TestNG's
 * dependsOnMethods, Spock's Stepwise and Jupiter's failureThreshold do.
 */
final class Skips {
  private static final String ORDER = "TestMethodOrder|FixMethodOrder";
  private static final String SWITCH = "(Disabled|Enabled|Ignore).*";

  /** These two call a method of the test's class, which can see earlier results. */
  private static final String OWN_SWITCH = "(Disabled|Enabled)If";

  private static final String FIXED_SWITCH = "(?!" + OWN_SWITCH + "$)" + SWITCH;

  private Skips() {}

  /** Tells whether the build tool stopped the execution early. */
  static boolean isCancelled(String reason) {
    return "Execution cancelled".equals(reason);
  }

  /** Tells whether the test might have run, had an excused one passed. */
  static boolean mayFollowFromFailure(Node node, boolean aborted) {
    Node top = node.top();
    boolean isJunit =
        node.id.contains("[engine:junit-jupiter]") || node.id.contains("[engine:junit-vintage]");
    // Other engines let a test depend on one in another class.
    Node scope = isJunit || top.parent == null ? top : top.parent;
    if (!scope.excused) {
      return false;
    }
    // Under JUnit's own engines, a rerun tells for a test that is in no fixed order.
    return aborted ? !isJunit || isOrdered(node) : !isSwitchedOff(node);
  }

  /** Tells whether the test's own code decides if it runs. */
  static boolean hasOwnSwitch(Node node) {
    return node.source instanceof MethodSource
        && node.inClass != null
        && methodHas(classOf(node), node.method().getMethodName(), OWN_SWITCH);
  }

  /** Tells whether a method is disabled on every machine. */
  static boolean isDisabled(Node node) {
    return node.id.contains("[engine:junit-jupiter]")
        && node.maker() == null
        && methodHas(classOf(node), node.method().getMethodName(), "Disabled");
  }

  private static boolean isOrdered(Node node) {
    return node.inClass != null && has(classOf(node), ORDER);
  }

  private static Class<?> classOf(Node node) {
    return ((ClassSource) node.inClass.source).getJavaClass();
  }

  private static boolean isSwitchedOff(Node node) {
    if (node.isClass()) {
      return has(classOf(node), SWITCH);
    }
    if (!(node.source instanceof MethodSource) || node.inClass == null) {
      return false;
    }
    // An invocation is skipped only after its method's own conditions have let it through.
    if (node.parent.source instanceof MethodSource) {
      return false;
    }
    String method = ((MethodSource) node.source).getMethodName();
    return methodHas(classOf(node), method, isOrdered(node) ? FIXED_SWITCH : SWITCH);
  }

  private static boolean methodHas(Class<?> type, String name, String annotations) {
    for (Method method : type.getDeclaredMethods()) {
      if (method.getName().equals(name) && has(method, annotations)) {
        return true;
      }
    }
    for (Class<?> inherited : type.getInterfaces()) {
      if (methodHas(inherited, name, annotations)) {
        return true;
      }
    }
    return type.getSuperclass() != null && methodHas(type.getSuperclass(), name, annotations);
  }

  /** Looks for an annotation by a pattern of its name, also inside a composed annotation. */
  private static boolean has(AnnotatedElement element, String annotations) {
    for (Annotation annotation : element.getAnnotations()) {
      if (annotation.annotationType().getSimpleName().matches(annotations)) {
        return true;
      }
      for (Annotation inner : annotation.annotationType().getAnnotations()) {
        if (inner.annotationType().getSimpleName().matches(annotations)) {
          return true;
        }
      }
    }
    return false;
  }
}
