// Follows the events of jest-circus for one file, to learn each test's attempts and where their errors arose.
'use strict';

const { AsyncLocalStorage } = require('node:async_hooks');
const { inspect } = require('node:util');
const { failureOf } = require('../failure.cjs');
const { idMaker } = require('../test-ids.cjs');

/** @import { Failure } from '../protocol.cjs' */
/** @import { Attempt, CircusBlock, CircusEvent, CircusState, CircusTest, Notes, TestResult } from './types.js' */

/**
 * @typedef {object} Progress
 * @property {Notes} notes
 * @property {boolean} planned
 * @property {Failure['phase'][]} phases of the errors that the attempt has so far
 * @property {boolean} [struck] an uncaught error, which may be another test's, came during the attempt
 * @property {Attempt} [finished] the latest attempt, until another starts
 */

/** @type {AsyncLocalStorage<CircusTest>} the test that started the current callback, if it takes `done` */
const starter = new AsyncLocalStorage();

class Observer {
  /** @type {Map<CircusTest, Progress>} */
  #tests = new Map();
  /** @type {CircusBlock | undefined} */
  #root;
  #isSelected;
  #sawFailure = false;
  #broken = false;

  /** @param {(id: string) => boolean} isSelected */
  constructor(isSelected) {
    this.#isSelected = isSelected;
  }

  /**
   * @param {CircusEvent} event
   * @param {CircusState} state
   */
  see(event, state) {
    try {
      if (event.name === 'run_start') this.#plan(state.rootDescribeBlock);
      else if (event.name === 'error') this.#noteUncaught(state);
      else if (event.name === 'test_fn_start' && event.test && !knowsOwners(state)) traceCallbacks(event.test);
      else if (event.name === 'run_finish') starter.disable();
      else if (event.test) this.#follow(event, event.test);
    } catch {
      this.#broken = true;
    }
  }

  /**
   * @param {TestResult[]} results
   * @returns {Notes[] | undefined} nothing unless they surely belong to the results
   */
  notesFor(results) {
    const tests = this.#root ? testsIn(this.#root) : [];
    const agree = tests.length === results.length && tests.every((test, i) => this.#tests.has(test) && test.name === results[i]?.title);
    if (this.#broken || !agree) return undefined;
    return tests.map((test) => {
      const { notes, phases } = /** @type {Progress} */ (this.#tests.get(test));
      // An error that came after the test had ended is not the test's to be excused for.
      if (test.errors.length > 0) notes.phases = Array.from(test.errors, (_, i) => phases[i] ?? 'shared');
      return notes;
    });
  }

  /** @param {CircusBlock} root */
  #plan(root) {
    this.#root = root;
    const idOf = idMaker();
    for (const test of testsIn(root)) {
      const id = idOf(titlesOf(test).join(' > '));
      if (!this.#isSelected(id)) test.mode = 'skip';
      this.#tests.set(test, { notes: { id }, planned: !isMarkedSkip(test), phases: [] });
    }
  }

  /**
   * Older versions blame an uncaught error on whichever test is running. That is believed only of a test that takes `done`,
   * whose assertions fail in this way, and only if it started the callback that threw.
   * @param {CircusState} state
   */
  #noteUncaught(state) {
    const test = state.currentlyRunningTest;
    const progress = test && this.#tests.get(test);
    if (progress && !knowsOwners(state) && starter.getStore() !== test) progress.struck = true;
  }

  /**
   * @param {CircusEvent} event
   * @param {CircusTest} test
   */
  #follow({ name, hook }, test) {
    const progress = this.#tests.get(test);
    if (!progress) return;
    switch (name) {
      case 'test_start':
        if (progress.finished) (progress.notes.earlier ??= []).push(progress.finished);
        progress.finished = undefined;
        progress.struck = false;
        // Errors that a test starts with are those of a beforeAll.
        progress.phases = Array.from(test.errors, () => 'shared');
        break;
      case 'hook_failure':
        attribute(progress, test.errors.length - 1, 'test');
        attribute(progress, test.errors.length, hook?.type === 'beforeEach' ? 'setup' : 'teardown');
        break;
      case 'test_skip':
        if (this.#sawFailure && progress.planned && isMarkedSkip(test)) progress.notes.dropped = true;
        break;
      case 'test_done':
        attribute(progress, test.errors.length, 'test');
        if (progress.struck) progress.phases.fill('shared');
        progress.finished = attemptOf(test, progress.phases);
        this.#sawFailure ||= test.errors.length > 0;
    }
  }
}

/**
 * @param {CircusState} state
 * @returns {boolean} whether this Jest traces an uncaught error to the test that caused it
 */
function knowsOwners(state) {
  return state.processErrorGeneration !== undefined;
}

/**
 * Follows the callbacks of a test that takes `done`. Other tests are left alone, because following slows promises down.
 * @param {CircusTest} test is about to be called
 */
function traceCallbacks(test) {
  const { fn } = test;
  if (fn.length === 0) return starter.disable();
  test.fn = new Proxy(fn, {
    apply(_, self, args) {
      test.fn = fn;
      return starter.run(test, Reflect.apply, fn, self, args);
    },
  });
}

/**
 * Gives a phase to those of the first errors that have none.
 * @param {Progress} progress
 * @param {number} count
 * @param {Failure['phase']} phase
 */
function attribute({ phases }, count, phase) {
  while (phases.length < count) phases.push(phase);
}

/**
 * @param {CircusTest} test
 * @param {Failure['phase'][]} phases
 * @returns {Attempt}
 */
function attemptOf(test, phases) {
  const duration_ms = test.duration ?? 0;
  if (test.errors.length === 0) return { status: 'passed', duration_ms };
  return { status: 'failed', duration_ms, errors: Array.from(test.errors, (error, i) => ({ ...failureOf(print(error)), phase: phases[i] })) };
}

/**
 * @param {unknown} entry what was thrown, alone or paired with the place of the test
 * @returns {string} with the first line that Jest gives it in a last attempt, so that one known error matches both
 */
function print(entry) {
  const thrown = Array.isArray(entry) ? entry[0] : entry;
  const text = thrown?.stack || thrown?.message;
  if (typeof text === 'string') return text;
  return `Error: thrown: ${typeof thrown === 'string' ? `"${thrown.replace(/["\\]/g, '\\$&')}"` : inspect(thrown)}`;
}

/**
 * @param {CircusBlock} block
 * @returns {CircusTest[]}
 */
function testsIn(block) {
  return Array.from(block.children).flatMap((child) => (child.type === 'test' ? [child] : testsIn(child)));
}

/**
 * @param {CircusTest | CircusBlock} node
 * @returns {string[]}
 */
function titlesOf(node) {
  return node.parent ? [...titlesOf(node.parent), node.name] : [];
}

/**
 * @param {CircusTest} test
 * @returns {boolean}
 */
function isMarkedSkip(test) {
  return test.mode === 'skip' || test.parent.mode === 'skip';
}

module.exports = { Observer };
