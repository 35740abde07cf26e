// Reads a test's attempts and errors from its result.
'use strict';

const { stripVTControlCharacters } = require('node:util');
const { failureOf } = require('../failure.cjs');

/** @import { Failure } from '../protocol.cjs' */
/** @import { Task, TaskError } from './types.js' */

/** @typedef {{status: string, self_skipped?: boolean, duration_ms?: number, errors?: Failure[], properties?: Record<string, string>}} Attempt */

/**
 * @param {Task} test
 * @returns {Attempt[]} none for a test that did not get to its end
 */
function attemptsOf({ mode, result, annotations }) {
  if (result?.state === 'skip') return [{ status: 'skipped', self_skipped: true }];
  if (result?.state !== 'pass' && result?.state !== 'fail') return ['skip', 'todo'].includes(mode) || result?.state === 'todo' ? [{ status: 'skipped' }] : [];
  const errors = (result.errors ?? []).map(failureFrom);
  const failed = result.state === 'fail';
  const failures = Math.min((result.retryCount ?? 0) + Number(failed), errors.length);
  /** @type {Attempt[]} */
  const attempts = shareOut(errors, failures).map((share) => ({ status: 'failed', errors: share }));
  if (!failed || attempts.length === 0) attempts.push({ status: failed ? 'failed' : 'passed' });

  const properties = annotations?.length ? Object.fromEntries(annotations.map(({ type, message }) => [type, message])) : undefined;
  const duration_ms = (result.duration ?? 0) / attempts.length;
  return attempts.map((attempt) => ({ ...attempt, duration_ms, properties }));
}

/**
 * Vitest keeps the errors of all attempts in one list. A known error must match every one, whichever attempt has it.
 * @param {Failure[]} errors
 * @param {number} count
 * @returns {Failure[][]}
 */
function shareOut(errors, count) {
  const start = (/** @type {number} */ i) => Math.floor((i * errors.length) / count);
  return Array.from({ length: count }, (_, i) => errors.slice(start(i), start(i + 1)));
}

/**
 * @param {TaskError | string} error
 * @returns {Failure}
 */
function failureFrom(error) {
  if (typeof error !== 'object' || error === null) return { message: String(error) };
  const type = error.name || error.nameStr || '';
  const said = String(error.message ?? '');
  const headline = /^[\w.$\\:]+( \[\w+\])?$/.test(type) ? `${type}: ${said}` : said;
  const message = stripVTControlCharacters([headline, error.diff].filter(Boolean).join('\n\n'));
  return { message, stack: failureOf(String(error.stack ?? '')).stack };
}

module.exports = { attemptsOf, failureFrom };
