// In the main process of `node --test`: what befalls each file's process as a whole.
'use strict';

const { resolve } = require('node:path');
const { namesOf } = require('./node-test-names.cjs');
const { EXCUSE } = require('./node-test-recorder.cjs');

/**
 * @typedef {import('./node-test-types').Test} Test
 * @typedef {import('./node-test-types').FileTest} FileTest
 */

class Files {
  /** @type {WeakSet<Test>} the files that need no result of their own */
  #accounted = new WeakSet();
  /** @type {WeakSet<Test>} */
  #ended = new WeakSet();

  /**
   * @param {import('./protocol.cjs').Stream} stream
   * @param {import('./protocol.cjs').Selected[] | undefined} selection
   */
  constructor(stream, selection) {
    this.stream = stream;
    this.wanted = selection && new Set(selection.map(({ file }) => file));
  }

  /** @param {Test} test */
  created(test) {
    const file = /** @type {FileTest} */ (test);
    if (this.wanted && !this.wanted.has(resolve(file.name))) {
      this.#accounted.add(file);
      file.fn = file.report = () => {};
      return;
    }
    const { addToReport } = file;
    file.addToReport = (item) => {
      const { failedSubtests } = file;
      addToReport.call(file, item);
      if (item.type === 'test:pass' || item.type === 'test:fail') this.#accounted.add(file);
      // Node puts a file's exit code down to any failed test, even a todo, and then counts neither.
      if (item.data.todo && String(item.data.todo).startsWith(EXCUSE)) file.failedSubtests = failedSubtests;
    };
  }

  /** @param {Test} file */
  ending(file) {
    if (this.#ended.has(file)) return;
    this.#ended.add(file);
    const { error } = file;
    if (error && error.failureType !== 'subtestsFailed') {
      const how = error.signal ? `was ended by ${error.signal}` : error.exitCode ? `exited with code ${error.exitCode}` : `failed: ${error.message}`;
      this.stream.send({ type: 'error', message: `${file.name} ${how}` });
    } else if (!error && !this.#accounted.has(file)) {
      // Node counts a script that declares no tests as one.
      const key = `file ${file.name}`;
      this.stream.send({ type: 'test', key, file: resolve(file.name), ...namesOf([file.name]), id: 'file' });
      this.stream.send({ type: 'attempt', key, status: 'passed' });
    }
  }
}

module.exports = { Files };
