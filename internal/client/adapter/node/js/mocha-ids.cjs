// Identifies Mocha's tests within their files.
'use strict';

const { idMaker } = require('./test-ids.cjs');

/** @import { Suite, Test } from './mocha-types.js' */

/**
 * @param {Suite} suite
 * @returns {string} how the ids of its tests start
 */
const idStart = (suite) => [...suite.titlePath(), ''].join(' > ');

class Ids {
  /** @type {Map<string, (title: string) => string>} */
  #makers = new Map();
  /** @type {Map<Test, string>} the tests whose titles an earlier one has, with their ids */
  numbered = new Map();

  /** @param {Suite} suite */
  addAll(suite) {
    this.add(suite, suite.tests);
    for (const child of suite.suites) this.addAll(child);
  }

  /**
   * @param {Suite} suite
   * @param {Test[]} tests
   */
  add(suite, tests) {
    const start = idStart(suite);
    let [file, idOf] = [tests[0]?.file, this.#maker(tests[0]?.file, start)];
    for (const test of tests) {
      if (test.file !== file) idOf = this.#maker((file = test.file), start);
      const title = idOf(test.title);
      if (title !== test.title) this.numbered.set(test, start + title);
    }
  }

  /** @param {Test} test */
  of(test) {
    return this.numbered.get(test) ?? idStart(test.parent) + test.title;
  }

  /**
   * @param {string | undefined} file
   * @param {string} start
   */
  #maker(file, start) {
    const key = `${file}\n${start}`;
    const maker = this.#makers.get(key) ?? idMaker();
    this.#makers.set(key, maker);
    return maker;
  }
}

module.exports = { Ids, idStart };
