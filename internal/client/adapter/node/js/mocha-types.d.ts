// The parts of Mocha that the adapter uses, as they are in versions 10 to 12.

import type { EventEmitter } from 'node:events';
import type { Settings } from './mocha-names.cjs';

export interface Options {
  /** Only the command line sets it. */
  spec?: string[];
  files?: string[];
  isWorker?: boolean;
  parallel?: boolean;
  watch?: boolean;
  dryRun?: boolean;
  bail?: boolean;
  failZero?: boolean;
  grep?: RegExp;
  invert?: boolean;
  reporter?: unknown;
  reporterOption?: Record<string, unknown>;
  flakewardNaming?: Settings;
}

export interface Mocha {
  version: string;
  options: Options;
  files: string[];
  reporter(name: string): Mocha;
  loadFilesAsync(...args: unknown[]): Promise<void>;
  runGlobalTeardown(...args: unknown[]): Promise<void>;
  run(done?: (failures: number) => void): Runner;
}

export interface MochaClass {
  prototype: Mocha;
}

export interface Suite {
  title: string;
  root: boolean;
  parent?: Suite;
  tests: Test[];
  suites: Suite[];
  hasOnly(): boolean;
  fullTitle(): string;
  titlePath(): string[];
}

/** A test, a hook, or the stand-in for an error outside both. */
export interface Runnable {
  type?: 'test' | 'hook';
  title: string;
  fullTitle(): string;
}

export interface Test extends Runnable {
  parent: Suite;
  file?: string;
  body: string;
  /** Set when the test takes `done`. */
  async?: number;
  duration?: number;
  isPending(): boolean;
  retries(count: number): void;
  retriedTest(): Test | undefined;
  run(done: (error?: unknown) => void): void;
}

export interface Runner extends EventEmitter {
  suite: Suite;
  failures: number;
  currentRunnable?: Runnable;
  isParallelMode(): boolean;
}

/** What Mocha passes with a failure. */
export interface Thrown {
  message?: unknown;
  stack?: unknown;
  code?: unknown;
  uncaught?: boolean;
}
