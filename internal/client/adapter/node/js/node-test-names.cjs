// Words tests and errors as Node's junit reporter would, so that rules made from its reports keep matching.
'use strict';

const { inspect } = require('node:util');
const { withSource } = require('./failure.cjs');

/**
 * @typedef {import('./node-test-types').Test} Test
 * @typedef {import('./node-test-types').TestError} TestError
 */

const keepsLineBreaks = Number.parseInt(process.versions.node, 10) >= 24;

/**
 * @param {string} text
 * @returns {string} what is read back from an attribute. The reporter escapes quotes twice.
 */
function asAttribute(text) {
  return (keepsLineBreaks ? text : text.replaceAll('\n', '')).replaceAll('"', '&quot;');
}

/**
 * @param {Test} test
 * @returns {string[]} the names of its suites and parent tests, then its own
 */
function titlesOf(test) {
  return test.parent ? [...titlesOf(test.parent), test.name] : [];
}

/**
 * @param {Test} test
 * @returns {string} its titles as an id has them
 */
function joinedTitles({ parent, name }) {
  return parent?.parent ? `${joinedTitles(parent)} > ${name}` : name;
}

/** @param {string[]} titles */
function namesOf(titles) {
  const suites = titles.map(asAttribute);
  return { id: titles.join(' > '), name: suites.pop(), class: 'test', suites };
}

/**
 * @param {Test} parent
 * @returns {import('./protocol.cjs').Template} for those of its tests whose titles are plain
 */
function templateOf(parent) {
  const { id, suites } = namesOf([...titlesOf(parent), '']);
  return { id, suites, class: 'test', name: '', titled: ['id', 'name'] };
}

/** @param {string} title */
function isPlain(title) {
  return !title.includes('"') && !title.includes('\n');
}

/**
 * @param {TestError} error
 * @returns {{message: string, stack?: string}}
 */
function failureOf(error) {
  const said = String(error.message).trim();
  const line = asAttribute(said);
  const frames = (/** @type {unknown} */ stack) => /^\s+at \S[^]*/m.exec(String(stack))?.[0];
  // With a stack of its own, the wrapper is printed with its type, and the report's reader prefers that.
  const printed = frames(error.stack) && line === said ? `${error.name} [${error.code}]: ${said}` : line;
  const { cause } = error;
  const causeSaid = cause instanceof Error ? cause.message.trim() : typeof cause === 'string' ? cause : cause && inspect(cause);
  const detail = causeSaid && causeSaid !== line ? `\n${causeSaid}` : '';
  return { message: printed + detail, stack: withSource(frames(cause instanceof Error ? cause.stack : error.stack) ?? '') };
}

module.exports = { failureOf, isPlain, joinedTitles, namesOf, templateOf, titlesOf };
