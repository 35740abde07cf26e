// Tells `run` of Vitest's results. It sees each one before Vitest stores it, and turns an excused failure into a skip,
// because the exit code, the coverage report and `bail` all go by the stored results.
'use strict';

const { relative } = require('node:path');
const { attemptsOf, failureFrom } = require('./attempts.cjs');
const { isSelected } = require('./rerun.cjs');
const { dropObsoleteSnapshots } = require('./snapshots.cjs');

/** @import { Selected, Stream } from '../protocol.cjs' */
/** @import { Facts, Names } from './names.cjs' */
/** @import { File, Result, Task, Update, Vitest } from './types.js' */

class Recorder {
  #vitest;
  #stream;
  #names;
  #selection;
  #stopped = false;
  /** @type {Map<Task, {errors: number, note?: string}>} the failures that `run` has heard of; excused ones have a note */
  #told = new Map();
  /** @type {WeakSet<File>} */
  #planned = new WeakSet();

  /**
   * @param {Vitest} vitest
   * @param {Stream} stream
   * @param {Names} names
   * @param {Selected[] | undefined} selection
   */
  constructor(vitest, stream, names, selection) {
    this.#vitest = vitest;
    this.#stream = stream;
    this.#names = names;
    this.#selection = selection;
  }

  listen() {
    const { state } = this.#vitest;
    const store = state.updateTasks.bind(state);
    state.updateTasks = (updates) => {
      this.#safely(() => updates.forEach((update) => this.#considerTest(update)));
      store(updates);
      this.#safely(() => updates.forEach(([id]) => this.#considerSuite(state.idMap.get(id))));
    };
    // Which of these comes first depends on the version, and on whether there were any tests.
    const finish = () => this.#safely(() => this.#finish());
    this.#vitest.reporters = [{ onFinished: finish, onTestRunEnd: finish }, ...this.#vitest.reporters];
    this.#vitest.onClose(finish);
  }

  /** @param {() => void} work */
  #safely(work) {
    try {
      if (!this.#stopped) work();
    } catch (error) {
      this.#stopped = true;
      this.#stream.fault(error);
    }
  }

  /** @param {Update} update */
  #considerTest([id, result]) {
    const test = this.#vitest.state.idMap.get(id);
    if (!test || test.tasks || !isOwnFailure(test, result)) return;
    const errors = result.errors?.length ?? 0;
    const told = this.#told.get(test) ?? { errors, note: this.#ask(test, result) };
    this.#told.set(test, told);
    if (told.note === undefined) return;
    if (told.errors === errors) Object.assign(result, { state: 'skip', note: told.note, errors: undefined });
    else this.#tellError(`${test.name} failed again after its end`, result.errors?.at(-1) ?? '');
  }

  /**
   * @param {Task} test
   * @param {Result} result
   * @returns {string | undefined} a note for the output, if the failure is excused
   */
  #ask(test, result) {
    const facts = this.#plan(test.file).get(test);
    if (!facts) throw new Error(`${test.name} is not among the tests of its file`);
    // A rerun goes by titles, and so may take in a namesake, whose first result stands.
    if (!isSelected(this.#selection, facts)) return "not part of Flakeward's rerun";

    const attempts = attemptsOf({ ...test, result });
    const last = attempts.pop();
    this.#tell(facts, attempts);
    const { excused, reason } = this.#stream.ask(facts.key, last?.errors ?? [], last?.properties);
    this.#stream.send({ type: 'attempt', key: facts.key, ...last, excused });
    if (!excused) return undefined;

    const note = `failed, and Flakeward excused it: ${reason}`;
    const content = [note, ...(last?.errors ?? []).flatMap(({ message, stack }) => [message, stack ?? ''])].join('\n');
    // As one of the test's logs, the failure reaches the JUnit report.
    (test.logs ??= []).push({ type: 'stderr', content, taskId: test.id, time: Date.now(), size: content.length });
    this.#vitest.logger.error(`${facts.suites[0]} > ${facts.name} ${content}\n`);
    return note;
  }

  /**
   * The worker fails every suite around a failed test. One with no other reason passes after all.
   * @param {Task | undefined} suite
   */
  #considerSuite(suite) {
    if (!suite?.tasks || suite.result?.state !== 'fail') return;
    const excused = [...this.#told].filter(([test, { note }]) => note !== undefined && isInside(test, suite)).map(([test]) => test);
    if (excused.length === 0) return;
    suite.tasks.forEach((child) => this.#considerSuite(child));
    if (suite === suite.file) dropObsoleteSnapshots(suite.file, excused, this.#vitest);
    if (!suite.result.errors?.length && !suite.tasks.some((child) => child.result?.state === 'fail')) suite.result.state = 'pass';
  }

  #finish() {
    const { state, config, isCancelling } = this.#vitest;
    for (const file of state.getFiles()) this.#tellFile(file);
    if (!config.dangerouslyIgnoreUnhandledErrors) {
      for (const error of state.getUnhandledErrors()) this.#tellError('Vitest caught an unhandled error', error);
    }
    if (isCancelling) this.#stream.send({ type: 'unrun', message: 'Vitest stopped early' });
    this.#stream.end();
    this.#stopped = true;
  }

  /** @param {File} file */
  #tellFile(file) {
    const path = relative('.', file.filepath);
    for (const [test, facts] of this.#plan(file)) {
      if (this.#told.has(test) || !isSelected(this.#selection, facts)) continue;
      this.#tell(facts, attemptsOf(test));
      // A forbidden `.only` or a type error is no flake, so no rule may cover it.
      if (test.result?.state === 'fail') this.#tellError(`${path} > ${facts.name} failed without running`, test.result.errors?.[0] ?? '');
    }
    for (const suite of suitesIn(file).filter(({ result }) => result?.state === 'fail')) {
      const where = suite === file ? path : `${path} > ${suite.name}`;
      for (const error of suite.result?.errors ?? []) this.#tellError(`${where} failed outside its tests`, error);
    }
  }

  /**
   * Plans a whole file at once, since `run` numbers namesakes in the order in which it hears of them.
   * @param {File} file
   * @returns {Map<Task, Facts>}
   */
  #plan(file) {
    const tests = this.#names.testsIn(file);
    if (this.#planned.has(file)) return tests;
    this.#planned.add(file);
    for (const facts of tests.values()) {
      if (isSelected(this.#selection, facts)) this.#stream.send({ type: 'test', ...facts });
    }
    return tests;
  }

  /**
   * @param {Facts} facts
   * @param {import('./attempts.cjs').Attempt[]} attempts
   */
  #tell(facts, attempts) {
    for (const attempt of attempts) this.#stream.send({ type: 'attempt', key: facts.key, ...attempt });
  }

  /**
   * @param {string} heading
   * @param {import('./types.js').TaskError | string} error
   */
  #tellError(heading, error) {
    const { message, stack } = failureFrom(error);
    this.#stream.send({ type: 'error', message: `${heading}\n${message}`, stack });
  }
}

/**
 * @param {Task} test
 * @param {Result | undefined} result
 * @returns {result is Result} whether the test ran, and failed its last attempt. Only then has a failure a duration.
 */
function isOwnFailure(test, result) {
  return result?.state === 'fail' && result.duration !== undefined && !test.file.meta?.typecheck;
}

/**
 * @param {Task} task
 * @param {Task} suite
 * @returns {boolean}
 */
function isInside(task, suite) {
  return task.file === suite || (task.suite !== undefined && (task.suite === suite || isInside(task.suite, suite)));
}

/**
 * @param {Task} task
 * @returns {Task[]}
 */
function suitesIn(task) {
  return task.tasks ? [task, ...task.tasks.flatMap(suitesIn)] : [];
}

module.exports = { Recorder };
