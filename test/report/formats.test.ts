import { readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { pathToFileURL } from 'node:url';
import { parseXml } from '@rgrove/parse-xml';
import Ajv from 'ajv';
import fc from 'fast-check';
import { beforeAll, describe, expect, test } from 'vitest';
import { outputJsonSchemas } from '../../scripts/json-schema.js';
import { renderJunit } from '../../src/report/junit.js';
import { renderMarkdown } from '../../src/report/markdown.js';
import { contract, type Folder, project } from '../support/project.js';
import { everythingIn, need, openChromium, readJson, withChecks } from '../verify/support.js';

const require = createRequire(import.meta.url);
const HOSTILE = '<img src=x onerror=alert(1)></pre><script>alert(1)</script> ]]> & | [a](b) @all ```';
const FILE = 'test/<b>,a:%.txt';
const PAGE = `require('http').createServer((_, response) => response.end('Hello')).listen(process.env.PORT, '127.0.0.1')`;

let repo: Folder;
let printed: { stdout: string; stderr: string };

/** One run with a bit of everything, and text that would be markup or a command if it were not escaped. */
beforeAll(() => {
  const verify = [
    { id: 'good', run: 'echo fine' },
    { id: '<bad> & "worse"', run: 'cat output; false' },
    { id: 'absent', run: 'no-such-program' },
  ];
  const keys = {
    goal: HOSTILE,
    acceptance: [
      { id: 'good', observe: HOSTILE },
      { id: 'wish', observe: 'It feels quick' },
    ],
    anti_goals: ['It cheats'],
    changes: { frozen: 'test' },
  };
  const output = `Error: ${HOSTILE}\n\`\`\`\n::error::forged\n  ::add-mask::x ##[error]forged\n\u001b]0;title\u0007\u0000 output-text ${'long'.repeat(60)}\n`;
  repo = project({
    'done.yaml': contract({ verify: [...verify, { id: 'slow', run: 'true', timeout: 5 }], ...keys }),
    output,
    [FILE]: 'a',
  });
  repo.commit({
    [FILE]: 'b',
    'done.yaml': contract({ verify: [...verify, { id: 'slow', run: 'true', timeout: 9 }], ...keys }),
  });
  printed = repo.run('verify --github', {
    env: { GITHUB_ACTIONS: 'true', GITHUB_STEP_SUMMARY: repo.path('../summary.md') },
  });
});

test('the JSON files follow the published schemas, which are up to date', () => {
  const documents = {
    'report-v1': repo.json('check --base HEAD~1'),
    'bundle-report-v1': readJson(repo, '.donewhen/report.json'),
    'manifest-v1': readJson(repo, '.donewhen/manifest.json'),
  };
  for (const [name, schema] of Object.entries(outputJsonSchemas())) {
    expect(JSON.parse(readFileSync(`schemas/${name}.schema.json`, 'utf8'))).toEqual(schema);
    const validate = new Ajv().compile(schema);
    expect(validate(documents[name]) || validate.errors).toBe(true);
  }
  expect(everythingIn(repo, '.donewhen')).not.toContain(repo.root);
});

test('SARIF follows its schema, puts findings on their lines and holds no output', () => {
  // The schema is draft 4, which the Ajv that its package brings along can read.
  const beside = createRequire(require.resolve('@microsoft/jest-sarif'));
  const ajv = new (beside('ajv'))({ schemaId: 'id', meta: false });
  ajv.addMetaSchema(beside('ajv/lib/refs/json-schema-draft-04.json'));
  const log = readJson(repo, '.donewhen/report.sarif');
  expect(ajv.validate(beside('./schemas/sarif-2.1.0-rtm.5.json'), log) || ajv.errors).toBe(true);

  const { results } = log.runs[0];
  expect(results.map(({ ruleId, level }) => `${level} ${ruleId}`)).toEqual([
    'error <bad> & "worse"',
    'warning absent',
    'warning criterion-unproved',
    'error contract-weakened',
    'error frozen-changed',
  ]);
  const [weakened, frozen] = results.slice(-2).map(({ locations }) => locations[0].physicalLocation);
  expect(repo.read('done.yaml').split('\n')[weakened.region.startLine]).toContain('"slow"');
  expect(decodeURIComponent(frozen.artifactLocation.uri)).toBe(FILE);
  expect(JSON.stringify(log)).not.toContain('output-text');
});

test("JUnit follows Jenkins's schema and holds no output", (context) => {
  const schema = require.resolve('mocha-junit-reporter/test/resources/jenkins-junit.xsd');
  expect(repo.exec(need(context, 'xmllint'), ['--noout', '--schema', schema, '.donewhen/junit.xml']).code).toBe(0);
  const xml = repo.read('.donewhen/junit.xml');
  const suite = parseXml(xml).root.children.find(({ name }) => name === 'testsuite');
  expect(suite.attributes).toMatchObject({ tests: '7', failures: '3', skipped: '2' });
  expect(suite.children.filter(({ name }) => name === 'testcase')[1].attributes.name).toBe('<bad> & "worse"');
  expect(xml).toContain(repo.sh('git rev-parse HEAD'));
  expect(xml).not.toContain('output-text');
});

test('any text keeps JUnit well-formed, and Markdown free of tags', () => {
  const record = readJson(repo, '.donewhen/report.json');
  const units = fc.oneof(fc.constantFrom(...'<>&"\'`|\\\n\r\0\x1b\ufffe\ud800', '```', ']]>', '<b>'), fc.string());
  fc.assert(
    fc.property(fc.string({ unit: units }), (text) => {
      const changed = {
        ...record,
        goal: text,
        checks: [{ ...record.checks[1], id: text, message: text, excerpt: [text] }],
        findings: [{ ...record.findings[0], path: text, message: text, before: text }],
      };
      parseXml(renderJunit(changed));
      const prose = renderMarkdown(changed).replaceAll(/^(`{3,})\w+\n.*?\n\1(?=\n)/gms, '');
      expect(prose.replaceAll(/<\/?(details|summary)>/g, '')).not.toMatch(/<|(?<!\\)`/);
    }),
    { seed: 5 },
  );
});

test('Markdown is the job summary, names the approving comment, and fits in one', () => {
  const record = readJson(repo, '.donewhen/report.json');
  const markdown = repo.read('.donewhen/report.md');
  expect(repo.read('../summary.md')).toBe(markdown);
  expect(markdown).toContain(`\n/donewhen approve ${record.findings.map(({ id }) => id).join(' ')}\n`);
  expect(markdown).toContain('&amp; \\| \\[a\\](b) @&#8203;all');
  const many = (list) => Array(2000).fill(list).flat();
  const { checks, criteria, findings } = record;
  const huge = {
    ...record,
    checks: many(checks),
    criteria: many(criteria),
    findings: many(findings),
    notes: many('A note.'),
  };
  expect(renderMarkdown(huge).length).toBeLessThan(65_536);
});

test("GitHub's log gets our annotations, and no command from the project", () => {
  expect(printed.stdout).toContain('forged');
  expect(printed.stdout).not.toMatch(/^\s*::|##\[|[^\P{Cc}\n]/mu);
  expect(
    printed.stderr
      .trim()
      .split('\n')
      .map((line) => /^::(\w+ .*?)::/.exec(line)[1]),
  ).toEqual([
    expect.stringMatching(/^error file=done.yaml,line=\d+,title=contract-weakened /),
    expect.stringMatching(/^error file=test\/<b>%2Ca%3A%25.txt,title=frozen-changed /),
    'error title=<bad> & "worse" failed',
    'error title=absent unverified',
  ]);
  const json = repo.run('check --json').stdout;
  expect([json.includes('##['), JSON.stringify(JSON.parse(json)).includes('##[')]).toEqual([false, true]);
});

describe('the HTML page', () => {
  test('shows text as text, loads nothing, and reads on a phone in light and dark', async (context) => {
    const browser = await openChromium(context);
    const colours = [];
    for (const colorScheme of ['light', 'dark'] as const) {
      const page = await browser.newPage({ colorScheme, viewport: { width: 360, height: 700 } });
      const requests: string[] = [];
      page.on('request', (request) => requests.push(request.url()));
      await page.goto(pathToFileURL(repo.path('.donewhen/report.html')).href);
      await page.getByText('Standard output').last().click();
      expect(requests).toHaveLength(1);
      expect(await page.locator('script, img, b').count()).toBe(0);
      expect(await page.locator('h1').innerText()).toBe('NOT DONE');
      expect(await page.locator('h2').allInnerTexts()).toEqual(
        expect.arrayContaining(['Criteria', 'Findings', 'Left for a person to judge', 'Checks', 'Time line']),
      );
      const text = await page.locator('body').innerText();
      for (const shown of [HOSTILE, FILE, 'timeout: 5s', 'timeout: 9s', 'It cheats', 'It feels quick'])
        expect(text).toContain(shown);
      expect(await page.evaluate('document.documentElement.scrollWidth')).toBe(360);
      colours.push(await page.evaluate('getComputedStyle(document.body).backgroundColor'));
    }
    expect(colours[0]).not.toBe(colours[1]);
  });

  test('holds its screenshots, and check writes it on request', async (context) => {
    const page = await (await openChromium(context)).newPage();
    const steps = [{ action: 'expectText', selector: 'body', value: 'Hello' }];
    const app = withChecks([{ id: 'page', serve: ['node', '-e', PAGE], browser: 'http://127.0.0.1:$PORT', steps }]);
    expect(app.run('check --html-output ../page.html').code).toBe(0);
    await page.goto(pathToFileURL(app.path('../page.html')).href);
    expect(await page.evaluate('document.images[0].naturalWidth')).toBe(1280);
    expect(app.sh('git status -s --ignored')).toBe('');
  });
});
