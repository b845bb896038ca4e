// Bundled, an `import()` of a CommonJS package has no named exports. One of this module has.
export { parse } from 'yaml';
