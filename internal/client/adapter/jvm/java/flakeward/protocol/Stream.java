package flakeward.protocol;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayOutputStream;
import java.io.Closeable;
import java.io.File;
import java.io.FileInputStream;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.util.Map;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;

/**
 * One stream of events to {@code flakeward run}, with its answers. It avoids NIO's channels, which
 * close for good when a test leaves its thread interrupted.
 */
public final class Stream implements Closeable {
  private static final long PATIENCE = TimeUnit.SECONDS.toNanos(10);
  private static final long PAUSE = TimeUnit.MILLISECONDS.toNanos(1);
  private static final long BETWEEN_WRITES = TimeUnit.MILLISECONDS.toNanos(10);

  private final InputStream answers;
  private final OutputStream events;
  private final StringBuilder held = new StringBuilder();
  private long flushedAt = System.nanoTime();
  private boolean unanswered;

  /** Opens the named stream, and starts it if it is new. A worker names its session. */
  public Stream(File folder, String name, String session) throws IOException {
    File answersFile = new File(folder, name + ".answers");
    boolean isNew = answersFile.createNewFile();
    answers = new FileInputStream(answersFile);
    events = new FileOutputStream(new File(folder, name + ".events"), true);
    if (isNew) {
      send(
          Json.event("start").with("protocol", 1).with("runner", "junit").with("session", session));
    }
  }

  /** Returns a name that no other stream has. */
  public static String newName() {
    return "junit-" + Long.toHexString(ThreadLocalRandom.current().nextLong());
  }

  /** Keeps an event back until the next one is sent. */
  public synchronized void hold(Json event) {
    held.append(event).append('\n');
  }

  /** Writes an event at once. */
  public synchronized void send(Json event) throws IOException {
    hold(event);
    flush();
  }

  /** Writes the events that were kept back. */
  public synchronized void flush() throws IOException {
    events.write(held.toString().getBytes(UTF_8));
    held.setLength(0);
    flushedAt = System.nanoTime();
  }

  /** Writes the events that were kept back, unless it has only just written some. */
  public synchronized void flushSoon() throws IOException {
    if (System.nanoTime() - flushedAt > BETWEEN_WRITES) {
      flush();
    }
  }

  /** Returns the reason why a failure is excused, or null if it is not. */
  public synchronized String ask(Json question) throws IOException {
    if (unanswered) {
      return null;
    }
    send(question);
    String line = readLine();
    if (line == null) {
      unanswered = true;
      return null;
    }
    Map<String, String> answer = Json.readObjects(line).get(0);
    return "true".equals(answer.get("excused")) ? answer.getOrDefault("reason", "") : null;
  }

  /** Tells whether questions are still being answered. */
  public synchronized boolean isAnswered() {
    return !unanswered;
  }

  private String readLine() throws IOException {
    ByteArrayOutputStream line = new ByteArrayOutputStream();
    long start = System.nanoTime();
    while (true) {
      int next = answers.read();
      if (next == '\n') {
        return new String(line.toByteArray(), UTF_8);
      } else if (next >= 0) {
        line.write(next);
      } else if (System.nanoTime() - start > PATIENCE) {
        return null;
      } else {
        LockSupport.parkNanos(PAUSE);
      }
    }
  }

  @Override
  public synchronized void close() throws IOException {
    flush();
    answers.close();
    events.close();
  }
}
