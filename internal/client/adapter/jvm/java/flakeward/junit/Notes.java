package flakeward.junit;

import static java.nio.charset.StandardCharsets.UTF_8;

import flakeward.protocol.Settings;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.OutputStream;

/**
 * Describes excused failures for the build tool, which would print nothing about an aborted test.
 * That there are notes also tells it to keep the task out of its caches.
 */
final class Notes {
  private static final String RUNNER_FRAMES =
      "(?m)^\\s+at (org\\.junit|org\\.gradle|worker\\.org|org\\.apache\\.maven|java|jdk)\\..*\\R";

  private final Settings settings;

  Notes(Settings settings) {
    this.settings = settings;
  }

  void add(Node test, String reason, Failure failure) throws IOException {
    String place = test.className() == null ? "" : test.className() + " > ";
    String heading = place + test.identifier.getLegacyReportingName() + " FAILED (" + reason + ")";
    String note = heading + "\n" + failure.trace().replaceAll(RUNNER_FRAMES, "");
    try (OutputStream out = new FileOutputStream(settings.notes(), true)) {
      out.write(note.getBytes(UTF_8));
    }
    if (settings.isGradle()) {
      // Its older reports drop a skipped test's reason, but keep the output.
      System.err.print(note);
    }
  }
}
