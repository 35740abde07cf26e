// Tells `run` of each file's result, and takes excused failures out of the totals by which Jest bails and exits.
// The file's own result stays as it is, so every other reporter still shows them as failed.
'use strict';

const { relative } = require('node:path');
const { stripVTControlCharacters } = require('node:util');
const { failureOf } = require('../failure.cjs');
const { startSession } = require('../protocol.cjs');
const { idMaker } = require('../test-ids.cjs');
const { isSelected, keyOf } = require('./filter.cjs');
const { Namer } = require('./names.cjs');

/** @import { Selected, Stream } from '../protocol.cjs' */
/** @import { FileResult, Notes, ProjectConfig, TestResult, Totals } from './types.js' */

/** @typedef {{folder: string, selection?: Selected[], junit?: import('./names.cjs').JunitReporter}} Job */

/** @type {Job} It cannot come as the reporter's options, which Jest copies to its workers. */
let nextJob;

class FlakewardReporter {
  #job = nextJob;
  #stream = startSession('jest', this.#job.folder);
  /** @type {Namer | undefined} */
  #namer;

  /** @param {Job} job for the reporter that Jest makes next */
  static prepare(job) {
    nextJob = job;
  }

  /**
   * Jest calls this in the step in which it adds the file to the totals, so no bail can come between.
   * @param {{context: {config: ProjectConfig}}} test
   * @param {FileResult} file
   * @param {Totals} totals
   */
  onTestFileResult({ context }, file, totals) {
    const notes = file.flakewardNotes?.length === file.testResults.length ? file.flakewardNotes : undefined;
    delete file.flakewardNotes;
    this.#safely((stream) => {
      const excused = this.#tellTests(stream, context.config, file, notes);
      if (file.testExecError) stream.send({ type: 'error', ...fileError(file) });
      if (excused.length > 0) discount(excused, file, totals);
    });
  }

  /**
   * @param {unknown} _contexts
   * @param {Totals} totals
   */
  onRunComplete(_contexts, { numTotalTestSuites, testResults, runExecError }) {
    this.#safely((stream) => {
      const missing = numTotalTestSuites - testResults.length;
      if (missing > 0) stream.send({ type: 'unrun', message: `Jest stopped with ${missing} of ${numTotalTestSuites} files not run` });
      if (runExecError) stream.send({ type: 'error', ...failureOf(runExecError.stack || runExecError.message) });
      stream.end();
    });
    // After a bail, the files that were still running come in late.
    this.#stream = undefined;
  }

  /** Jest 29.0 calls this on every reporter. */
  getLastError() {}

  /** @param {(stream: Stream) => void} work */
  #safely(work) {
    try {
      if (this.#stream) work(this.#stream);
    } catch (error) {
      this.#stream?.fault(error);
      this.#stream = undefined;
    }
  }

  /**
   * @param {Stream} stream
   * @param {ProjectConfig} project
   * @param {FileResult} file
   * @param {Notes[] | undefined} allNotes which a `runner` that does not use jest-circus leaves out
   * @returns {TestResult[]} the excused tests
   */
  #tellTests(stream, project, file, allNotes) {
    const namer = (this.#namer ??= new Namer(this.#job.junit));
    const namesOf = namer.namesIn(file);
    const idOf = idMaker();
    return file.testResults.filter((test, i) => {
      const notes = allNotes?.[i] ?? { id: idOf([...test.ancestorTitles, test.title].join(' > ')) };
      if (!isSelected(this.#job.selection, project, file.testFilePath, notes.id)) return false;
      const key = keyOf(project, file.testFilePath, notes.id);
      stream.send({ type: 'test', key, id: notes.id, file: file.testFilePath, line: test.location?.line, ...namesOf(test) });
      const reason = tellAttempts(stream, key, test, notes, namer);
      if (reason !== undefined) file.failureMessage = `${file.failureMessage ?? ''}\n  Flakeward excused "${notes.id}": ${reason}\n`;
      return reason !== undefined;
    });
  }
}

/**
 * @param {Stream} stream
 * @param {string} key
 * @param {TestResult} test
 * @param {Notes} notes
 * @param {Namer} namer
 * @returns {string | undefined} why the test is excused, if it is
 */
function tellAttempts(stream, key, test, { earlier = [], phases, dropped }, namer) {
  for (const attempt of earlier) stream.send({ type: 'attempt', key, ...attempt });
  if (dropped) return undefined;

  const attempt = { type: 'attempt', key, duration_ms: test.duration ?? 0, properties: namer.propertiesOf(test) };
  if (test.status !== 'failed') {
    stream.send({ ...attempt, status: test.status === 'passed' ? 'passed' : 'skipped' });
    return undefined;
  }
  const errors = namer.errorsOf(test).map((printed, i) => ({ ...failureOf(printed), phase: phases?.[i] }));
  const isOwn = phases !== undefined && !phases.includes('shared');
  const { excused, reason = '' } = isOwn ? stream.ask(key, errors, attempt.properties) : { excused: false };
  stream.send({ ...attempt, status: 'failed', errors, excused });
  return excused ? reason : undefined;
}

/**
 * @param {FileResult} file one that could not be loaded, or whose afterAll or worker failed
 * @returns {import('../protocol.cjs').Failure}
 */
function fileError({ testFilePath, testExecError }) {
  const { message, stack } = failureOf(testExecError?.stack || '');
  const said = stripVTControlCharacters(testExecError?.message ?? '').trim();
  return { message: `${relative('.', testFilePath)} failed outside its tests\n${message.includes(said) ? message : said}`, stack };
}

/**
 * Counts excused tests as skipped.
 * @param {TestResult[]} excused
 * @param {FileResult} file
 * @param {Totals} totals
 */
function discount(excused, file, totals) {
  totals.numFailedTests -= excused.length;
  totals.numPendingTests += excused.length;
  if (excused.length === file.numFailingTests && !file.testExecError) {
    totals.numFailedTestSuites -= 1;
    totals.numPassedTestSuites += 1;
  }

  // An unmatched snapshot fails the run by itself, even one that failed no test, so only the excused tests' are taken out.
  const errors = excused.flatMap((test) => test.failureMessages).map(stripVTControlCharacters);
  const ofSnapshots = errors.filter((error) => /^Snapshot name: `/m.test(error)).length;
  const unmatched = Math.min(ofSnapshots, file.snapshot.unmatched);
  totals.snapshot.unmatched -= unmatched;
  totals.snapshot.total -= unmatched;
  if (unmatched > 0 && unmatched === file.snapshot.unmatched) totals.snapshot.filesUnmatched -= 1;
}

module.exports = FlakewardReporter;
