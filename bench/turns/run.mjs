// Usage: npm run bench:turns -- [--verbose] [--fit] [--with MORE.jsonl] [TURNS.jsonl…]
// A turn is {source, request, last_reply, label, claims}. Those after --with are fitted on but not scored.
// --fit writes the offline judge's weights anew.
import { importTypeScript } from '../../scripts/import-typescript.mjs';

await importTypeScript('bench/turns/main.ts');
