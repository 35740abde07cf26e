// Words tests and errors as the user's JUnit reporter would, so that rules made from its reports keep matching.
'use strict';

const { readFileSync } = require('node:fs');
const { resolve } = require('node:path');
const { inspect } = require('node:util');
const { withSource } = require('./failure.cjs');

const START = process.cwd();
const STOCK_TITLE = 'Mocha Tests';
const ERROR_TYPE = /^[\w.$\\:]+(?: \[\w+\])?: $/;

/**
 * @typedef {import('./mocha-types').Suite} Suite
 * @typedef {Record<string, unknown>} ReporterOptions
 * @typedef {{xunit: boolean, options: ReporterOptions}} Settings
 * @typedef {{suites: string[], class: string, name: string}} Names
 */

/** Follows xunit where that is the reporter, and mocha-junit-reporter otherwise. */
class Naming {
  /**
   * @param {Settings} settings
   * @param {string} version Mocha's
   */
  constructor({ xunit, options }, version) {
    this.xunit = xunit;
    this.xunitGivesFiles = !/^10\.[0-3]\./.test(version);
    this.jenkins = Boolean(options.jenkinsMode);
    this.fullSuiteTitle = Boolean(options.useFullSuiteTitle ?? this.jenkins);
    this.switched = Boolean(options.testCaseSwitchClassnameAndName ?? this.jenkins);
    this.separator = String((options.suiteTitleSeparatedBy ?? (this.jenkins && '.')) || ' ');
    this.classPrefix = String(options.jenkinsClassnamePrefix || '');
    this.rootTitle = String(options.rootSuiteTitle || 'Root Suite');
    this.reportTitle = String((xunit ? options.suiteName : options.testsuitesTitle) || STOCK_TITLE);
    this.isRegular = !xunit && this.reportTitle === STOCK_TITLE;
  }

  /**
   * @param {import('./mocha-types').Options} mochaOptions
   * @returns {Settings} plain data, which Mocha can pass to its workers
   */
  static settingsOf({ reporter, reporterOption = {} }) {
    const name = String(reporter);
    if (/multi-reporters/.test(name)) return settingsAmongSeveral(reporterOption);
    if (name === 'xunit') return { xunit: true, options: reporterOption };
    return junitSettings(/mocha-junit-reporter/.test(name) ? reporterOption : {});
  }

  /**
   * @param {Suite} suite
   * @returns {Names & {titled: string[]}} what the names of its tests share, and the fields that end in a test's title
   */
  within(suite) {
    const fullTitle = suite.fullTitle();
    // Where a report gives no file for a test outside any describe, a suite that adds nothing keeps it out of the name.
    if (this.xunit && !fullTitle && !this.xunitGivesFiles) return { suites: [this.reportTitle, ''], class: '', name: '', titled: ['name', 'suites'] };
    if (this.xunit) return { suites: [this.reportTitle], class: fullTitle, name: '', titled: ['name'] };
    const start = suite.titlePath().length > 0 ? `${fullTitle} ` : '';
    const long = this.jenkins ? [this.classPrefix, ...titlesOf(suite)].filter(Boolean).join(this.separator) : start;
    const [className, name] = this.switched ? [long, ''] : ['', long];
    const [short, all] = [this.switched ? ['name', 'suites'] : ['class'], ['class', 'name', 'suites']];
    return { suites: [this.#suiteName(suite), name], class: className, name, titled: this.jenkins ? short : all };
  }

  /**
   * @param {Names & {titled: string[]}} shared from `within`
   * @param {string} title
   * @returns {Names} those that `within` leads to
   */
  regular({ suites, class: className, name, titled }, title) {
    const filled = (/** @type {string} */ field, start = '') => (titled.includes(field) ? start + title : start);
    return { suites: [...suites.slice(0, -1), filled('suites', suites.at(-1))], class: filled('class', className), name: filled('name', name) };
  }

  /**
   * A class that ends the name is dropped only from reports that are known for Mocha's. As a suite, it is always kept.
   * @param {Names & {titled: string[]}} shared from `within`
   * @param {string} title
   * @returns {Names | undefined} a test's names, if they are not the regular ones
   */
  irregular(shared, title) {
    const { suites, class: className, name } = this.regular(shared, title);
    if (this.isRegular || !className || className === name || !name.endsWith(className)) return undefined;
    const outer = this.xunit ? suites : [...suites.slice(0, -1), name];
    return { suites: [...outer.filter((suite) => suite !== className), className], class: '', name };
  }

  /**
   * @param {unknown} thrown
   * @returns {{message: string, stack?: string}}
   */
  failure(thrown) {
    /** @type {import('./mocha-types').Thrown} */
    const error = thrown instanceof Object ? thrown : { message: inspect(thrown) };
    const [message, stack] = [String(error.message ?? '').trim(), String(error.stack ?? '').trim()];
    const printed = stack.split(/\n(?=\s+at \S)/, 1)[0] ?? '';
    const type = typeBefore(firstLine(message), firstLine(printed));
    return { message: message ? (this.xunit ? '' : type) + message : printed, stack: withSource(withWholePaths(stack.slice(printed.length + 1))) };
  }

  /** @param {Suite} suite */
  #suiteName(suite) {
    const titles = titlesOf(suite);
    while (titles.at(-1) === '') titles.pop();
    if (titles.length === 0) return this.fullSuiteTitle ? '' : this.rootTitle;
    return this.fullSuiteTitle ? [this.rootTitle, ...titles].join(this.separator) : (titles.at(-1) ?? '');
  }
}

/**
 * @param {Suite} suite
 * @returns {string[]} outermost first, without the root's
 */
function titlesOf(suite) {
  return suite.parent ? [...titlesOf(suite.parent), suite.title] : [];
}

/** @param {string} frames from which Mocha has taken the working folder */
function withWholePaths(frames) {
  return frames.replace(/(?<=^\s+at (?:[^(\n]* \()?)[\w.][^():\n]*\.\w+(?=:\d+:\d+\)?$)/gm, (path) => resolve(START, path));
}

/** @param {string} text */
function firstLine(text) {
  return (text.split('\n', 1)[0] ?? '').trim();
}

/**
 * @param {string} message
 * @param {string} printed
 * @returns {string} such as "TypeError: ", if the printed error is that and the message
 */
function typeBefore(message, printed) {
  const before = printed.endsWith(message) ? printed.slice(0, printed.length - message.length) : '';
  return ERROR_TYPE.test(before) ? before : '';
}

/**
 * @param {ReporterOptions} options
 * @returns {Settings}
 */
function junitSettings(options) {
  return { xunit: false, options: { ...options, jenkinsMode: process.env.JENKINS_MODE ?? options.jenkinsMode } };
}

/**
 * Reads the options of mocha-multi-reporters or cypress-multi-reporters.
 * @param {ReporterOptions} given
 * @returns {Settings}
 */
function settingsAmongSeveral(given) {
  const file = given.configFile && resolve(String(given.configFile));
  const config = typeof file !== 'string' ? given : /\.c?js$/.test(file) ? require(file) : JSON.parse(readFileSync(file, 'utf8'));
  const enabled = String(config.reporterEnabled ?? 'spec, xunit');
  if (enabled.includes('mocha-junit-reporter')) {
    return junitSettings({ ...config.reporterOptions, ...config.mochaJunitReporterReporterOptions });
  }
  return { xunit: /\bxunit\b/.test(enabled), options: { ...config.reporterOptions, ...config.xunitReporterOptions } };
}

module.exports = { Naming };
