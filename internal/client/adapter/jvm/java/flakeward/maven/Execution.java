package flakeward.maven;

import static java.nio.charset.StandardCharsets.UTF_8;

import flakeward.protocol.Json;
import flakeward.protocol.Settings;
import flakeward.protocol.Stream;
import java.io.Closeable;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.apache.maven.artifact.Artifact;
import org.apache.maven.execution.MojoExecutionEvent;
import org.apache.maven.project.MavenProject;

/** One execution of Surefire or Failsafe in one module. */
final class Execution {
  private final MojoExecutionEvent event;
  private final Mojo mojo;
  private final Settings settings;
  private Closeable inProcess;

  Execution(MojoExecutionEvent event, File folder, String build) {
    this.event = event;
    mojo = new Mojo(event.getMojo());
    // Surefire skips a repeat of the same configuration, which the file's name becomes part of.
    int module = event.getSession().getProjects().indexOf(event.getProject());
    settings = new Settings(new File(folder, build + "-" + module + ".properties"));
    settings.set("session", Stream.newName());
  }

  void begin() throws IOException, ReflectiveOperationException {
    describeModule();
    if (settings.isRerun()) {
      prepareRerun();
    }
    if (!usesPlatform()) {
      return;
    }
    describeSurefire();
    settings.write();
    // Maven's own classes do not see the agent's when the Maven wrapper has loaded them.
    Class<?> agent = ClassLoader.getSystemClassLoader().loadClass("flakeward.agent.Agent");
    attachToForks(agent.getMethod("file", String.class).invoke(null, "agent.jar"));
    if (staysInProcess()) {
      inProcess =
          (Closeable) agent.getMethod("attachToThread", File.class).invoke(null, settings.file());
    }
  }

  /** Ends the session, and returns whether there was one. */
  boolean end() throws IOException {
    if (inProcess != null) {
      inProcess.close();
    }
    if (settings.notes().exists()) {
      keepOutOfBuildCache(event);
      System.out.println(new String(Files.readAllBytes(settings.notes().toPath()), UTF_8));
    }
    String session = settings.get("session");
    if (!new File(settings.folder(), session + ".events").exists()) {
      return false;
    }
    try (Stream stream = new Stream(settings.folder(), session, null)) {
      stream.send(Json.event("end"));
    }
    return true;
  }

  /** Keeps the Maven Build Cache Extension from remembering the module as a success. */
  static void keepOutOfBuildCache(MojoExecutionEvent event) {
    event.getSession().getUserProperties().setProperty("maven.build.cache.skipSave", "true");
  }

  private void describeModule() {
    MavenProject project = event.getProject();
    settings.set("module", project.getBasedir());
    settings.set("roots", String.join("\n", project.getTestCompileSourceRoots()));
  }

  private void describeSurefire() throws IllegalAccessException {
    settings.set("tool", "Surefire");
    settings.set("version", version());
    settings.set("suffix", mojo.get("reportNameSuffix"));
    settings.set("reruns", !Integer.valueOf(0).equals(mojo.get("rerunFailingTestsCount")));
    Mojo reporter = new Mojo(mojo.get("statelessTestsetReporter"));
    settings.set("phrasedSuite", reporter.get("usePhrasedTestSuiteClassName"));
    settings.set("phrasedClass", reporter.get("usePhrasedTestCaseClassName"));
    settings.set("phrasedMethod", reporter.get("usePhrasedTestCaseMethodName"));
  }

  private void prepareRerun() throws IOException, IllegalAccessException {
    keepOutOfBuildCache(event);
    if (settings.selectedIds().isEmpty() || !usesPlatform()) {
      mojo.set("skip", true);
    }
    File reports = new File(settings.folder(), settings.get("session") + "-reports");
    mojo.set("reportsDirectory", reports);
    mojo.set("summaryFile", new File(reports, "failsafe-summary.xml"));
    mojo.set("rerunFailingTestsCount", 0);
    mojo.set("failOnFlakeCount", 0);
    mojo.set("skipAfterFailureCount", 0);
    mojo.set("failIfNoTests", false);
    mojo.set("failIfNoSpecifiedTests", false);
  }

  private void attachToForks(Object agentJar) throws IllegalAccessException {
    String theirs = Objects.toString(mojo.get("argLine"), "");
    mojo.set("argLine", "\"-javaagent:" + agentJar + "=" + settings.file() + "\" " + theirs);
    Map<Object, Object> variables = new HashMap<>();
    if (mojo.get("environmentVariables") != null) {
      variables.putAll((Map<?, ?>) mojo.get("environmentVariables"));
    }
    variables.put("FLAKEWARD_ADAPTER", "");
    mojo.set("environmentVariables", variables);
  }

  private boolean staysInProcess() throws IllegalAccessException {
    return String.valueOf(mojo.get("forkCount")).trim().matches("0+(\\.0+)?C?")
        || String.valueOf(mojo.get("forkMode")).matches("never|none");
  }

  /** Since 3.6, Surefire runs JUnit 4 and TestNG on the JUnit Platform too. */
  private boolean usesPlatform() {
    List<Artifact> artifacts = new ArrayList<>(event.getProject().getArtifacts());
    artifacts.addAll(event.getExecution().getMojoDescriptor().getPluginDescriptor().getArtifacts());
    for (Artifact artifact : artifacts) {
      if ("org.junit.platform".equals(artifact.getGroupId())) {
        return true;
      }
    }
    return !version().matches("(2|3\\.[0-5])\\..*");
  }

  private String version() {
    return event.getExecution().getVersion();
  }
}
