// The client of docs/adapter-protocol.md. It is synchronous, so it needs no timer, and it takes what it uses from Node
// when it loads, before a test can replace it.
'use strict';

const { existsSync, openSync, readFileSync, readSync, writeSync } = require('node:fs');
const { join } = require('node:path');

const { parse, stringify } = JSON;
const { wait } = Atomics;
const { Buffer } = require('node:buffer');
const nanoseconds = process.hrtime.bigint;
const sleeper = new Int32Array(new SharedArrayBuffer(4));

const PATIENCE_NS = 10_000_000_000n;
const BUFFER_LIMIT = 1 << 16;
/** How many passes an adapter may hold back. If they are lost, those tests did not run. */
const PASSES_LIMIT = 250;

/**
 * @typedef {{message: string, stack?: string, phase?: 'setup' | 'test' | 'teardown' | 'shared'}} Failure
 * @typedef {{excused: boolean, reason?: string}} Answer
 * @typedef {{type: string, [field: string]: unknown}} Event
 * @typedef {{file?: string, id: string, suites: string[], class: string, name: string, titled: string[]}} Template
 * @typedef {{runner: string, file: string, id: string, key?: string}} Selected
 */

/** One process's side of the conversation with `run`. No method throws. */
class Stream {
  #events;
  #answers;
  #pending = '';
  #planned = 0;
  #received = Buffer.alloc(0);
  #position = 0;
  #asking = true;

  /**
   * @param {string} folder
   * @param {string} runner
   * @param {string} [session] the name of the stream that this one works for
   */
  constructor(folder, runner, session) {
    this.folder = folder;
    this.runner = runner;
    this.name = `${runner}-${process.pid}-${nanoseconds().toString(36)}`;
    this.session = session ?? this.name;
    this.#answers = openSync(join(folder, `${this.name}.answers`), 'wx+');
    this.#events = openSync(join(folder, `${this.name}.events`), 'ax');
    this.send({ type: 'start', protocol: 1, runner, session });
    this.flush();
  }

  /** @param {Event} event is buffered, unless it tells of a failure or of the end */
  send(event) {
    this.#pending += `${stringify(event)}\n`;
    const routine = event.type === 'test' || event.type === 'tests' || (event.type === 'attempt' && event.status !== 'failed');
    if (!routine || this.#pending.length > BUFFER_LIMIT) this.flush();
  }

  /**
   * Plans tests that differ only in their titles.
   * @param {Template} template
   * @param {string[]} titles
   * @returns {number} that of the first. The others follow it.
   */
  plan(template, titles) {
    const first = this.#planned;
    this.#planned += titles.length;
    this.send({ type: 'tests', key: this.keyOf(''), first, ...template, titles });
    return first;
  }

  /** @param {number | ''} number from `plan` */
  keyOf(number) {
    return `${this.name}-${number}`;
  }

  /**
   * Tells of a passed attempt for each test.
   * @param {number[]} numbers from `plan`
   * @param {number[]} microseconds
   */
  pass(numbers, microseconds) {
    this.send({ type: 'passes', key: this.keyOf(''), numbers, microseconds });
  }

  /** @returns {boolean} whether all was written. While a test has mocked the file system, events wait for the next flush. */
  flush() {
    try {
      const bytes = Buffer.from(this.#pending);
      for (let done = 0; done < bytes.length; ) done += writeSync(this.#events, bytes, done);
      this.#pending = '';
      return true;
    } catch {
      return false;
    }
  }

  /**
   * @param {string} key
   * @param {Failure[]} errors
   * @param {Record<string, string>} [properties] those of the attempt
   * @returns {Answer} whether the failure may be taken out of the runner's count
   */
  ask(key, errors, properties) {
    if (!this.#asking || !this.flush()) return { excused: false };
    try {
      this.send({ type: 'ask', key, errors, properties });
      const answer = parse(this.#nextAnswer());
      return { excused: answer.excused === true, reason: answer.reason };
    } catch {
      // A late answer would be taken for that of the next question.
      this.#asking = false;
      return { excused: false };
    }
  }

  /** @param {unknown} cause why the adapter leaves the runner alone from here on */
  fault(cause) {
    this.#asking = false;
    this.send({ type: 'fault', message: cause instanceof Error ? cause.message : String(cause) });
  }

  end() {
    this.send({ type: 'end' });
  }

  /** @returns {{FLAKEWARD_WORKER: string}} the variable with which a worker of this session can call `joinSession` */
  workerEnv() {
    return { FLAKEWARD_WORKER: `${this.runner} ${this.session} ${this.folder}` };
  }

  /** @returns {Selected[] | undefined} in a rerun, this runner's tests, which may be none */
  selection() {
    return readSelection(this.folder, this.runner);
  }

  /** @returns {string} */
  #nextAnswer() {
    const deadline = nanoseconds() + PATIENCE_NS;
    const chunk = Buffer.alloc(4096);
    while (!this.#received.includes('\n')) {
      const count = readSync(this.#answers, chunk, 0, chunk.length, this.#position);
      this.#position += count;
      this.#received = Buffer.concat([this.#received, chunk.subarray(0, count)]);
      if (count > 0) continue;
      if (nanoseconds() > deadline) throw new Error('no answer');
      wait(sleeper, 0, 0, 2);
    }
    const end = this.#received.indexOf('\n');
    const line = this.#received.toString('utf8', 0, end);
    this.#received = this.#received.subarray(end + 1);
    return line;
  }
}

/** Workers, of which there can be one for each test file, never need this file. */
function taskCacheObjection() {
  return require('./task-cache.cjs').taskCacheObjection();
}

/**
 * Starts a session, and hides `run` from the processes that tests start.
 * @param {string} runner
 * @param {string | undefined} [folder]
 * @returns {Stream | undefined} nothing outside `run`, when its folder is gone, or inside a task that may be cached
 */
function startSession(runner, folder = process.env.FLAKEWARD_ADAPTER) {
  delete process.env.FLAKEWARD_ADAPTER;
  const stream = open(folder, runner);
  const objection = taskCacheObjection();
  if (!objection) return stream;
  stream?.fault(objection);
  return undefined;
}

/**
 * For an adapter that learns only later whether tests will run: hides `run` at once, and keeps its folder for `startSession`.
 * @param {string} runner
 * @param {string} [objection] why the adapter cannot work with this runner, if so
 * @returns {string | undefined} nothing when the runner must be left alone
 */
function reserveSession(runner, objection = taskCacheObjection()) {
  const folder = process.env.FLAKEWARD_ADAPTER;
  delete process.env.FLAKEWARD_ADAPTER;
  if (!objection) return folder && existsSync(folder) ? folder : undefined;
  open(folder, runner)?.fault(objection);
  return undefined;
}

/**
 * @param {string} folder
 * @param {string} runner
 * @returns {Selected[] | undefined} in a rerun, the runner's tests, which may be none
 */
function readSelection(folder, runner) {
  const file = join(folder, 'select.json');
  if (!existsSync(file)) return undefined;
  /** @type {Selected[]} */
  const all = parse(readFileSync(file, 'utf8')) ?? [];
  return all.filter((test) => test.runner === runner);
}

/**
 * Joins the session of the process that started this worker, and hides it from the processes that tests start.
 * @param {string | undefined} [invitation] the value that `workerEnv` gave
 * @returns {Stream | undefined} nothing unless this process is a worker
 */
function joinSession(invitation = process.env.FLAKEWARD_WORKER) {
  delete process.env.FLAKEWARD_WORKER;
  const [runner = '', session, ...folder] = (invitation ?? '').split(' ');
  return open(folder.join(' '), runner, session);
}

/**
 * @param {string | undefined} folder
 * @param {string} runner
 * @param {string} [session]
 * @returns {Stream | undefined}
 */
function open(folder, runner, session) {
  try {
    return folder ? new Stream(folder, runner, session) : undefined;
  } catch {
    return undefined;
  }
}

module.exports = { PASSES_LIMIT, Stream, joinSession, readSelection, reserveSession, startSession };
