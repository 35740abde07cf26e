package flakeward.junit;

import flakeward.protocol.Json;
import java.io.File;
import java.util.ArrayList;
import java.util.List;
import org.junit.platform.engine.TestSource;
import org.junit.platform.engine.support.descriptor.ClassSource;
import org.junit.platform.engine.support.descriptor.MethodSource;
import org.junit.platform.launcher.TestIdentifier;

/** A test or container of the plan, and how far it has got. */
final class Node {
  final TestIdentifier identifier;
  final String id;

  /** The id as JSON, which each of the test's events repeats. */
  final String key;

  final Node parent;
  final List<Node> children = new ArrayList<>();
  final TestSource source;

  /** The innermost class at or above this node, or null. */
  final Node inClass;

  File file;

  /** Set once the node is announced as a test. */
  Name name;

  /** Null for a test that has its name with no number. */
  Integer namesake;

  /** Whether the node was registered during the execution. */
  boolean late;

  long startedAt;
  boolean done;

  /** Whether a failure was excused at or below this node. */
  boolean excused;

  private Place place;

  Node(TestIdentifier identifier, Node parent) {
    this.identifier = identifier;
    this.parent = parent;
    id = identifier.getUniqueId();
    key = Json.quote(id);
    source = identifier.getSource().orElse(null);
    if (isClass()) {
      inClass = this;
    } else {
      inClass = parent == null ? null : parent.inClass;
    }
    if (parent != null) {
      parent.children.add(this);
    }
  }

  boolean isClass() {
    return source instanceof ClassSource && identifier.isContainer();
  }

  /** Returns the name of the class that the test runs in, or null. */
  String className() {
    if (inClass != null) {
      return ((ClassSource) inClass.source).getClassName();
    }
    return source instanceof MethodSource ? ((MethodSource) source).getClassName() : null;
  }

  /** Returns {@link #inClass}, or the parameterized class whose invocation that is. */
  Node reportedClass() {
    return inClass != null && inClass.isClassInvocation() ? inClass.parent : inClass;
  }

  boolean isClassInvocation() {
    return id.startsWith("[class-template-invocation:", id.lastIndexOf('['));
  }

  /** Returns the method that is the test, or that made it, or null. */
  MethodSource method() {
    if (source instanceof MethodSource) {
      return (MethodSource) source;
    }
    return parent == null ? null : parent.method();
  }

  /** Returns the node of the method that made this invocation or dynamic test, or null. */
  Node maker() {
    Node maker = null;
    for (Node above = parent; above != null && !above.isClass(); above = above.parent) {
      maker = above.source instanceof MethodSource ? above : maker;
    }
    return maker;
  }

  Place place() {
    if (place == null) {
      place = new Place(id, identifier.isTest() && maker() == null);
    }
    return place;
  }

  /** Returns the outermost container below the innermost engine: most often the top-level class. */
  Node top() {
    boolean belowEngine = parent == null || parent.isEngine();
    return belowEngine ? this : parent.top();
  }

  private boolean isEngine() {
    return id.startsWith("[engine:", id.lastIndexOf('['));
  }
}
