export const DEFAULT_OUTPUT_BYTES = 24_000;
export const DEFAULT_CONTENT_BYTES = 1024 * 1024;
export const DEFAULT_COMMIT_HEADER = 'x-agent-done-check-commit';
export const DEFAULT_VIEWPORT = { width: 1280, height: 800 };
export const DEFAULT_WAIT_UNTIL = 'domcontentloaded';

/** What stands for the served app's port in a URL or an argument. */
export const PORT_VARIABLE = /\$PORT\b|\$\{PORT\}/g;

/** What stands for a variable's value in a request's header, or in what a browser step types. */
export const VARIABLE = /\$\{([A-Za-z_]\w*)\}/g;

export const variablesIn = (text: string): string[] => [...text.matchAll(VARIABLE)].map(([, name = '']) => name);

/** Set by donewhen for each check of a commit. */
export const COMMIT_VARIABLES = ['DONEWHEN_COMMIT', 'AGENT_DONE_CHECK_TARGET_COMMIT'];

/** These would point a check's git commands at another repository. */
export const GIT_OVERRIDE =
  /^GIT_(DIR|WORK_TREE|INDEX_FILE|COMMON_DIR|PREFIX|NAMESPACE|OBJECT_DIRECTORY|ALTERNATE_OBJECT_DIRECTORIES|CONFIG(_COUNT|_PARAMETERS)?)$/i;

/** A CI runner's own credentials and controls, which no contract can hand to a check. */
export const RUNNER_SECRET =
  /^(GITHUB_(TOKEN|ENV|PATH|OUTPUT|STATE|STEP_SUMMARY)|GH_TOKEN|NODE_AUTH_TOKEN|NPM_TOKEN|ACTIONS_(RUNTIME_(TOKEN|URL)|ID_TOKEN_REQUEST_(TOKEN|URL)|RESULTS_URL|CACHE_URL))$/i;

/** The host names of this machine. */
export const LOOPBACK = /^((.+\.)?localhost|127(\.\d+){3}|0\.0\.0\.0|\[::1\])$/;
