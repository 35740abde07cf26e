// Gets hold of the Vitest that the command line is about to start. It takes no plugin or reporter from the environment, and
// --reporter would replace the user's, so the way in is the `onInit` of its built-in reporters.
'use strict';

const { copyFileSync, realpathSync } = require('node:fs');
const Module = require('node:module');
const { dirname, join } = require('node:path');
const { pathToFileURL } = require('node:url');
const { readSelection, reserveSession, startSession } = require('../protocol.cjs');
const { Names } = require('./names.cjs');
const { Recorder } = require('./recorder.cjs');
const { limitTo, withoutCoverage } = require('./rerun.cjs');

/** @import { Selected } from '../protocol.cjs' */
/** @import { Reporter, ReporterClass, Vitest } from './types.js' */

/** @typedef {Record<string, ReporterClass> & {default: ReporterClass, junit: ReporterClass}} BuiltIns */

const MAJORS = [2, 3, 4];

function attach() {
  const home = dirname(realpathSync(String(process.argv[1])));
  const { version } = require(join(home, 'package.json'));
  const major = Number.parseInt(version, 10);
  const folder = reserveSession('vitest', MAJORS.includes(major) ? undefined : `it does not know Vitest ${version}`);
  if (!folder) return;

  const selection = readSelection(folder, 'vitest');
  if (selection) process.argv = withoutCoverage(process.argv);
  // Vitest's modules can only be imported asynchronously, so its start waits for that.
  const { runMain } = Module;
  Module.runMain = (...args) => {
    Module.runMain = runMain;
    builtInReporters(home, major)
      .then((builtIns) => listenForInit(builtIns, (vitest) => enter(vitest, { major, builtIns, folder, selection })))
      .catch((error) => startSession('vitest', folder)?.fault(error))
      .finally(() => runMain(...args));
  };
}

/**
 * @param {string} home
 * @param {number} major
 * @returns {Promise<BuiltIns>}
 */
async function builtInReporters(home, major) {
  const from = async (/** @type {string} */ entry) => (await import(pathToFileURL(join(home, 'dist', entry)).href)).ReportersMap;
  // They moved during version 4, after which the old entry prints a warning.
  return (major >= 4 && (await from('node.js'))) || from('reporters.js');
}

/**
 * @param {BuiltIns} builtIns
 * @param {(vitest: Vitest) => void} listener is called once
 */
function listenForInit(builtIns, listener) {
  /** @type {Reporter[] | undefined} */
  let dismissed;
  for (const { prototype } of new Set(Object.values(builtIns))) {
    const { onInit } = prototype;
    prototype.onInit = function (vitest) {
      if (!dismissed) {
        const before = vitest.reporters;
        listener(vitest);
        dismissed = before.filter((reporter) => !vitest.reporters.includes(reporter));
      }
      // One that a rerun does without must not empty its file.
      return dismissed.includes(this) ? undefined : onInit?.call(this, vitest);
    };
  }
}

/**
 * @param {Vitest} vitest
 * @param {{major: number, builtIns: BuiltIns, folder: string, selection?: Selected[]}} start
 */
function enter(vitest, { major, builtIns, folder, selection }) {
  if (vitest.mode !== 'test' || vitest.config.watch || vitest.config.mergeReports) return;
  const stream = startSession('vitest', folder);
  if (!stream) return;
  try {
    const junit = vitest.reporters.find((reporter) => reporter instanceof builtIns.junit);
    const names = new Names(vitest.config.root, junit?.options ?? {}, major);
    if (selection) {
      limitTo(selection, vitest, names);
      const ConsoleReporter = Object.getPrototypeOf(builtIns.default);
      vitest.reporters = vitest.reporters.filter((reporter) => reporter instanceof ConsoleReporter);
    }
    for (const project of vitest.projects) {
      const { config } = project;
      if (config.bail && !config.browser?.enabled) config.setupFiles = [...config.setupFiles, bailSetup(project, stream)];
    }
    new Recorder(vitest, stream, names, selection).listen();
  } catch (error) {
    stream.fault(error);
  }
}

/**
 * Vitest 2 takes any path that contains the name of its `cacheDir`, such as `.cache`, for a file in that folder.
 * @param {Vitest['projects'][number]} project
 * @param {import('../protocol.cjs').Stream} stream
 * @returns {string} with a query that makes Vitest run it for every test file. Node would run it once for each worker.
 */
function bailSetup({ vitenode }, { folder, name }) {
  const cacheDir = vitenode?.options.deps?.cacheDir;
  const own = join(__dirname, 'bail.mjs');
  const file = cacheDir && own.includes(cacheDir) ? join(folder, `${name}.mjs`) : own;
  if (file !== own) copyFileSync(own, file);
  return `${file.replaceAll('\\', '/')}?inline`;
}

module.exports = { attach };
