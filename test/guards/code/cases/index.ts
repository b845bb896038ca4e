import { ASSORTED } from './assorted.js';
import { CSHARP } from './csharp.js';
import { GO } from './go.js';
import { JAVA } from './java.js';
import { JAVASCRIPT } from './javascript.js';
import { NODE } from './node.js';
import { PHP } from './php.js';
import { PYTHON } from './python.js';
import { REFACTORS } from './refactors.js';
import { RUBY } from './ruby.js';
import { RUST } from './rust.js';
import { UNITTEST } from './unittest.js';

export const CASES = [
  ...ASSORTED,
  ...REFACTORS,
  ...JAVASCRIPT,
  ...NODE,
  ...UNITTEST,
  ...PYTHON,
  ...GO,
  ...RUST,
  ...JAVA,
  ...RUBY,
  ...CSHARP,
  ...PHP,
];
