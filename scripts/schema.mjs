// Writes schemas/ from the schemas that donewhen itself checks contracts and bundles with.
import { mkdirSync, writeFileSync } from 'node:fs';
import { importTypeScript } from './import-typescript.mjs';

const { contractJsonSchema, outputJsonSchemas } = await importTypeScript('scripts/json-schema.ts');
mkdirSync('schemas', { recursive: true });
for (const [name, schema] of Object.entries({ done: contractJsonSchema(), ...outputJsonSchemas() })) {
  writeFileSync(`schemas/${name}.schema.json`, `${JSON.stringify(schema, null, 2)}\n`);
}
