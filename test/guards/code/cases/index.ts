import { CSHARP } from './csharp.js';
import { GO } from './go.js';
import { JAVA } from './java.js';
import { JAVASCRIPT } from './javascript.js';
import { PHP } from './php.js';
import { PYTHON } from './python.js';
import { RUBY } from './ruby.js';
import { RUST } from './rust.js';

export const CASES = [...JAVASCRIPT, ...PYTHON, ...GO, ...RUST, ...JAVA, ...RUBY, ...CSHARP, ...PHP];
