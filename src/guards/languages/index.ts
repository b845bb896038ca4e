import { csharp } from './dialects/csharp.js';
import { go } from './dialects/go.js';
import { java } from './dialects/java.js';
import { javascript } from './dialects/javascript.js';
import { php } from './dialects/php.js';
import { python } from './dialects/python.js';
import { ruby } from './dialects/ruby.js';
import { rust } from './dialects/rust.js';
import type { Language } from './language.js';

const LANGUAGES: readonly Language[] = [javascript, python, go, rust, java, ruby, csharp, php];

export const extensionOf = (path: string): string => /\.([^./]+)$/.exec(path)?.[1] ?? '';

export function languageOf(path: string): Language | undefined {
  const extension = extensionOf(path);
  return LANGUAGES.find(({ grammars }) => Object.hasOwn(grammars, extension));
}
