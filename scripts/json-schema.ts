import * as z from 'zod/mini';
import { contractSchema } from '../src/contract/schema.js';
import { RULES } from '../src/guards/catalogue.js';

export function contractJsonSchema() {
  const schema = z.toJSONSchema(contractSchema, { target: 'draft-7', io: 'input' });
  const { description, additionalProperties: level } = schema.properties.guards;
  const rules = RULES.map(({ id, summary }) => [id, { ...level, description: summary }]);
  const guards = { description, type: 'object', properties: Object.fromEntries(rules), additionalProperties: false };
  return { title: 'donewhen contract', ...schema, properties: { ...schema.properties, guards } };
}
