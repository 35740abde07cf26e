// Every Node process under `flakeward run` loads this file first, so it only decides whether the process is a runner.
'use strict';

const { env, execArgv } = process;

/** @returns {string} the real path of the script that Node was given, with forward slashes */
function mainScript() {
  try {
    return require('node:fs').realpathSync.native(process.argv[1] ?? '').replaceAll('\\', '/');
  } catch {
    return '';
  }
}

/** @returns {string | undefined} the file of this process's adapter, which exports `attach()` */
function adapterFile() {
  // A runner's own workers are told through a variable that `workerEnv` in protocol.cjs makes.
  const employer = env.FLAKEWARD_WORKER?.split(' ', 1)[0];
  if (!env.FLAKEWARD_ADAPTER && !employer) return undefined;

  if (employer === 'node-test' || execArgv.includes('--test')) return './node-test.cjs';
  const script = mainScript();
  if (employer === 'mocha' || /\/mocha\/(bin\/_?mocha(\.js)?|lib\/cli\/cli\.c?js)$/.test(script)) return './mocha.cjs';
  if (/\/vitest\/vitest\.mjs$/.test(script)) return './vitest/attach.cjs';
  watchForJest();
  return undefined;
}

/** Any script can start Jest, as react-scripts does, so it is known by the moment at which it reads its configuration. */
function watchForJest() {
  const { prototype } = require('node:module');
  const original = prototype.require;
  /** @type {(this: NodeJS.Module, id: string) => unknown} */
  prototype.require = function (id) {
    const loaded = original.call(this, id);
    if (id !== 'jest-config' || !/[\\/]@jest[\\/]core[\\/]/.test(this.filename)) return loaded;
    try {
      return require('./jest/attach.cjs').adapted(loaded, this);
    } catch {
      return loaded;
    }
  };
}

try {
  const file = adapterFile();
  if (file) require(file).attach();
} catch {
  // An adapter that cannot start says nothing, and `run` falls back to the report.
}
