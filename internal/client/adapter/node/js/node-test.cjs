// The adapter for `node --test`. Node's public events come too late to change its count, so this wraps a few methods of
// the class behind each test, hook, suite and file. An async hook hands over its first instance.
'use strict';

const { createHook, executionAsyncResource } = require('node:async_hooks');
const { resolve } = require('node:path');
const { Recorder } = require('./node-test-recorder.cjs');
const { joinSession, startSession } = require('./protocol.cjs');

const OLDEST = { major: 20, minor: 17 };
const NEWEST = 24;

/**
 * @typedef {import('./protocol.cjs').Stream} Stream
 * @typedef {import('./node-test-types').Test} Test
 */

function attach() {
  if (process.execArgv.includes('--watch')) return;
  const isMain = process.execArgv.includes('--test');
  // Node's own mark tells a test file from a process that global set-up started.
  if (isMain === Boolean(process.env.NODE_TEST_CONTEXT)) return;
  const stream = isMain ? startSession('node-test') : joinSession();
  if (!stream) return;
  const { node } = process.versions;
  if (!isKnown(node)) return stream.fault(`it knows Node ${OLDEST.major}.${OLDEST.minor} to ${NEWEST}, and this is ${node}`);
  if (isMain && !process.execArgv.some((arg) => /test-isolation=none$|^none$/.test(arg))) Object.assign(process.env, stream.workerEnv());
  if (isMain && stream.selection()) require('./node-test-reports.cjs').divertReports(stream);
  const file = isMain ? undefined : resolve(process.argv[1] ?? '');
  // Under --test-isolation=none, Node 24 loads this file from inside the root test.
  const current = executionAsyncResource();
  if (current.constructor?.name === 'Test') return watch(/** @type {Test} */ (current), stream, file);
  const hook = createHook({
    init(_id, type, _trigger, resource) {
      if (type !== 'Test' || resource.constructor.name !== 'Test') return;
      hook.disable();
      watch(/** @type {Test} */ (resource), stream, file);
    },
  }).enable();
}

/** @param {string} version is not left to localeCompare, whose first call would slow the start of every test file */
function isKnown(version) {
  const [major = 0, minor = 0] = version.split('.').map(Number);
  return major === OLDEST.major ? minor >= OLDEST.minor : major > OLDEST.major && major <= NEWEST;
}

/**
 * @param {Test} root may still be under construction
 * @param {Stream} stream
 * @param {string | undefined} file is unset in the main process
 */
function watch(root, stream, file) {
  let broken = false;
  /** @param {() => void} action */
  const guarded = (action) => {
    try {
      if (!broken) action();
    } catch (error) {
      broken = true;
      stream.fault(error);
    }
  };
  guarded(() => {
    const selection = stream.selection();
    const recorder = new Recorder(stream, selection, file);
    const files = file ? undefined : new (require('./node-test-files.cjs').Files)(stream, selection);
    const watcherOf = (/** @type {Test} */ test) => (files && test.constructor.name === 'FileTest' ? files : recorder);
    let ended = false;
    wrapMethods(Object.getPrototypeOf(root), guarded, {
      created: (test) => watcherOf(test).created(test),
      failing: (test, error) => recorder.failing(test, error),
      ending(test) {
        if (test !== root) return watcherOf(test).ending(test);
        recorder.rootEnding(root);
        ended = true;
      },
    });
    process.on('exit', () => {
      guarded(() => recorder.exiting(root));
      if (ended && !file) stream.end();
      else stream.flush();
    });
  });
}

/**
 * @param {Test} prototype
 * @param {(action: () => void) => void} guarded
 * @param {import('./node-test-types').Listeners} on
 */
function wrapMethods(prototype, guarded, on) {
  const { createSubtest, fail, getRunArgs, postRun, runHook } = prototype;
  if (![createSubtest, fail, getRunArgs, postRun, runHook].every((method) => typeof method === 'function')) {
    throw new Error('the test runner of this Node is not as expected');
  }
  /** @type {WeakMap<object, Test>} */
  const owners = new WeakMap();
  prototype.createSubtest = function (...args) {
    const test = createSubtest.apply(this, args);
    guarded(() => on.created(test));
    return test;
  };
  prototype.fail = function (error) {
    guarded(() => on.failing(this, error));
    fail.call(this, error);
  };
  prototype.postRun = function (error) {
    guarded(() => on.ending(this));
    postRun.call(this, error);
  };
  prototype.getRunArgs = function () {
    const args = getRunArgs.call(this);
    owners.set(args, this);
    return args;
  };
  // Node drops the error of a test's afterEach or after hook when the test has failed already.
  prototype.runHook = function (name, args) {
    const done = runHook.call(this, name, args);
    const test = owners.get(args);
    if (test?.error) done.catch((error) => guarded(() => on.failing(test, error)));
    return done;
  };
}

module.exports = { attach };
