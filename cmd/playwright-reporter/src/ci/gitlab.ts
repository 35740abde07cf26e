import type { Reading } from './reading';
import { captured, fromOne, fromZero, shard, type Variables } from './variables';

/** Those that people put in a pipeline's name, and that differ between its builds. */
const changingVariables = [
  ...['MESSAGE', 'TITLE', 'SHA', 'SHORT_SHA', 'AUTHOR', 'BRANCH', 'TAG', 'REF_NAME', 'REF_SLUG'].map((name) => `CI_COMMIT_${name}`),
  ...['TITLE', 'IID', 'SOURCE_BRANCH_NAME', 'TARGET_BRANCH_NAME'].map((name) => `CI_MERGE_REQUEST_${name}`),
  ...['CI_PIPELINE_ID', 'CI_PIPELINE_IID', 'CI_PIPELINE_CREATED_AT', 'GITLAB_USER_LOGIN', 'GITLAB_USER_NAME'],
];

export function gitLab(env: Variables): Reading {
  // A train holds other merge requests' code too, so its result says nothing of this one's head.
  const isTrain = env('CI_MERGE_REQUEST_EVENT_TYPE') === 'merge_train';
  return {
    ci: 'GitLab CI',
    branch: env('CI_MERGE_REQUEST_SOURCE_BRANCH_NAME', 'CI_EXTERNAL_PULL_REQUEST_SOURCE_BRANCH_NAME', 'CI_COMMIT_BRANCH', 'CI_COMMIT_TAG'),
    target_branch: env('CI_MERGE_REQUEST_TARGET_BRANCH_NAME', 'CI_EXTERNAL_PULL_REQUEST_TARGET_BRANCH_NAME'),
    merge_queue: isTrain,
    commit: isTrain ? env('CI_COMMIT_SHA') : env('CI_MERGE_REQUEST_SOURCE_BRANCH_SHA', 'CI_COMMIT_SHA'),
    pull_request: fromOne(env('CI_MERGE_REQUEST_IID', 'CI_EXTERNAL_PULL_REQUEST_IID')),
    pull_request_title: env('CI_MERGE_REQUEST_TITLE'),
    build_url: env('CI_JOB_URL'),
    ...attempt(env),
    ...pipeline(env),
    ...job(env),
  };
}

// Before 19.3, only the job's id tells a retry from the first try.
function attempt(env: Variables): Reading {
  const [counted, id] = [fromZero(env('CI_JOB_RETRY_COUNT')), env('CI_JOB_ID')];
  if (counted || !/^\d+$/.test(id) || !Number.isSafeInteger(Number(id))) return { attempt: counted };
  return { try_of: `${env('CI_PIPELINE_ID')} ${env('CI_JOB_NAME')}`, try_id: Number(id) };
}

function pipeline(env: Variables): Reading {
  const [name, source] = [env('CI_PIPELINE_NAME'), env('CI_PIPELINE_SOURCE')];
  const steady = steadyName(name, env);
  const chosen = /[\p{L}\p{N}]/u.test(steady) || (name && steady === name) ? steady : env('CI_PROJECT_PATH');
  return {
    pipeline: chosen,
    pipeline_alias: chosen === name ? undefined : name,
    // As separate builds, one child's job would replace another's of the same name.
    build: source === 'parent_pipeline' ? env('CI_UPSTREAM_PIPELINE_ID', 'CI_PIPELINE_ID') : env('CI_PIPELINE_ID'),
    within: source === 'schedule' ? env('CI_PIPELINE_SCHEDULE_DESCRIPTION') || 'schedule' : undefined,
  };
}

// Puts stars for what changes between builds: "Tests of fix/cart" becomes "Tests of *".
// The rest stays, since it may be all that tells two pipelines on one commit apart.
function steadyName(name: string, env: Variables): string {
  return changingVariables
    .map((variable) => env(variable))
    .filter((value) => value && name.includes(value))
    .sort((a, b) => Buffer.byteLength(b) - Buffer.byteLength(a))
    .map((value) => new RegExp(`(^|[^\\p{L}\\p{N}])${value.replace(/[\\^$.*+?()[\]{}|]/g, '\\$&')}($|[^\\p{L}\\p{N}])`, 'gu'))
    .reduce((text, word) => text.replace(word, '$1*$2'), name);
}

function job(env: Variables): Reading {
  const name = env('CI_JOB_NAME');
  const group = env('CI_JOB_GROUP_NAME') || name.replace(/(?:: \[.*\]| \d+\/\d+)$/, '');
  // The entries of a matrix are numbered like shards, but each runs every test.
  const leg = captured(/: \[(.*)\]$/, name);
  if (leg) return { job: group, leg };
  if (env('CI_NODE_INDEX')) return { job: group, shard: shard(fromOne(env('CI_NODE_INDEX')), fromOne(env('CI_NODE_TOTAL'))) };
  // GitLab also groups jobs that were written out, such as "test 1/2" or "test [mac]".
  return { job: group, leg: name.startsWith(group) ? name.slice(group.length).replace(/^[ :[\]]+|[ :[\]]+$/g, '') : '' };
}
