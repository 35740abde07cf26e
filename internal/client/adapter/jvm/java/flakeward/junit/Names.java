package flakeward.junit;

/** Words tests and errors as a build tool's XML report does, since rules go by those words. */
interface Names {
  /** Returns the test's name. */
  Name of(Node test) throws ReflectiveOperationException;

  /** Returns the name under which a skipped class is listed in place of its tests, or null. */
  Name ofSkippedClass(Node skipped);

  /** Tells whether names are made from display names, and not from the names of methods. */
  boolean showsDisplayNames();

  /** Tells whether the name of an invocation or a dynamic test holds that of its method. */
  boolean showsMakers();

  /** Returns the error's message. */
  String message(Throwable error);
}
