import type { Failure, Result } from '../verdict/result';
import type { RuleSet } from '../verdict/rule';
import type { Place } from '../verdict/scope';
import type { Run, Verdict } from '../verdict/verdict';

/** Describes a run. It is the body of POST /runs/start. */
export interface Details extends Place {
  /** Makes an upload safe to repeat. A start and its upload share one. */
  key?: string;
  commit?: string;
  build?: string;
  attempt?: number;
  /** Where a CI system counts no attempts, these name a job of one build, and a number that is larger in each retry of it. */
  try_of?: string;
  try_id?: number;
  pull_request?: number;
  pull_request_title?: string;
  ci?: string;
  build_url?: string;
  client?: string;
  partial?: boolean;
  local?: boolean;
  /** Marks a fork's run, which the server judges itself. */
  untrusted?: boolean;
}

/** The body of POST /runs, and the content of a saved run. */
export interface Upload extends Details {
  key: string;
  finished_at: string;
  status: Run['status'];
  /** The runner's own, before any verdict or rerun. */
  exit_code: number;
  fail_on_flaky: boolean;
  /** Always false: the reporter sees the run from inside. */
  report_only: false;
  errors: Failure[];
  /** The server asks for the CODEOWNERS file itself when it needs it. */
  codeowners_digest?: string;
  committed_at?: string;
  verdict?: Verdict;
  results: Result[];
}

/** What became of the attachments that an upload listed. */
export interface AttachmentPlan {
  wanted: { key: string; id: string }[];
  left_out: string[];
}

/** Returns results without their output, their attachments, or both. */
export function without(results: Result[], { no_output, no_attachments }: Pick<RuleSet, 'no_output' | 'no_attachments'>): Result[] {
  if (!no_output && !no_attachments) return results;
  const dropped = { ...(no_output && { output: undefined }), ...(no_attachments && { attachments: undefined }) };
  return results.map((result) => ({ ...result, attempts: result.attempts.map((attempt) => ({ ...attempt, ...dropped })) }));
}
