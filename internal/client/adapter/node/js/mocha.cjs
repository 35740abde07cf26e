// The Mocha adapter. It wraps the public methods through which Mocha's command line runs tests, and listens to the runner's events.
'use strict';

const { existsSync, realpathSync } = require('node:fs');
const { join, resolve } = require('node:path');
const { Naming } = require('./mocha-names.cjs');
const { Recorder } = require('./mocha-recorder.cjs');
const { joinSession, startSession } = require('./protocol.cjs');

const OLDEST = 10;
const NEWEST = 12;
const SCRIPT = /^(.*)[\\/](?:bin|lib[\\/]cli|lib[\\/](nodejs))[\\/](?:_?mocha|cli|worker)(?:\.c?js)?$/;

/**
 * @typedef {import('./protocol.cjs').Stream} Stream
 * @typedef {import('./mocha-types').Mocha} Mocha
 * @typedef {import('./mocha-types').MochaClass} MochaClass
 * @typedef {import('./mocha-types').Runner} Runner
 */

/** One Mocha instance: that of the command line or, under --parallel, a worker's for one file. */
class Run {
  /**
   * @param {Stream} stream
   * @param {Mocha} mocha
   */
  constructor(stream, mocha) {
    this.stream = stream;
    this.mocha = mocha;
    this.isWorker = mocha.options.isWorker === true;
    // A rerun replaces the reporter, so workers are told of the user's.
    mocha.options.flakewardNaming ??= Naming.settingsOf(mocha.options);
    this.naming = new Naming(mocha.options.flakewardNaming, mocha.version);
    this.selection = stream.selection();
    if (this.selection && !this.isWorker) this.#prepareRerun(this.selection);
    if (!this.isWorker && mocha.options.parallel) Object.assign(process.env, stream.workerEnv());
  }

  /** @param {Runner} runner has not started yet */
  watch(runner) {
    const recorder = new Recorder(this.stream, runner, this.mocha.options, this.naming);
    if (runner.isParallelMode()) {
      recorder.watchWorkers();
    } else {
      delete process.env.FLAKEWARD_WORKER;
      recorder.watchTests(this.selection);
    }
  }

  /** @param {unknown} error ended the run: a file did not load, or a global teardown threw */
  broke(error) {
    // The main process hears of a worker's error, and reports it.
    if (this.isWorker) return;
    this.stream.send({ type: 'error', ...this.naming.failure(error) });
    this.stream.end();
  }

  ended() {
    if (this.isWorker) this.stream.flush();
    else this.stream.end();
  }

  /**
   * Without --parallel every file is still loaded, since any of them may add root hooks.
   * @param {import('./protocol.cjs').Selected[]} selection
   */
  #prepareRerun(selection) {
    const { mocha } = this;
    const wanted = new Set(selection.map((test) => test.file));
    const files = mocha.files.filter((file) => wanted.has(resolve(file)));
    if (files.length === 0 || mocha.options.parallel) mocha.files = files;
    if (files.length === 0) Object.assign(mocha.options, { enableGlobalSetup: false, enableGlobalTeardown: false, delay: false });
    mocha.options.failZero = false;
    mocha.reporter('spec');
  }
}

/**
 * @param {MochaClass} Mocha
 * @param {Stream} [workerStream]
 * @returns {(mocha: Mocha) => Run | undefined} finds the run of an instance, unless a test or a plug-in made it
 */
function runFinder(Mocha, workerStream) {
  /** @type {WeakMap<Mocha, Run | undefined>} */
  const runs = new WeakMap();
  /** @param {Mocha} mocha */
  const begin = (mocha) => {
    const { isWorker, spec, watch, dryRun } = mocha.options;
    if (!spec || watch || dryRun) return undefined;
    const stream = isWorker ? workerStream : startSession('mocha');
    try {
      checkVersion(Mocha.prototype.version);
      return stream && new Run(stream, mocha);
    } catch (error) {
      stream?.fault(error);
      return undefined;
    }
  };
  return (mocha) => {
    if (!runs.has(mocha)) runs.set(mocha, begin(mocha));
    return runs.get(mocha);
  };
}

/** @param {string} version */
function checkVersion(version) {
  const major = Number.parseInt(version, 10);
  if (!(major >= OLDEST && major <= NEWEST)) throw new Error(`it knows Mocha ${OLDEST} to ${NEWEST}, and this is ${version}`);
}

/**
 * @param {MochaClass} Mocha
 * @param {(mocha: Mocha) => Run | undefined} runOf
 */
function wrapMethods({ prototype }, runOf) {
  // Mocha 10 swallows the error of a global teardown, and exits 0.
  for (const method of /** @type {const} */ (['loadFilesAsync', 'runGlobalTeardown'])) {
    const original = prototype[method];
    prototype[method] = function (...args) {
      const current = runOf(this);
      return original.apply(this, args).catch((error) => {
        current?.broke(error);
        throw error;
      });
    };
  }
  const { run } = prototype;
  prototype.run = function (done) {
    const current = runOf(this);
    if (!current) return run.call(this, done);
    const runner = run.call(this, (failures) => {
      current.ended();
      done?.(failures);
    });
    try {
      current.watch(runner);
    } catch (error) {
      current.stream.fault(error);
    }
    return runner;
  };
}

function attach() {
  const [, root, isWorker] = SCRIPT.exec(realpathSync(process.argv[1] ?? '')) ?? [];
  if (!root) return;
  const library = join(root, 'lib', 'mocha');
  const stream = isWorker ? joinSession() : undefined;
  /** @param {MochaClass} Mocha */
  const adapt = (Mocha) => wrapMethods(Mocha, runFinder(Mocha, stream));
  if (!existsSync(`${library}.cjs`)) adapt(require(`${library}.js`));
  else if (isWorker || hasOtherPreloads()) adapt(require(`${library}.cjs`));
  else whenLoaded(`${library}.cjs`, adapt);
}

/** Any of them could add a loader, whose files `whenLoaded` does not see. */
function hasOtherPreloads() {
  const options = [...process.execArgv, process.env.NODE_OPTIONS].join(' ');
  return options.match(/(?<![\w-])(?:-r|--require|--import|--loader|--experimental[-_]\w+)\b/g)?.length !== 1;
}

/**
 * Mocha 12 is partly ES modules, which Node loads much more slowly for a `require` than for Mocha's own `import`.
 * @param {string} file
 * @param {(exported: MochaClass) => void} use
 */
function whenLoaded(file, use) {
  const prototype = /** @type {NodeJS.Module & {load(name: string): void}} */ (Object.getPrototypeOf(module));
  const { load } = prototype;
  prototype.load = function (name) {
    if (name === file) prototype.load = load;
    load.call(this, name);
    try {
      if (name === file) use(this.exports);
    } catch {
      // As in preload.cjs, an adapter that cannot start says nothing.
    }
  };
}

module.exports = { attach };
