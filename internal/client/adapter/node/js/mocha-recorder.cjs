// Turns the events of one Mocha runner into the protocol's.
'use strict';

const { EventEmitter } = require('node:events');
const { Ids, idStart } = require('./mocha-ids.cjs');
const { caused, follow } = require('./mocha-uncaught.cjs');
const { PASSES_LIMIT } = require('./protocol.cjs');

/**
 * @typedef {import('./mocha-types').Runnable} Runnable
 * @typedef {import('./mocha-types').Suite} Suite
 * @typedef {import('./mocha-types').Test} Test
 * @typedef {import('./mocha-types').Thrown} Thrown
 * @typedef {import('./protocol.cjs').Selected} Selected
 * @typedef {{test: Test, status?: string, errors: import('./protocol.cjs').Failure[], excused: boolean, ended: boolean}} Attempt
 */

class Recorder {
  /** @type {Map<Test, number>} */
  #numbers = new Map();
  #ids = new Ids();
  /** @type {Attempt | undefined} is held until the next one begins, since Mocha can still fail a test that has passed */
  #attempt;
  /** @type {Test[]} not yet told */
  #passes = [];
  /** @type {WeakSet<Runnable>} */
  #excused = new WeakSet();
  #broken = false;

  /**
   * @param {import('./protocol.cjs').Stream} stream
   * @param {import('./mocha-types').Runner} runner
   * @param {import('./mocha-types').Options} options
   * @param {import('./mocha-names.cjs').Naming} naming
   */
  constructor(stream, runner, options, naming) {
    this.stream = stream;
    this.runner = runner;
    this.options = options;
    this.naming = naming;
  }

  /** Under --parallel the workers report the tests, and this process only what befalls a worker. */
  watchWorkers() {
    this.#on('fail', (runnable, error) => {
      // What a worker passes on is plain data.
      if (runnable instanceof EventEmitter) this.#outside('A worker failed', error);
    });
    let waiting = this.options.files?.length ?? 0;
    this.runner.on('suite', (/** @type {Suite} */ suite) => (waiting -= Number(suite.root)));
    this.#on('end', () => {
      if (this.options.bail && this.runner.failures > 0 && waiting > 0) {
        this.stream.send({ type: 'unrun', message: 'Mocha stopped at a failure, before all its files had run' });
      }
    });
  }

  /** @param {Selected[] | undefined} selection */
  watchTests(selection) {
    const { runner } = this;
    const root = runner.suite;
    const noteUncaught = this.#guarded((error) => this.#noteIgnored(error));
    const flush = this.#guarded(() => {
      this.#close();
      this.#sendPasses();
      this.stream.flush();
    });
    // By the start, a `.only` has taken out the namesakes that a test is numbered after.
    const isNarrowed = root.hasOnly();
    if (isNarrowed) this.#ids.addAll(root);
    this.#on('start', () => {
      if (!isNarrowed) this.#ids.addAll(root);
      if (selection) keepOnly(root, selection, this.#ids);
      this.#planAll(root);
      this.stream.flush();
    });
    this.#on('test', (test) => follow(this.#open(test).test));
    this.#on('pass', (test) => (this.#attemptOf(test).status ??= 'passed'));
    this.#on('pending', (test) => (this.#attemptOf(test).status ??= 'skipped'));
    this.#on('retry', (test, error) => this.#retried(test, error));
    this.#on('fail', (runnable, error) => this.#failed(runnable, error));
    // Ahead of the runner's own listener, which looks for leaked globals.
    runner.prependListener('test end', () => this.#attempt && (this.#attempt.ended = true));
    process.on('uncaughtExceptionMonitor', noteUncaught).on('exit', flush);
    runner.prependListener('end', () => {
      process.off('uncaughtExceptionMonitor', noteUncaught).off('exit', flush);
      flush();
    });
  }

  /**
   * @param {Runnable} runnable
   * @param {Thrown} error
   */
  #failed(runnable, error) {
    const test = /** @type {Test} */ (runnable);
    this.#sendPasses();
    // A failed hook ends its whole suite, so it is never one test's failure.
    if (runnable.type !== 'test' || !this.#isOwn(test, error)) {
      if (this.#attempt?.test === test && !this.#attempt.ended && !neverRan(error)) this.#attempt.status = 'skipped';
      return this.#outside(runnable.fullTitle(), error);
    }
    const isLate = this.#attempt !== undefined && this.#attempt.test !== test;
    const attempt = isLate ? newAttempt(test) : this.#attemptOf(test);
    const errors = [...attempt.errors, this.naming.failure(error)];
    const { excused } = this.stream.ask(this.stream.keyOf(this.#numberOf(test)), errors);
    // Reporters still show the failure. This count is what --bail and the exit code go by.
    if (excused) {
      this.runner.failures--;
      this.#excused.add(test);
    }
    Object.assign(attempt, { status: 'failed', errors, excused: excused && (attempt.excused || attempt.errors.length === 0) });
    if (isLate) this.#send(attempt);
  }

  /**
   * @param {Test} test
   * @param {Thrown} error
   */
  #isOwn(test, error) {
    if (test.isPending() || neverRan(error)) return false;
    if (error.code === 'ERR_MOCHA_MULTIPLE_DONE') return true;
    if (this.#attempt?.test !== test) return false;
    // After its end, only an afterEach that calls this.test.error() speaks for the test.
    if (this.#attempt.ended) return this.runner.currentRunnable?.type === 'hook' && !error.uncaught;
    return !error.uncaught || caused(test, error);
  }

  /**
   * @param {Test} test
   * @param {Thrown} error
   */
  #retried(test, error) {
    const attempt = this.#attemptOf(test);
    attempt.status = 'failed';
    attempt.errors.push(this.naming.failure(error));
  }

  /**
   * Mocha ignores an uncaught error that follows a failure. After a pass it would have failed the run.
   * @param {unknown} error
   */
  #noteIgnored(error) {
    // This stays the failed test until a hook or another test's body starts, which is after that test is announced.
    const blamed = this.runner.currentRunnable;
    if (!blamed || !this.#excused.has(blamed)) return;
    this.runner.failures++;
    this.#outside(`After ${blamed.fullTitle()}`, error);
  }

  /**
   * @param {string} where
   * @param {unknown} error
   */
  #outside(where, error) {
    const { message, stack } = this.naming.failure(error);
    this.stream.send({ type: 'error', message: `${where}: ${message}`, stack });
  }

  /** @param {Suite} suite */
  #planAll(suite) {
    const { grep, invert } = this.options;
    const chosen = grep ? suite.tests.filter((test) => test.fullTitle().search(grep) >= 0 !== Boolean(invert)) : suite.tests;
    // The tests of a suite are nearly always in one file, which makes them one event.
    if (chosen.some((test) => test.file !== chosen[0]?.file)) chosen.forEach((test) => this.#plan(suite, [test]));
    else if (chosen.length > 0) this.#plan(suite, chosen);
    for (const child of suite.suites) this.#planAll(child);
  }

  /**
   * @param {Suite} suite
   * @param {Test[]} tests of one file
   * @returns {number} that of the first
   */
  #plan(suite, tests) {
    const { stream, naming } = this;
    const [id, file, shared] = [idStart(suite), tests[0]?.file, naming.within(suite)];
    const titles = tests.map((test) => test.title);
    const first = stream.plan({ ...shared, id, file, titled: ['id', ...shared.titled] }, titles);
    tests.forEach((test, i) => this.#numbers.set(test, first + i));
    if (naming.isRegular && this.#ids.numbered.size === 0) return first;
    tests.forEach((test, i) => {
      const names = naming.irregular(shared, test.title) ?? (this.#ids.numbered.has(test) && naming.regular(shared, test.title));
      if (names) stream.send({ type: 'test', key: stream.keyOf(first + i), id: this.#ids.of(test), file, ...names });
    });
    return first;
  }

  /**
   * Plans the test if it is new. Mocha retries a copy of a test.
   * @param {Test} copy
   */
  #numberOf(copy) {
    const test = copy.retriedTest() ?? copy;
    if (!this.#numbers.has(test)) this.#ids.add(test.parent, [test]);
    return this.#numbers.get(test) ?? this.#plan(test.parent, [test]);
  }

  /** @param {Test} test */
  #attemptOf(test) {
    return this.#attempt?.test === test ? this.#attempt : this.#open(test);
  }

  /** @param {Test} test */
  #open(test) {
    this.#close();
    return (this.#attempt = newAttempt(test));
  }

  #close() {
    const attempt = this.#attempt;
    this.#attempt = undefined;
    if (attempt?.status === 'passed') this.#passes.push(attempt.test);
    else if (attempt?.status) this.#send(attempt);
    if (this.#passes.length >= PASSES_LIMIT) this.#sendPasses();
  }

  #sendPasses() {
    if (this.#passes.length === 0) return;
    const tests = this.#passes.splice(0);
    this.stream.pass(tests.map((test) => this.#numbers.get(test) ?? this.#numberOf(test)), tests.map((test) => (test.duration ?? 0) * 1000));
  }

  /** @param {Attempt} attempt */
  #send({ test, status, errors, excused }) {
    this.#sendPasses();
    const event = { type: 'attempt', key: this.stream.keyOf(this.#numberOf(test)), status, duration_ms: test.duration };
    // A test that is declared as skipped has no body.
    this.stream.send(status === 'failed' ? { ...event, errors, excused } : { ...event, self_skipped: status === 'skipped' && test.body !== '' });
  }

  /**
   * @param {string} event
   * @param {(test: Test, error: Thrown) => unknown} listener
   */
  #on(event, listener) {
    this.runner.on(event, this.#guarded(listener));
  }

  /**
   * @template A, B
   * @param {(first: A, second: B) => unknown} action
   * @returns {(first?: A, second?: B) => void} never throws into Mocha
   */
  #guarded(action) {
    return (first, second) => {
      try {
        if (!this.#broken) action(/** @type {A} */ (first), /** @type {B} */ (second));
      } catch (error) {
        this.#broken = true;
        this.stream.fault(error);
      }
    };
  }
}

/**
 * @param {Test} test
 * @returns {Attempt}
 */
function newAttempt(test) {
  return { test, errors: [], excused: false, ended: false };
}

/**
 * @param {Thrown} error
 * @returns {boolean} whether it is what --fail-hook-affected-tests gives a test that a hook kept from running
 */
function neverRan(error) {
  return String(error.message).startsWith('Test skipped due to failure in hook');
}

/**
 * @param {Suite} suite
 * @param {Selected[]} selection
 * @param {Ids} ids
 */
function keepOnly(suite, selection, ids) {
  suite.tests = suite.tests.filter((test) => selection.some(({ file, id }) => file === test.file && id === ids.of(test)));
  for (const test of suite.tests) test.retries(0);
  for (const child of suite.suites) keepOnly(child, selection, ids);
}

module.exports = { Recorder };
