// See yaml.ts.
export { parseXml } from '@rgrove/parse-xml';
