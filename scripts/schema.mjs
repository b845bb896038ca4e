// Writes schemas/done.schema.json from the schema that donewhen itself checks contracts with.
import { mkdirSync, writeFileSync } from 'node:fs';
import { importTypeScript } from './import-typescript.mjs';

const { contractJsonSchema } = await importTypeScript('scripts/json-schema.ts');
mkdirSync('schemas', { recursive: true });
writeFileSync('schemas/done.schema.json', `${JSON.stringify(contractJsonSchema(), null, 2)}\n`);
