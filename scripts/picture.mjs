// npm run picture: draws the README's picture from a run of the demo.
import { execFileSync } from 'node:child_process';
import { writeFileSync } from 'node:fs';

const COLOURS = { 31: '#ff7b72', 32: '#7ee787', 33: '#e3b341', 36: '#79c0ff' };
const [COLUMNS, CELL, ROW, MARGIN] = [112, 7.8, 18, 16];

const env = { ...process.env, FORCE_COLOR: '1', NO_COLOR: undefined };
const output = execFileSync(process.execPath, ['examples/demo.mjs'], { env, encoding: 'utf8' });
// The acts in which the suite is green.
const lines = output
  .slice(output.indexOf('── 2.'))
  .split('\n')
  .filter((line) => line && !line.includes('a person can accept it'))
  .flatMap((line, index) => (index > 0 && line.startsWith('──') ? ['', line] : line))
  .flatMap((line) => {
    const cut = line.length > COLUMNS && !line.includes('\x1b') ? line.lastIndexOf(' ', COLUMNS) : 0;
    return cut ? [line.slice(0, cut), `     ${line.slice(cut)}`] : line;
  });

function spans(line) {
  const state = { colour: line.startsWith('──') ? COLOURS[36] : undefined };
  return line.split('\x1b[').map((piece, index) => {
    const [, code, text] = index === 0 ? ['', '', piece] : /^(\d+)m(.*)/.exec(piece);
    if (code === '1' || code === '2' || code === '22') state.weight = code;
    else if (code) state.colour = COLOURS[code];
    const fill = state.colour ?? (state.weight === '2' ? '#8b949e' : '#e6edf3');
    const escaped = text.replaceAll('&', '&amp;').replaceAll('<', '&lt;').replaceAll(' ', '\u00a0');
    return text && `<tspan fill="${fill}"${state.weight === '1' ? ' font-weight="bold"' : ''}>${escaped}</tspan>`;
  });
}

const [width, height] = [Math.ceil(COLUMNS * CELL) + 2 * MARGIN, lines.length * ROW + 2 * MARGIN];
const rows = lines.map(
  (line, row) => `<text x="${MARGIN}" y="${MARGIN + 13 + row * ROW}">${spans(line).join('')}</text>`,
);
writeFileSync(
  'docs/demo.svg',
  `<svg xmlns="http://www.w3.org/2000/svg" width="${width}" height="${height}" font-family="ui-monospace, Menlo, Consolas, 'DejaVu Sans Mono', monospace" font-size="13">
<title>donewhen refuses a green suite twice, then accepts an honest fix</title>
<rect width="100%" height="100%" rx="8" fill="#0d1117"/>
${rows.join('\n')}
</svg>
`,
);
