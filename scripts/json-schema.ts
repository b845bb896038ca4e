import * as z from 'zod/mini';
import { contractSchema } from '../src/contract/schema.js';
import { CATALOGUE } from '../src/guards/catalogue.js';
import { manifestSchema } from '../src/report/bundle/manifest.js';
import { recordSchema, reportSchema } from '../src/report/bundle/record-schema.js';

export function contractJsonSchema() {
  const schema = z.toJSONSchema(contractSchema, { target: 'draft-7', io: 'input' });
  const { description, additionalProperties: level } = schema.properties.guards;
  const rules = CATALOGUE.map(({ id, summary }) => [id, { ...level, description: summary }]);
  const guards = { description, type: 'object', properties: Object.fromEntries(rules), additionalProperties: false };
  return { title: 'donewhen contract', ...schema, properties: { ...schema.properties, guards } };
}

export function outputJsonSchemas() {
  const published = (title: string, schema: z.ZodMiniType) => ({
    title,
    ...z.toJSONSchema(schema, { target: 'draft-7' }),
  });
  return {
    'report-v1': published('What donewhen prints with --json', reportSchema),
    'bundle-report-v1': published("A donewhen bundle's report.json", recordSchema),
    'manifest-v1': published("A donewhen bundle's manifest.json", manifestSchema),
  };
}
