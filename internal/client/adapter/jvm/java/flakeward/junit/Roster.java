package flakeward.junit;

import flakeward.agent.Task;
import flakeward.protocol.Json;
import flakeward.protocol.Stream;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.junit.platform.engine.TestDescriptor;
import org.junit.platform.engine.TestTag;
import org.junit.platform.launcher.TestIdentifier;
import org.junit.platform.launcher.TestPlan;

/** The tests of one plan, which it announces under their names. */
final class Roster {
  /** Each task loads this class anew, and its plans may each hold a part of a test class. */
  private static Namesakes namesakes;

  private final Task task;
  private final TestPlan plan;
  private final Names names;
  private final Stream stream;
  private final Sources sources;
  private final Map<String, Node> nodes = new HashMap<>();

  /** The fields that the last test shares with the others of its container. */
  private String shared;

  private Node sharedBy;

  Roster(Task task, TestPlan plan, Names names) throws IOException, ReflectiveOperationException {
    this.task = task;
    this.plan = plan;
    this.names = names;
    stream = task.stream();
    sources = new Sources(task.settings());
    if (namesakes == null) {
      namesakes = new Namesakes(names);
    }
    for (Object absent : task.takeLeftOut()) {
      // Another loader's would be from a launcher that we do not listen to.
      if (absent instanceof TestDescriptor) {
        namesakes.leftOut((TestDescriptor) absent);
      }
    }
    for (TestIdentifier engine : plan.getRoots()) {
      announceAll(add(engine, null, false));
    }
  }

  Node get(TestIdentifier identifier) {
    return nodes.get(identifier.getUniqueId());
  }

  /** Plans a test or container that was registered during the execution. */
  void register(TestIdentifier identifier) throws ReflectiveOperationException {
    if (get(identifier) == null) {
      announceAll(add(identifier, nodes.get(identifier.getParentId().orElse(null)), true));
    }
  }

  /** Plans the node as a test. */
  void announce(Node node, Name name) {
    node.name = name;
    for (Node displaced : namesakes.admit(node)) {
      tell(displaced, displaced.namesake);
    }
    tell(node, namesakes.numberOf(node));
  }

  /** Notes that a container was skipped, or did not get to its end. */
  void cutShort(Node node) {
    for (Node displaced : namesakes.cutShort(node)) {
      tell(displaced, displaced.namesake);
    }
  }

  /**
   * Returns the reason to excuse a failure, or null. A test that may yet get a number is asked
   * about under both names. The verdict goes by the one that it has in the end.
   */
  String ask(Node node, Json question) throws IOException {
    String reason = stream.ask(question);
    if (reason == null && node.late && node.name != null && node.namesake == null) {
      tell(node, node.place().number());
      reason = stream.ask(question);
      tell(node, namesakes.numberOf(node));
    }
    return reason;
  }

  private Node add(TestIdentifier identifier, Node parent, boolean late) {
    Node node = new Node(identifier, parent);
    node.late = late;
    node.file = sources.find(node.className());
    nodes.put(node.id, node);
    if (identifier.isContainer()) {
      for (TestIdentifier child : plan.getChildren(identifier)) {
        add(child, node, late);
      }
    }
    return node;
  }

  private void announceAll(Node node) throws ReflectiveOperationException {
    // One of Surefire's reruns has a smaller plan, which could give the test another name.
    if (node.identifier.isTest() && !task.wasCounted(node.id)) {
      announce(node, names.of(node));
    }
    for (Node child : node.children) {
      announceAll(child);
    }
  }

  private void tell(Node node, Integer namesake) {
    Json test = new Json(sharedFields(node)).withJson("key", node.key).withJson("id", node.key);
    test.with("name", node.name.title).with("namesake", namesake);
    if (!node.identifier.getTags().isEmpty()) {
      List<String> tags = new ArrayList<>();
      for (TestTag tag : node.identifier.getTags()) {
        tags.add(tag.getName());
      }
      test.with("tags", tags);
    }
    stream.hold(test);
  }

  private String sharedFields(Node node) {
    if (sharedBy == null || sharedBy.file != node.file || !sharedBy.name.isBeside(node.name)) {
      sharedBy = node;
      Json event = Json.event("test").with("file", node.file.getPath());
      shared = event.with("suites", node.name.suites).with("class", node.name.className).fields();
    }
    return shared;
  }
}
