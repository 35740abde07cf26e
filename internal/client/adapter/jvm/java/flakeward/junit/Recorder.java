package flakeward.junit;

import static org.junit.platform.engine.TestExecutionResult.Status.FAILED;
import static org.junit.platform.engine.TestExecutionResult.Status.SUCCESSFUL;

import flakeward.agent.Task;
import flakeward.protocol.Json;
import flakeward.protocol.Stream;
import java.io.IOException;
import java.util.List;
import org.junit.platform.engine.TestExecutionResult;
import org.junit.platform.launcher.TestIdentifier;
import org.junit.platform.launcher.TestPlan;

/** Reports one execution of a test plan, and turns excused failures into aborted tests. */
final class Recorder {
  private static final String ATTEMPT = Json.event("attempt").fields();

  private final Task task;
  private final Stream stream;
  private final Names names;
  private final Roster roster;

  Recorder(Task task, TestPlan plan) throws IOException, ReflectiveOperationException {
    this.task = task;
    stream = task.stream();
    boolean isGradle = task.settings().isGradle();
    names = isGradle ? new GradleNames(task.settings()) : new SurefireNames(task, plan);
    roster = new Roster(task, plan, names);
    stream.flush();
  }

  /** Plans a test or container that was registered during the execution. */
  synchronized void plan(TestIdentifier identifier)
      throws IOException, ReflectiveOperationException {
    roster.register(identifier);
    stream.flush();
  }

  synchronized void started(TestIdentifier identifier) {
    Node node = roster.get(identifier);
    node.startedAt = System.nanoTime();
    if (node.parent == null) {
      task.setRunning(true);
    }
  }

  synchronized void skipped(TestIdentifier identifier, String reason)
      throws IOException, ReflectiveOperationException {
    Node node = roster.get(identifier);
    roster.cutShort(node);
    if (Skips.isCancelled(reason) || Skips.mayFollowFromFailure(node, false)) {
      leaveUnrun(node);
    } else {
      skipAll(node, false);
      listSkippedClass(node);
    }
    stream.flush();
  }

  /** Returns the result that the build tool is to see. */
  synchronized TestExecutionResult finished(TestIdentifier identifier, TestExecutionResult result)
      throws IOException, ReflectiveOperationException {
    Node node = roster.get(identifier);
    if (node.parent == null) {
      task.setRunning(false);
    }
    if (result.getStatus() == SUCCESSFUL) {
      passed(node);
      return result;
    }
    roster.cutShort(node);
    TestExecutionResult shown = result;
    if (result.getStatus() == FAILED) {
      shown = failed(node, result);
    } else if (Skips.mayFollowFromFailure(node, true)) {
      leaveUnrun(node);
    } else {
      skipAll(node, true);
    }
    node.done = true;
    stream.flush();
    return shown;
  }

  private void passed(Node node) throws IOException {
    node.done = true;
    task.passed(node.id);
    if (node.identifier.isTest()) {
      stream.hold(attempt(node, "passed"));
    }
    if (node.identifier.isContainer()) {
      stream.flush();
    } else {
      stream.flushSoon();
    }
  }

  private TestExecutionResult failed(Node node, TestExecutionResult result) throws IOException {
    Failure failure = new Failure(node, result.getThrowable().orElse(null), names);
    if (node.identifier.isContainer()) {
      containerFailed(node, failure);
      return result;
    }
    List<Json> errors = failure.errors();
    String reason = askAbout(node, errors);
    if (reason == null) {
      task.countFailure(node.id);
      stream.hold(attempt(node, "failed").with("errors", errors));
      return result;
    }
    new Notes(task.settings()).add(node, reason, failure);
    stream.hold(attempt(node, "failed").with("errors", errors).with("excused", true));
    for (Node above = node; above != null; above = above.parent) {
      above.excused = true;
    }
    return TestExecutionResult.aborted(failure.excuse(reason));
  }

  /** Returns the reason to excuse a failure, or null. */
  private String askAbout(Node node, List<Json> errors) throws IOException {
    String reason = roster.ask(node, Json.event("ask").with("key", node.id).with("errors", errors));
    // Surefire counts a test as failed if it once failed and never passed.
    boolean tooLate = reason != null && task.wasCounted(node.id);
    if (tooLate || !stream.isAnswered()) {
      // The failure may be covered, but the build tool leaves out all that depends on it.
      String message = "The build stopped after " + node.identifier.getDisplayName() + " failed";
      task.tellIfFinal(node.id, Json.event("unrun").with("message", message));
      return null;
    }
    return reason;
  }

  /** A shared hook, an argument source or a factory failed, so tests may be missing. */
  private void containerFailed(Node node, Failure failure) throws IOException {
    if (node.identifier.isTest()) {
      stream.hold(attempt(node, "failed").with("errors", failure.errors()));
    }
    task.tellIfFinal(node.id, failure.outsideTests());
  }

  /** A disabled parameterized test or factory is one skipped test, as in most reports. */
  private void skipAll(Node node, boolean aborted) throws ReflectiveOperationException {
    boolean standsForTests = !aborted && node.children.isEmpty() && node.method() != null;
    if (standsForTests && !node.identifier.isTest()) {
      roster.announce(node, names.of(node));
    }
    if (!node.done && (standsForTests || node.identifier.isTest())) {
      boolean bySelf = aborted || Skips.hasOwnSwitch(node);
      stream.hold(attempt(node, "skipped").with("self_skipped", bySelf));
    }
    node.done = true;
    for (Node child : node.children) {
      skipAll(child, aborted);
    }
  }

  private void listSkippedClass(Node node) {
    Name name = node.isClass() ? names.ofSkippedClass(node) : null;
    if (name != null) {
      roster.announce(node, name);
      stream.hold(attempt(node, "skipped"));
    }
  }

  /** A planned test with no attempt did not run. A container's tests may not be planned yet. */
  private void leaveUnrun(Node node) {
    if (!node.identifier.isTest()) {
      String message = node.identifier.getDisplayName() + " was skipped after a failure";
      stream.hold(Json.event("unrun").with("message", message));
    }
  }

  private static Json attempt(Node node, String status) {
    long nanos = node.startedAt == 0 ? 0 : System.nanoTime() - node.startedAt;
    return new Json(ATTEMPT)
        .withJson("key", node.key)
        .with("status", status)
        .withJson("duration_ms", Long.toString(nanos / 1_000_000));
  }
}
