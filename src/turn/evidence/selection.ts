import { operands } from '../../guards/toolchain/tasks/task.js';

/** Flags whose value picks tests or leaves some out. */
const FILTER =
  /^(-[tkgmE]|-run|-skip|-pl|-Dtest|--(testNamePattern|testPathPatterns?|testPathIgnorePatterns|test-name-pattern|test-skip-pattern|grep|grep-invert|fgrep|filter|match|tests?|testsuite|project|selectProjects|package|shard|deselect|ignore|exclude|skip|tag|example|name|group|spec|bin))$/;
const NARROWING =
  /^(-short|--(onlyChanged|changed|changedSince|findRelatedTests|lf|last-failed|onlyFailures|only-failures|test-only|lib|doc))$/;
/** Flags whose value looks like a path or a filter and is neither. */
const VALUED =
  /^(-[cnporjWCf]|--?(config\S*|\S*reporters?\S*|require|import|loader|\S*-?dir|root|\S*[tT]imeout|format|output\S*|features|target|manifest-path|\S*profile|jobs|color|\S*[fF]ile|\S*[wW]orkers|environment|env|count|parallel|cover\w+|cov|cov-\w+|tb|junit-?xml|logger|configuration|framework|verbosity|pool|tags|mode|browser|settings|prefix|ui|dist))$/;
/** Arguments that name everything, or are a runner's own words. */
const WHOLE =
  /^((\.\/)?(tests?|specs?|src|lib|__tests__|\.\.\.)?(\/?\*[*/]*[\w.*{},]*|\/\.\.\.|\/)?|\.|run|test|discover|true|false|\d+%?|\w+=.*|.*\.sln|clean|verify|check)$/;

/** The files and filters that a check's arguments limit it to. None if it runs all that the project has. */
export function partOf(args: readonly string[], tool = ''): string[] {
  const filters = args.flatMap((arg, index) => {
    const [flag = '', attached] = arg.split(/=(.*)/s);
    if (NARROWING.test(flag)) return flag;
    const picks =
      (FILTER.test(flag) && !(flag === '--test' && tool.startsWith('node'))) ||
      (flag === '-p' && tool.startsWith('cargo'));
    return picks ? (attached ?? args[index + 1] ?? []) : [];
  });
  const named = operands(args, VALUED).filter((word) => !WHOLE.test(word));
  return [...new Set([...filters, ...named])];
}
