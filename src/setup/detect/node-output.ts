// Tests that load built files see the last build, not the source. They need a build before them, in a hook and under verify.
import type { Project } from './project.js';

const OUTPUT_FOLDERS = ['dist', 'build', 'lib', 'out'];
const TEST_FILE = /(^|\/)(tests?|__tests__)\/.*\.[cm]?[jt]sx?$|\.(test|spec)\.[cm]?[jt]sx?$/;
const MOST_READ = 200;

/** Whether a workspace's packages, the tests or the test script name a folder of built files that git does not hold. */
export function loadsBuildOutput(project: Project, members: string[], testScript: string): boolean {
  const tests = project.paths.filter((path) => TEST_FILE.test(path)).slice(0, MOST_READ);
  const names = (text: string, home: string, opening: string): boolean =>
    OUTPUT_FOLDERS.some(
      (folder) =>
        new RegExp(`${opening}${folder}[/'"]`).test(text) &&
        !project.paths.some((path) => path.startsWith(`${home}${folder}/`) || (!home && path.includes(`/${folder}/`))),
    );
  return (
    members
      .slice(0, MOST_READ)
      .some((path) => names(project.read(path), path.slice(0, -'package.json'.length), ': *"(\\./)?(?=\\w+/)')) ||
    names(project.read(...tests), '', '\\./') ||
    names(testScript, '', ' (\\./)?')
  );
}

/** Whether `tsc -b` has projects to build, and would not scatter its output among the source. */
export function buildsByReferences(project: Project): boolean {
  const configs = project.paths.filter((path) => /(^|\/)tsconfig[^/]*\.json$/.test(path)).slice(0, MOST_READ);
  return project.read('tsconfig.json').includes('"references"') && /"(outDir|noEmit)"/.test(project.read(...configs));
}
