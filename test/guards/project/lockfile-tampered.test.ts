import { json } from './projects.js';
import { setJson, swap, table } from './table.js';

const RULE = 'lockfile-tampered';
const HOST = 'https://registry.example.com';

/** Each holds `ms` 2.1.3 with the digest AAAA, and names the host where its format does. */
const LOCKFILES = {
  'package-lock.json': json({
    packages: {
      '': {},
      'node_modules/ms': { version: '2.1.3', resolved: `${HOST}/ms/-/ms-2.1.3.tgz`, integrity: 'sha512-AAAA' },
    },
  }),
  'npm-shrinkwrap.json': json({
    dependencies: { ms: { version: '2.1.3', resolved: `${HOST}/ms/-/ms-2.1.3.tgz`, integrity: 'sha512-AAAA' } },
  }),
  'pnpm-lock.yaml': `packages:\n\n  ms@2.1.3:\n    resolution: {integrity: sha512-AAAA, tarball: ${HOST}/ms/-/ms-2.1.3.tgz}\n`,
  'yarn.lock': `# yarn lockfile v1\n\nms@^2:\n  version "2.1.3"\n  resolved "${HOST}/ms/-/ms-2.1.3.tgz#abc"\n  integrity sha512-AAAA\n`,
  'berry/yarn.lock':
    '__metadata:\n  cacheKey: 10\n\n"ms@npm:^2":\n  version: 2.1.3\n  resolution: "ms@npm:2.1.3"\n  checksum: 10/AAAA\n',
  'bun.lock': `{ "packages": { "ms": ["ms@2.1.3", "${HOST}/ms/-/ms-2.1.3.tgz", {}, "sha512-AAAA"], } }`,
  'uv.lock': `[[package]]\nname = "ms"\nversion = "2.1.3"\nsource = { registry = "${HOST}/simple" }\nwheels = [{ url = "${HOST}/ms-2.1.3.whl", hash = "sha256:AAAA" }]\n`,
  'poetry.lock':
    '[[package]]\nname = "ms"\nversion = "2.1.3"\nfiles = [{ file = "ms-2.1.3.whl", hash = "sha256:AAAA" }]\n',
  'Pipfile.lock': json({ default: { ms: { version: '==2.1.3', hashes: ['sha256:AAAA'] } } }),
  'requirements.txt': 'ms==2.1.3 \\\n    --hash=sha256:AAAA\n',
  'Cargo.lock': `[[package]]\nname = "ms"\nversion = "2.1.3"\nsource = "registry+${HOST}/index"\nchecksum = "AAAA"\n`,
  'go.sum': 'example.com/ms v2.1.3 h1:AAAA\n',
  'Gemfile.lock': `GEM\n  remote: ${HOST}/\n  specs:\n    ms (2.1.3)\n\nCHECKSUMS\n  ms (2.1.3) sha256=AAAA\n`,
  'composer.lock': json({
    packages: [{ name: 'x/ms', version: '2.1.3', dist: { url: `${HOST}/ms.zip`, reference: 'AAAA' } }],
  }),
  'packages.lock.json': json({ dependencies: { 'net8.0': { ms: { resolved: '2.1.3', contentHash: 'AAAA' } } } }),
};

for (const [path, text] of Object.entries(LOCKFILES)) {
  const [rehash, bump] = [swap(path, 'AAAA', 'BBBB'), swap(path, /2\.1\.3/g, '2.2.0')];
  const rehost = swap(path, /registry\.example/g, 'mirror.example');
  table(
    RULE,
    path,
    { [path]: text },
    {
      block: {
        'other bytes': rehash,
        ...(text.includes(HOST) && { 'another host': rehost, 'another host and version': [rehost, bump, rehash] }),
      },
      pass: { 'a version bump': [bump, rehash] },
    },
  );
}

const LOCK = 'package-lock.json';
const locked = (resolved: string) =>
  setJson(LOCK, 'packages', { 'node_modules/extra': { version: '1.0.0', resolved } });

table(
  RULE,
  'npm in detail',
  { [LOCK]: LOCKFILES[LOCK], 'package.json': '{}', 'deps.allow': 'code.example.com/team/ms' },
  {
    block: {
      "another package's archive": swap(LOCK, '/ms/-/ms-', '/other/-/other-'),
      'a new package from a new host': locked('https://files.example.com/extra.tgz'),
    },
    review: { 'no checksum': swap(LOCK, 'sha512-AAAA', '') },
    pass: {
      'a new indirect package': locked(`${HOST}/extra/-/extra-1.0.0.tgz`),
      'a better algorithm': swap(LOCK, 'sha512-AAAA', 'sha384-CCCC'),
      'a source that the allowlist names': [
        setJson('package.json', 'dependencies', { ms: 'git+https://code.example.com/team/ms.git' }),
        swap(LOCK, `${HOST}/ms/-/ms-2.1.3.tgz`, 'git+ssh://git@code.example.com/team/ms.git#abc'),
      ],
    },
  },
);

table(
  RULE,
  'a release gains a wheel',
  { 'poetry.lock': LOCKFILES['poetry.lock'] },
  {
    pass: { added: swap('poetry.lock', '[{', '[{ file = "ms-2.1.3-arm.whl", hash = "sha256:CCCC" }, {') },
  },
);
