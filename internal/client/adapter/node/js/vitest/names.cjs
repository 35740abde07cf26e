// Identifies tests, and names them as Vitest's JUnit reporter does, since rules and history go by those names.
'use strict';

const { relative, resolve } = require('node:path');
const { idMaker } = require('../test-ids.cjs');

/** @import { File, JunitOptions, Task } from './types.js' */

/** @typedef {{key: string, id: string, file: string, line?: number, suites: string[], class: string, name: string, tags?: string[]}} Facts */

class Names {
  #root;
  #junit;
  /** @type {WeakMap<File, Map<Task, Facts>>} */
  #files = new WeakMap();

  /**
   * @param {string} root
   * @param {JunitOptions} junit
   * @param {number} major Vitest's version. The template came with 3, and the plain class name went with 4.
   */
  constructor(root, { classname, classnameTemplate }, major) {
    this.#root = root;
    this.#junit = { classname: major < 4 ? classname : undefined, classnameTemplate: major >= 3 ? classnameTemplate : undefined };
  }

  /**
   * @param {string | undefined} project
   * @param {string} file
   * @returns {string} how the keys of the file's tests start. The root tells apart the runners of one command.
   */
  keyStart(project, file) {
    return `${this.#root}\n${project ?? ''}\n${resolve(file)}\n`;
  }

  /**
   * @param {File} file
   * @returns {Map<Task, Facts>} its tests, in the order in which they were declared
   */
  testsIn(file) {
    const tests = this.#files.get(file) ?? this.#describe(file);
    this.#files.set(file, tests);
    return tests;
  }

  /**
   * @param {File} file
   * @returns {Map<Task, Facts>}
   */
  #describe(file) {
    const path = relative(this.#root, file.filepath).replaceAll('\\', '/');
    const common = { file: resolve(file.filepath), suites: [path], class: this.#classOf(file, path) };
    const keyStart = this.keyStart(file.projectName, file.filepath) + (file.meta?.typecheck ? 'types\n' : '');
    const idOf = idMaker();
    const tests = new Map();
    /** @type {(task: Task, titles: string[]) => void} */
    const visit = (task, titles) => {
      if (task.tasks) return task.tasks.forEach((child) => visit(child, [...titles, child.name]));
      const id = idOf(titles.join(' > '));
      const name = titles.reduce((above, title) => (above ? `${above} > ${title}` : title), '');
      tests.set(task, { key: keyStart + id, id, line: task.location?.line, name, tags: task.tags, ...common });
    };
    visit(file, []);
    return tests;
  }

  /**
   * @param {File} file
   * @param {string} path
   * @returns {string}
   */
  #classOf({ name: filename, filepath }, path) {
    const { classnameTemplate, classname } = this.#junit;
    if (typeof classnameTemplate === 'function') return classnameTemplate({ filename, filepath });
    return classnameTemplate?.replaceAll('{filename}', filename).replaceAll('{filepath}', filepath) ?? classname ?? path;
  }
}

module.exports = { Names };
