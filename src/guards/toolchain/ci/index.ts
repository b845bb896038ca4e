import { github } from './github.js';
import { gitlab } from './gitlab.js';
import type { CiFormat } from './job.js';
import { circleci, jenkins, others } from './others.js';

const FORMATS: readonly CiFormat[] = [github, gitlab, circleci, jenkins, others];

export function ciFormatOf(path: string): CiFormat | undefined {
  return FORMATS.find(({ files }) => files.test(path));
}
