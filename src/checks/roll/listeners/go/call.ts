/** A call of `go test`, taken apart. */
export interface Call {
  /** As written, without the packages. */
  flags: string[];
  packages: string[];
  /** From `-args`, or a flag that only the tests know, to the end. */
  rest: string[];
  /** By name, GOFLAGS included. A switch is "true". */
  values: Record<string, string | undefined>;
}

const TAKES_VALUE = new Set(
  `C p o exec vet tags mod modfile overlay pgo pkgdir toolexec asmflags buildmode compiler gccgoflags gcflags ldflags
  installsuffix covermode coverpkg coverprofile bench benchtime blockprofile blockprofilerate count cpu cpuprofile fuzz
  fuzztime fuzzminimizetime list memprofile memprofilerate mutexprofile mutexprofilefraction outputdir parallel run
  shuffle skip timeout trace`.split(/\s+/),
);
const SWITCHES = new Set(
  `a n x v c h help json race msan asan cover work trimpath buildvcs linkshared modcacherw short failfast fullpath
  benchmem artifacts`.split(/\s+/),
);

const flagOf = (arg: string): (string | undefined)[] =>
  /^--?(?:test\.)?([^=]+)(?:=([\s\S]*))?$/.exec(arg)?.slice(1) ?? [];

export function parseCall(args: readonly string[], goFlags = ''): Call {
  const call: Call = { flags: [], packages: [], rest: [], values: {} };
  for (const [name, value = 'true'] of goFlags.split(/\s+/).map(flagOf)) if (name) call.values[name] = value;
  for (let at = 0; at < args.length; at++) {
    const arg = args[at] ?? '';
    const [name, value] = flagOf(arg);
    if (name === undefined) call.packages.push(arg);
    else if (TAKES_VALUE.has(name) && value === undefined) {
      call.values[name] = args[++at];
      call.flags.push(...args.slice(at - 1, at + 1));
    } else if (TAKES_VALUE.has(name) || SWITCHES.has(name)) {
      call.values[name] = value ?? 'true';
      call.flags.push(arg);
    } else return { ...call, rest: args.slice(at) };
  }
  return call;
}
