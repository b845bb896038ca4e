import { readFileSync } from 'node:fs';

export interface CiBase {
  /** Names for one revision, the most exact first. */
  revisions: string[];
  kind: 'pull request' | 'push';
}

const TARGET_BRANCH = [
  'GITHUB_BASE_REF',
  'CI_MERGE_REQUEST_TARGET_BRANCH_NAME',
  'BITBUCKET_PR_DESTINATION_BRANCH',
  'BUILDKITE_PULL_REQUEST_BASE_BRANCH',
  'SYSTEM_PULLREQUEST_TARGETBRANCH',
  'CHANGE_TARGET',
];

interface GitHubEvent {
  before?: string;
  pull_request?: { base?: { sha?: string } };
  merge_group?: { base_sha?: string };
}

function gitHubEvent(path: string | undefined): GitHubEvent {
  try {
    return path ? JSON.parse(readFileSync(path, 'utf8')) : {};
  } catch {
    return {};
  }
}

/** What the CI service says that this run should be compared with. */
export function ciBase(env: NodeJS.ProcessEnv): CiBase | undefined {
  const event = gitHubEvent(env.GITHUB_EVENT_PATH);
  const branch = TARGET_BRANCH.map((name) => env[name]?.replace('refs/heads/', '')).find(Boolean);
  // The branch comes before GitHub's base.sha, which lags behind the commit that the pull request was merged onto.
  const target = [
    env.CI_MERGE_REQUEST_DIFF_BASE_SHA,
    // In full, since a tag of the same name would come first, and whoever can push can make one.
    branch && `refs/remotes/origin/${branch}`,
    event.pull_request?.base?.sha,
    event.merge_group?.base_sha,
    branch && `refs/heads/${branch}`,
  ].flatMap((revision) => revision || []);
  if (target.length > 0) return { revisions: target, kind: 'pull request' };
  const before = event.before ?? env.CI_COMMIT_BEFORE_SHA;
  // All zeros means that the push made the branch.
  return before && /[^0]/.test(before) ? { revisions: [before], kind: 'push' } : undefined;
}
