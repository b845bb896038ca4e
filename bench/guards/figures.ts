import type { Finding } from '../../src/guards/rule.js';

export const share = (count: number, total: number): string =>
  `${count}/${total} (${((100 * count) / (total || 1)).toFixed(1)}%)`;

export const describe = ({ level, rule, path, line, before, after }: Finding): string =>
  [`    ${level} ${rule} ${path}:${line}`, before && `      - ${before}`, after && `      + ${after}`]
    .filter(Boolean)
    .join('\n');
