package shop;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.*;
import org.junit.jupiter.params.provider.ValueSource;

@ParameterizedClass
@ValueSource(booleans = {false, true})
class TemplateTest {
  @Parameter boolean isLater;

  @Test void plain() { NamesakesTest.breaks(isLater); }
  @ParameterizedTest @ValueSource(ints = 1) void rows(int row) { NamesakesTest.breaks(isLater); }
}
