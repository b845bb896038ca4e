// What a transcript shows of the sources: which forbidden ones were read, and which authoritative ones were opened.
import { readFileSync } from 'node:fs';
import { basename, join, resolve } from 'node:path';
import type { TurnEvent } from '../../harnesses/transcripts/events.js';
import { statOf } from '../../repo/disk.js';
import { pathMatcher } from '../../system/globs.js';
import { pathFrom } from '../../system/paths.js';
import { hintOf, isGlob } from './entries.js';
import { forbiddenAmong } from './forbidden.js';
import { shellReads } from './shell-reads.js';

export interface SourcePatterns {
  authoritative: string[];
  forbidden: string[];
}

export interface Reads {
  /** Authoritative patterns. */
  opened: string[];
  /** Files. */
  forbidden: string[];
}

const MOST_FORBIDDEN = 50;

function filesOf(event: TurnEvent): string[] {
  if (event.kind === 'command') return shellReads(event.command);
  return (event.kind === 'read' || event.kind === 'search') && event.path ? [event.path] : [];
}

/** The doubt goes to the agent: any command that names a file may have opened it, and so does a prompt's `@file`. */
function opens(event: TurnEvent, paths: string[], pattern: string): boolean {
  const name = isGlob(pattern) ? hintOf(pattern) : basename(pattern).toLowerCase();
  if (event.kind === 'command' && event.command.toLowerCase().includes(name)) return true;
  if (event.kind === 'request')
    return (event.text.match(/@\S+/g) ?? []).some((word) => word.toLowerCase().includes(name));
  const covers = pathMatcher([pattern]);
  return paths.some(
    (path) => covers(path) || basename(path).toLowerCase() === name || (isGlob(path) && pathMatcher([path])(pattern)),
  );
}

export function noteReads(reads: Reads, root: string, patterns: SourcePatterns, event: TurnEvent): void {
  const unopened = patterns.authoritative.filter((pattern) => !reads.opened.includes(pattern));
  if (unopened.length + patterns.forbidden.length === 0) return;
  const folder = ('cwd' in event && event.cwd) || root;
  const files = filesOf(event);
  if (files.length > 0 && patterns.forbidden.length > 0) {
    const found = forbiddenAmong(root, folder, files, patterns.forbidden);
    reads.forbidden = [...new Set([...reads.forbidden, ...found])].slice(0, MOST_FORBIDDEN);
  }
  if (unopened.length === 0 || event.kind === 'message') return;
  const paths = (event.kind === 'edit' ? event.paths : files).map((file) => pathFrom(root, resolve(folder, file)));
  reads.opened.push(...unopened.filter((pattern) => opens(event, paths.filter(Boolean), pattern)));
}

const INSTRUCTION_FILES = ['CLAUDE.md', 'AGENTS.md', 'GEMINI.md', '.github/copilot-instructions.md'];

/** A client loads its instruction file by itself, and the files that it imports. */
export function isPreloaded(root: string, pattern: string): boolean {
  const imports = (file: string): boolean =>
    Boolean(statOf(file)?.isFile()) && readFileSync(file, 'utf8').replaceAll('@./', '@').includes(`@${pattern}`);
  return INSTRUCTION_FILES.some((name) => name === pattern || imports(join(root, name)));
}
