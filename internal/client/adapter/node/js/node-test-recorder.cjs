// In the process that runs tests of `node --test`: reports them, and turns an excused failure into a failed todo.
'use strict';

const { failureOf, isPlain, joinedTitles, namesOf, templateOf, titlesOf } = require('./node-test-names.cjs');
const { PASSES_LIMIT } = require('./protocol.cjs');
const { idMaker } = require('./test-ids.cjs');

/**
 * @typedef {import('./node-test-types').Test} Test
 * @typedef {import('./node-test-types').TestError} TestError
 * @typedef {import('./protocol.cjs').Failure} Failure
 */

/** Starts the reason of each todo that is an excused failure. */
const EXCUSE = 'Excused by Flakeward';

const nanoseconds = process.hrtime.bigint;

/** The ways to fail that are a test's own doing. */
const OWN = new Set([
  'testCodeFailure', 'testTimeoutFailure', 'uncaughtException', 'unhandledRejection',
  'callbackAndPromisePresent', 'multipleCallbackInvocations', 'expectedFailure',
]);

/** @type {Record<string, Failure['phase']>} */
const HOOK_PHASES = {
  'failed running beforeEach hook': 'setup',
  'failed running afterEach hook': 'teardown',
  'failed running after hook': 'teardown',
};

class Recorder {
  /** @type {WeakMap<Test, TestError[]>} Node itself keeps only a test's first error */
  #errors = new WeakMap();
  /** @type {WeakSet<Test>} */
  #ended = new WeakSet();
  /** @type {WeakSet<Test>} those that Node counts as sound because of this adapter */
  #excused = new WeakSet();
  /** @type {Map<string | undefined, (titles: string) => string>} for each file */
  #idMakers = new Map();
  /** @type {WeakMap<Test, {id: string, namesake: number}>} concurrent tests end in any order, so `run` cannot count them */
  #namesakes = new WeakMap();
  /** @type {WeakSet<Test>} */
  #declaredSkips = new WeakSet();
  #lastKey = 0;
  /** @type {{parent: Test, file?: string, titles: string[], microseconds: number[]} | undefined} not yet told */
  #passes;

  /**
   * @param {import('./protocol.cjs').Stream} stream
   * @param {import('./protocol.cjs').Selected[] | undefined} selection
   * @param {string | undefined} file is unset when all files share the process
   */
  constructor(stream, selection, file) {
    this.stream = stream;
    this.selection = selection;
    this.file = file;
  }

  /**
   * In a rerun, skips what is not wanted. Subtests are often steps, so a test runs with all of its own.
   * @param {Test} test
   */
  created(test) {
    if (!isSuite(test)) this.#identify(test);
    if (test.skipped || test.isTodo) this.#declaredSkips.add(test);
    if (!this.selection || (test.parent?.parent && !isSuite(test.parent)) || this.#leadsToSelected(test)) return;
    test.hooks.before = [];
    test.hooks.after = [];
    if (!isSuite(test)) Object.assign(test, { fn: () => {}, skipped: true });
  }

  /**
   * @param {Test} test
   * @param {TestError} error
   */
  failing(test, error) {
    if (!test.parent || error.failureType === 'subtestsFailed') return;
    if (this.#excused.has(test) && isUncaught(error)) {
      this.#outside(test, error);
      process.exitCode = 1;
    } else if (this.#ended.has(test) && test.passed && !test.isTodo) {
      this.#outside(test, error);
    }
    const earlier = this.#errors.get(test) ?? [];
    if (!earlier.includes(error)) this.#errors.set(test, [...earlier, error]);
  }

  /** @param {Test} test */
  ending(test) {
    if (!test.parent || test.filtered || this.#ended.has(test)) return;
    this.#ended.add(test);
    // As in Node's JUnit report, whatever has subtests is no test itself.
    if (isSuite(test) || test.subtests.length > 0) this.#containerEnding(test);
    else if (!this.selection || this.#leadsToSelected(test)) this.#testEnding(test);
    else if (test.error) this.#excuse(test, 'it is not the test being rerun');
  }

  /** @param {Test} root */
  rootEnding(root) {
    if (this.selection) root.harness.coverage = () => null;
    for (const message of root.diagnostics) {
      if (message.startsWith('Error: ')) this.stream.send({ type: 'error', message });
    }
  }

  /** @param {Test} root */
  exiting(root) {
    this.#sendPasses();
    this.#planUnfinished(root);
  }

  /** @param {Test} test */
  #identify(test) {
    const [file, titles] = [this.#fileOf(test), joinedTitles(test)];
    const idOf = this.#idMakers.get(file) ?? idMaker();
    this.#idMakers.set(file, idOf);
    const id = idOf(titles);
    if (id !== titles) this.#namesakes.set(test, { id, namesake: Number(id.slice(`${titles} #`.length)) });
  }

  /** @param {Test} test */
  #planUnfinished(test) {
    if (test.subtests.length > 0) test.subtests.forEach((subtest) => this.#planUnfinished(subtest));
    else if (!this.#ended.has(test) && test.parent && test.constructor.name === 'Test' && !test.skipped && !test.filtered) this.#plan(test);
  }

  /** @param {Test} test */
  #containerEnding(test) {
    if (test.error && !test.isTodo && test.error.failureType !== 'subtestsFailed' && test.startTime !== null) this.#outside(test, test.error);
  }

  /** @param {Test} test */
  #testEnding(test) {
    const { error, parent, startTime } = test;
    const microseconds = startTime === null ? 0 : Number((nanoseconds() - startTime) / 1000n);
    if (parent && test.passed && !test.isTodo && !test.skipped && isPlain(test.name) && !this.#namesakes.has(test)) return this.#passed(test, parent, microseconds);
    const key = this.#plan(test);
    const attempt = { type: 'attempt', key, duration_ms: microseconds / 1000 };
    if (test.isTodo || test.passed) {
      this.stream.send({ ...attempt, status: test.isTodo || test.skipped ? 'skipped' : 'passed', self_skipped: this.#skippedItself(test) });
    } else if (error && startTime !== null) {
      this.stream.send({ ...attempt, status: 'failed', ...this.#judge(test, key) });
    }
  }

  /** @param {Test} test */
  #skippedItself(test) {
    return (test.skipped || test.isTodo) && !this.#declaredSkips.has(test);
  }

  /**
   * Gathers siblings that pass in a row, to tell of them at once.
   * @param {Test} test
   * @param {Test} parent
   * @param {number} microseconds
   */
  #passed(test, parent, microseconds) {
    const file = this.#fileOf(test);
    if (this.#passes?.parent !== parent || this.#passes.file !== file) this.#sendPasses();
    const passes = (this.#passes ??= { parent, file, titles: [], microseconds: [] });
    passes.microseconds.push(microseconds);
    if (passes.titles.push(test.name) >= PASSES_LIMIT) this.#sendPasses();
  }

  #sendPasses() {
    if (!this.#passes) return;
    const { parent, file, titles, microseconds } = this.#passes;
    this.#passes = undefined;
    const first = this.stream.plan({ ...templateOf(parent), file }, titles);
    this.stream.pass(titles.map((_, i) => first + i), microseconds);
  }

  /**
   * @param {Test} test
   * @param {string} key
   * @returns {{errors: Failure[], excused: boolean}}
   */
  #judge(test, key) {
    const errors = (this.#errors.get(test) ?? []).map((error) => ({ ...failureOf(error), phase: phaseOf(error) }));
    if (errors.length === 0 || errors.some(({ phase }) => phase === 'shared')) return { errors, excused: false };
    if (declaresSubtests(test)) {
      this.stream.send({ type: 'unrun', message: `${joinedTitles(test)} failed before it started its subtests` });
      return { errors, excused: false };
    }
    const { excused, reason } = this.stream.ask(key, errors);
    if (excused) this.#excuse(test, reason);
    return { errors, excused };
  }

  /**
   * @param {Test} test
   * @param {string} [reason]
   */
  #excuse(test, reason) {
    this.#excused.add(test);
    Object.assign(test, { isTodo: true, skipped: false, message: reason ? `${EXCUSE}: ${reason}` : EXCUSE });
  }

  /**
   * @param {Test} test
   * @returns {string} its key
   */
  #plan(test) {
    this.#sendPasses();
    const key = `${this.stream.name}-alone-${++this.#lastKey}`;
    const file = this.#fileOf(test);
    const line = test.loc?.file === file ? test.loc?.line : undefined;
    this.stream.send({ type: 'test', key, file, line, ...namesOf(titlesOf(test)), ...this.#namesakes.get(test) });
    return key;
  }

  /** @param {Test} test */
  #fileOf(test) {
    return this.file ?? test.loc?.file;
  }

  /** @param {Test} test */
  #leadsToSelected(test) {
    const [titles, ownFile] = [joinedTitles(test), this.#fileOf(test)];
    const own = this.#namesakes.get(test)?.id ?? titles;
    return this.selection?.some(({ file, id }) => file === ownFile && (id === own || id.startsWith(`${titles} > `)));
  }

  /**
   * @param {Test} test
   * @param {TestError} error
   */
  #outside(test, error) {
    this.#sendPasses();
    const { message, stack } = failureOf(error);
    this.stream.send({ type: 'error', message: `${joinedTitles(test)}: ${message}`, stack });
  }
}

/** @param {Test} test */
function isSuite(test) {
  return test.reportedType === 'suite';
}

/** @param {TestError} error */
function isUncaught({ failureType }) {
  return failureType === 'uncaughtException' || failureType === 'unhandledRejection';
}

/**
 * @param {TestError} error
 * @returns {Failure['phase']}
 */
function phaseOf({ failureType = '', message }) {
  if (failureType === 'hookFailed') return HOOK_PHASES[message] ?? 'shared';
  return OWN.has(failureType) ? 'test' : 'shared';
}

/**
 * Subtests exist only once their parent gets to them, so its source is all that tells of them.
 * @param {Test} test
 */
function declaresSubtests({ fn }) {
  const source = Function.prototype.toString.call(fn);
  const context = /^[^(=]*\(\s*([\w$]+)|([\w$]+)\s*=>/.exec(source)?.slice(1).find(Boolean) ?? 't';
  const callers = [...source.matchAll(/(?<![\w$.])(?:([\w$]+)\.test|test|it|describe|suite)\s*\(\s*['"`\w]/g)];
  return callers.some((call) => call.index > 0 && (call[1] === undefined || call[1] === context));
}

module.exports = { EXCUSE, Recorder };
