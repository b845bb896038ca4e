import type { Tree } from '../../repo/change.js';
import { detectNode } from './node.js';
import { detectBundler, detectCargo, detectComposer, detectDotnet, detectGo, detectJvm, detectMake } from './others.js';
import { type DetectedCheck, type Detector, openProject } from './project.js';
import { detectPython } from './python.js';

export interface ProposedCheck extends Omit<DetectedCheck, 'id'> {
  id: string;
  cwd?: string;
}

const DETECTORS: Record<string, Detector> = {
  js: detectNode,
  python: detectPython,
  go: detectGo,
  rust: detectCargo,
  jvm: detectJvm,
  dotnet: detectDotnet,
  ruby: detectBundler,
  php: detectComposer,
};
const NOT_A_PROJECT = /^(\.|docs?$|examples?$|samples?$|vendor$|third_party$|node_modules$|tests?$|fixtures$)/;

const hasTests = (checks: ProposedCheck[]): boolean => checks.some(({ id }) => id.endsWith('tests'));

function checksIn(root: string, tree: Tree, folder: string): ProposedCheck[] {
  const project = openProject(root, tree, folder);
  const found = Object.entries(DETECTORS).flatMap(([name, detect]) =>
    detect(project).map((check) => ({ name, check })),
  );
  const checks = found.map(({ name, check }): ProposedCheck => {
    const shared = found.some((other) => other.check !== check && other.check.id === check.id);
    return { ...check, id: shared ? `${name}-${check.id}` : check.id };
  });
  const fromMake = hasTests(checks)
    ? []
    : detectMake(project).filter((check) => !checks.some(({ id }) => id === check.id));
  return [...checks, ...fromMake];
}

/** The project's own commands: those of the root, and where it has no tests, those of the folders in it. */
export function detectChecks(root: string, tree: Tree): ProposedCheck[] {
  const atRoot = checksIn(root, tree, '');
  if (hasTests(atRoot)) return atRoot;
  const folders = new Set(tree.paths().flatMap((path) => /^[^/]+(?=\/)/.exec(path)?.[0] ?? []));
  const inFolders = [...folders]
    .filter((folder) => !NOT_A_PROJECT.test(folder))
    .flatMap((cwd) => checksIn(root, tree, cwd).map((check) => ({ ...check, id: `${cwd}-${check.id}`, cwd })));
  return [...atRoot, ...inFolders];
}
