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
  /** @type {Map<string, Test[]>} by how their ids start */
  #siblings = new Map();
  /** @type {Map<Test, string>} the tests whose titles an earlier one in their file has, with their ids */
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
    const siblings = (this.#siblings.get(start) ?? []).concat(tests);
    this.#siblings.set(start, siblings);
    if (new Set(siblings.map((test) => test.title)).size === siblings.length) return;
    for (const file of new Set(tests.map((test) => test.file))) {
      const idOf = idMaker();
      for (const test of siblings.filter((sibling) => sibling.file === file)) {
        const title = idOf(test.title);
        if (title !== test.title) this.numbered.set(test, start + title);
      }
    }
  }

  /** @param {Test} test */
  of(test) {
    return this.numbered.get(test) ?? idStart(test.parent) + test.title;
  }
}

module.exports = { Ids, idStart };
