// The parts of Vitest that the adapter uses. They are the same in 2, 3 and 4, apart from those marked as optional.

export interface TaskError {
  name?: string;
  nameStr?: string;
  message?: unknown;
  stack?: string;
  diff?: string;
}

export interface Result {
  state: string;
  duration?: number;
  retryCount?: number;
  errors?: (TaskError | string)[];
  note?: string;
}

export interface Task {
  id: string;
  type: string;
  name: string;
  mode: string;
  file: File;
  suite?: Task;
  tasks?: Task[];
  result?: Result;
  meta?: { typecheck?: boolean };
  location?: { line: number };
  tags?: string[];
  annotations?: { type: string; message: string }[];
  logs?: { type: string; content: string; taskId: string; time: number; size: number }[];
}

export interface File extends Task {
  filepath: string;
  projectName?: string;
}

/** How a worker tells of a change to a task. */
export type Update = [id: string, result: Result | undefined, meta: unknown];

export interface Specification {
  moduleId?: string;
  project?: Project;
  0?: Project;
  1?: string;
}

export interface Config {
  root: string;
  name?: string;
  watch?: boolean;
  mergeReports?: string;
  bail?: number;
  retry?: unknown;
  shard?: unknown;
  passWithNoTests?: boolean;
  dangerouslyIgnoreUnhandledErrors?: boolean;
  testNamePattern?: RegExp;
  setupFiles: string[];
  globalSetup: string[];
  browser?: { enabled?: boolean };
  sequence: { sequencer: unknown };
}

export interface Project {
  config: Config;
  /** Until version 3. */
  vitenode?: { options: { deps?: { cacheDir?: string } } };
}

export interface Reporter {
  onInit?(vitest: Vitest): unknown;
  onFinished?(): void;
  onTestRunEnd?(): void;
  options?: JunitOptions;
}

export interface JunitOptions {
  classname?: string;
  classnameTemplate?: string | ((variables: { filename: string; filepath: string }) => string);
}

export type ReporterClass = (new () => Reporter) & { prototype: Reporter };

export interface Vitest {
  mode: string;
  config: Config;
  configOverride: { testNamePattern?: RegExp };
  projects: Project[];
  reporters: Reporter[];
  isCancelling: boolean;
  logger: { error(text: string): void };
  snapshot: { summary: { uncheckedKeysByFile: { filePath: string; keys: string[] }[] } };
  state: {
    idMap: Map<string, Task>;
    getFiles(): File[];
    getUnhandledErrors(): TaskError[];
    updateTasks(updates: Update[]): void;
  };
  onClose(listener: () => void): void;
}

export interface WorkerState {
  current?: Task;
  rpc: {
    flakeward?: true;
    onTaskUpdate(updates: Update[], events: []): Promise<void>;
    getCountOfFailedTests(): Promise<number>;
  };
}
