import { parseXml, XmlElement } from '@rgrove/parse-xml';
import { printable } from '../../../system/text.js';
import type { HeardTest } from '../protocol.js';
import { newRun, type Run } from '../run.js';

/** Finds the file that a path or a class name stands for. */
export type Locate = (hint: string) => string | undefined;

const elementsOf = ({ children }: XmlElement): XmlElement[] => children.filter((child) => child instanceof XmlElement);

function testOf(element: XmlElement, suites: XmlElement[], locate: Locate): HeardTest {
  const { name = '', classname = '', file, line, status } = element.attributes;
  const hints = [
    file,
    ...suites.map(({ attributes }) => attributes.file).reverse(),
    classname,
    suites.at(-1)?.attributes.name,
  ];
  const parts = elementsOf(element);
  const failure = parts.find((part) => part.name === 'failure' || part.name === 'error');
  const skipped = parts.some((part) => part.name === 'skipped') || /^(?:notrun|disabled|skipped)$/.test(status ?? '');
  // node:test calls every class "test", and others repeat the file or the name there.
  const groups =
    classname && classname !== 'test' ? [classname] : suites.map(({ attributes }) => attributes.name ?? '');
  return {
    file: hints.map((hint) => hint && locate(hint)).find(Boolean),
    name: [...groups.filter((group) => group && group !== name && !(group.includes('/') && locate(group))), name],
    status: skipped ? 'skipped' : failure ? 'failed' : 'passed',
    line: Number(line) || undefined,
    message: failure && [...new Set([failure.attributes.message, failure.text.trim()])].filter(Boolean).join('\n'),
  };
}

function testsIn(element: XmlElement, suites: XmlElement[], locate: Locate): HeardTest[] {
  if (element.name === 'testcase') return [testOf(element, suites, locate)];
  const around = element.name === 'testsuite' ? [...suites, element] : suites;
  return elementsOf(element).flatMap((child) => testsIn(child, around, locate));
}

/** Undefined if the text is not a whole JUnit report. */
export function readJunit(text: string, locate: Locate): Run | undefined {
  try {
    // Runners copy the colours of a failure into the report, where XML forbids them.
    const { root } = parseXml(printable(text.replaceAll(/&#(?:x1b|27);/gi, '\u001b')).trim());
    return root && /^testsuites?$/.test(root.name) ? newRun('junit', { tests: testsIn(root, [], locate) }) : undefined;
  } catch {
    return undefined;
  }
}
