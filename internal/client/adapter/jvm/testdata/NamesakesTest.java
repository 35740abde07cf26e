package shop;

import static org.junit.jupiter.api.DynamicContainer.dynamicContainer;
import static org.junit.jupiter.api.DynamicTest.dynamicTest;

import java.util.Comparator;
import java.util.stream.Stream;
import org.junit.jupiter.api.*;
import org.junit.jupiter.api.condition.DisabledIfEnvironmentVariable;
import org.junit.jupiter.api.extension.*;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Tests that some report gives the name of an earlier one. Only those fail, if BREAK is set. */
@TestMethodOrder(NamesakesTest.Order.class)
@ExtendWith(NamesakesTest.Dates.class)
class NamesakesTest {
  static class Order implements MethodOrderer {
    public void orderMethods(MethodOrdererContext context) {
      Comparator<MethodDescriptor> order = Comparator.comparing(method -> method.getMethod().getName());
      context.getMethodDescriptors().sort(System.getenv("BACKWARDS") == null ? order : order.reversed());
    }

    public java.util.Optional<org.junit.jupiter.api.parallel.ExecutionMode> getDefaultExecutionMode() { return java.util.Optional.empty(); }
  }

  static class Dates implements ParameterResolver {
    public boolean supportsParameter(ParameterContext at, ExtensionContext context) { return at.getParameter().getType().getName().endsWith("Date"); }
    public Object resolveParameter(ParameterContext at, ExtensionContext context) { return new java.sql.Date(0); }
  }

  static void breaks(boolean isLater) {
    if (isLater && System.getenv("BREAK") != null) throw new AssertionError("really broken");
  }

  @Test @DisplayName("shown") void shownFirst() {}
  @Test @DisplayName("shown") void shownLater() { breaks(true); }

  @Test void overloaded(java.sql.Date date) {}
  @Test void overloaded(java.util.Date date) { breaks(true); }

  @RepeatedTest(1) void repeatedFirst() {}
  @RepeatedTest(1) void repeatedLater() { breaks(true); }

  @DisabledIfEnvironmentVariable(named = "ELSEWHERE", matches = "1")
  @ParameterizedTest(name = "row {0}") @ValueSource(ints = 1) void rowsFirst(int row) {}
  @ParameterizedTest(name = "row {0}") @ValueSource(ints = {1, 2}) void rowsLater(int row) { breaks(row == 1); }

  @TestFactory Stream<DynamicNode> factory() {
    return Stream.of(
        dynamicTest("made", () -> {}),
        dynamicTest("made ", () -> breaks(true)),
        dynamicContainer("box", Stream.of(dynamicTest("made", () -> breaks(true)))));
  }
}

abstract class Contract {
  @Nested class Shared {
    @Test void holds() { NamesakesTest.breaks(Contract.this instanceof LaterTest); }
  }
}

class FirstTest extends Contract {}

class LaterTest extends Contract {}
