import { append, move, table, write } from './table.js';

const banned = [
  'moment',
  'python-dateutil',
  'example.com/errors',
  'lazy-static',
  'org.joda:joda-time',
  'rest-client',
  'Newtonsoft.Json',
  'nesbot/carbon',
  'guzzlehttp/guzzle',
  'symfony/yaml',
];

table(
  'import-banned',
  'imports',
  { 'src/old.js': "const moment = require('moment');\n" },
  {
    block: {
      'a default import': write('src/a.ts', "import moment from 'moment';"),
      'a subpath': write('src/a.tsx', "export {\n  x,\n} from 'moment/locale/de';"),
      require: write('src/a.cjs', 'const now = require("moment")();'),
      'a dynamic import': write('src/a.mjs', "await import('moment');"),
      Python: write('a.py', 'def f():\n    from dateutil.parser import parse\n'),
      'one of several': write('a.py', 'import os, dateutil as d\n'),
      Go: write('a.go', 'package a\n\nimport (\n\te "example.com/errors/wrap"\n)\n'),
      Rust: write('a.rs', 'lazy_static::lazy_static! {}\n'),
      Java: write('A.java', 'import org.joda.time.DateTime;\nclass A {}'),
      Ruby: write('a.rb', "require 'rest-client'\n"),
      'C#': write('A.cs', 'using Newtonsoft.Json.Linq;'),
      "a vendor's namespace": write('a.php', '<?php\nuse GuzzleHttp\\Client;'),
      'a component': write('a.php', '<?php\nuse Symfony\\Component\\Yaml\\Yaml;'),
      PHP: write('a.php', '<?php\nuse Carbon\\Carbon;'),
    },
    pass: {
      'a longer name': write('src/a.ts', "import zones from 'moment-zones';\nimport own from './moment';"),
      'a comment and a string': write(
        'src/a.ts',
        `// import m from 'moment'\nexport const hint = "import m from 'moment'";`,
      ),
      'a file that had it': append('src/old.js', 'moment();'),
      'a file that moved': move('src/old.js', 'lib/dates.js'),
      'a relative import': write('a.py', 'from .dateutil import parse\n'),
    },
  },
  { dependencies: { allow: [], banned } },
);
