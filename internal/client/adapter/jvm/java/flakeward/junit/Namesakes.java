package flakeward.junit;

import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.junit.platform.engine.TestDescriptor;
import org.junit.platform.engine.TestSource;
import org.junit.platform.engine.support.descriptor.MethodSource;

/**
 * Numbers the tests that a report gives one name, except the first by {@link Place}, so that no
 * rule for one covers another.
 *
 * <p>A method's invocations are named only as it runs. So a test can lose its name to one that
 * comes up later, and also does if an earlier method that might have used the name does not run.
 */
final class Namesakes {
  private final Names names;

  /** The tests that have each name with no number. There are more than one if it runs again. */
  private final Map<String, List<Node>> holders = new HashMap<>();

  /** The ids of the tests that have taken their name from another. */
  private final Set<String> successors = new HashSet<>();

  private final Map<String, Place> numbered = new HashMap<>();

  /** The first test that did not run, by class and label. */
  private final Map<String, Place> absentTests = new HashMap<>();

  /** The first method whose tests are not all known, and the known tests, by family. */
  private final Map<String, Place> absentMakers = new HashMap<>();

  private final Map<String, List<Node>> made = new HashMap<>();

  Namesakes(Names names) {
    this.names = names;
  }

  /** Numbers a test if it needs that. Returns the others that have got a number through it. */
  List<Node> admit(Node test) {
    Node maker = test.maker();
    if (maker != null) {
      listAt(made, family(maker)).add(test);
    }
    if (isInheritedUnderOneName(test) || followsAbsent(test, maker)) {
      number(test);
      return Collections.emptyList();
    }
    List<Node> holding = listAt(holders, fullName(test));
    List<Node> displaced = Collections.emptyList();
    if (!holding.isEmpty() && holding.get(0).place().isBefore(test.place())) {
      number(test);
      return displaced;
    }
    if (!holding.isEmpty() && test.place().isBefore(holding.get(0).place())) {
      displaced = new ArrayList<>(holding);
      holding.clear();
      successors.add(test.id);
      for (Node other : displaced) {
        number(other);
      }
    }
    holding.add(test);
    return displaced;
  }

  /**
   * Returns the number to announce, or null to leave the counting to Flakeward. That gives a name
   * to the first test to be announced with it, so a successor has to claim it.
   */
  Integer numberOf(Node test) {
    if (test.namesake == null && successors.contains(test.id)) {
      return 1;
    }
    return test.namesake;
  }

  /** Notes what a filter took out of the plan. */
  void leftOut(TestDescriptor absent) {
    TestSource source = absent.getSource().orElse(null);
    String className = source instanceof MethodSource ? ((MethodSource) source).getClassName() : "";
    String label = label(absent.getDisplayName(), absent.getLegacyReportingName());
    String id = absent.getUniqueId().toString();
    if (absent.isTest()) {
      keepFirst(absentTests, className + "\n" + label, new Place(id, true));
    }
    if (absent.isContainer() && source instanceof MethodSource) {
      keepFirst(absentMakers, family(className, label), new Place(id, false));
    }
  }

  /** Notes that a container may not have made all its tests. Returns those that got a number. */
  List<Node> cutShort(Node container) {
    List<Node> displaced = new ArrayList<>();
    if (container.method() == null) {
      for (Node child : container.children) {
        displaced.addAll(cutShort(child));
      }
    } else if (container.identifier.isContainer() && !Skips.isDisabled(container)) {
      String family = family(container.maker() == null ? container : container.maker());
      keepFirst(absentMakers, family, container.place());
      for (Node test : listAt(made, family)) {
        if (test.namesake == null && follows(test, container.place())) {
          number(test);
          displaced.add(test);
        }
      }
    }
    return displaced;
  }

  private boolean followsAbsent(Node test, Node maker) {
    if (maker != null && follows(test, absentMakers.get(family(maker)))) {
      return true;
    }
    return !absentTests.isEmpty()
        && (follows(test, absentTests.get(test.className() + "\n" + label(test)))
            || follows(test, absentTests.get("\n" + label(test))));
  }

  private static boolean follows(Node test, Place absent) {
    return absent != null && absent.isBefore(test.place()) && !absent.holds(test.place());
  }

  /** Each subclass runs its own copy of a nested class, perhaps in a JVM that we do not see. */
  private static boolean isInheritedUnderOneName(Node test) {
    Node inner = test.inClass;
    while (inner != null && inner.id.contains("/[nested-class") && inner.parent.isClass()) {
      String outer = inner.parent.className();
      if (!(inner.className() + "$").startsWith(outer + "$") && !test.name.mentions(outer)) {
        return true;
      }
      inner = inner.parent;
    }
    return false;
  }

  private void number(Node test) {
    Place place = test.place();
    for (int number = place.number(); test.namesake == null; number++) {
      Place other = numbered.putIfAbsent(fullName(test) + "\n" + number, place);
      if (other == null || other.holds(place)) {
        test.namesake = number;
      }
    }
  }

  private static String fullName(Node test) {
    Name name = test.name;
    String suite = name.suites.isEmpty() ? "" : name.suites.get(0);
    return test.file.getPath() + suite + name.className + "\n" + Name.stored(name.title);
  }

  private String family(Node maker) {
    return family(maker.className(), label(maker));
  }

  /** Returns what methods have in common if their tests can share a name. */
  private String family(String className, String label) {
    return names.showsMakers() ? className + "\n" + label : className;
  }

  private String label(Node node) {
    return label(node.identifier.getDisplayName(), node.identifier.getLegacyReportingName());
  }

  private String label(String displayName, String legacyName) {
    return Name.stored(names.showsDisplayNames() ? displayName : legacyName);
  }

  private static void keepFirst(Map<String, Place> places, String key, Place place) {
    if (!places.containsKey(key) || place.isBefore(places.get(key))) {
      places.put(key, place);
    }
  }

  private static List<Node> listAt(Map<String, List<Node>> lists, String key) {
    List<Node> list = lists.get(key);
    if (list == null) {
      list = new ArrayList<>();
      lists.put(key, list);
    }
    return list;
  }
}
