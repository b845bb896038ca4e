export const STYLE = `
:root { color-scheme: light dark; --page: #f6f7f9; --card: #fff; --ink: #1b1f24; --soft: #57606a; --line: #d9dee4;
  --code: #f3f4f6; --passed: #17702f; --failed: #c21f2b; --unverified: #8a5a00; }
@media (prefers-color-scheme: dark) { :root { --page: #0e1116; --card: #171b22; --ink: #e6eaf0; --soft: #9aa4b1;
  --line: #2e3540; --code: #10141a; --passed: #56d178; --failed: #ff8079; --unverified: #e8b94a; } }
* { box-sizing: border-box; }
body { margin: 0 auto; padding: 1.5rem 1rem 3rem; max-width: 58rem; background: var(--page); color: var(--ink);
  font: 1rem/1.5 system-ui, sans-serif; overflow-wrap: anywhere; }
h1 { margin: 0; font-size: 2rem; line-height: 1.2; color: var(--tone); }
h2 { margin: 2rem 0 .5rem; font-size: 1.05rem; }
h3 { margin: 0; font-size: 1rem; font-weight: 600; }
p { margin: .25rem 0; }
a { color: inherit; }
code, pre { font: .85rem/1.45 ui-monospace, monospace; }
pre { margin: .5rem 0 0; padding: .5rem .75rem; max-height: 26rem; overflow: auto; white-space: pre-wrap;
  background: var(--code); border-radius: 6px; }
img { display: block; margin-top: .75rem; max-width: 100%; border: 1px solid var(--line); border-radius: 6px; }
summary { cursor: pointer; }
.passed { --tone: var(--passed); } .failed { --tone: var(--failed); } .unverified { --tone: var(--unverified); }
.soft { color: var(--soft); font-size: .9rem; }
header, .card { background: var(--card); border: 1px solid var(--line); border-radius: 8px; }
header { padding: 1.25rem; border-top: 5px solid var(--tone); }
header .reason { font-size: 1.15rem; font-weight: 600; }
.card > *, .item { padding: .7rem 1rem; }
.card > * + * { border-top: 1px solid var(--line); }
.head { display: flex; flex-wrap: wrap; gap: .1rem .6rem; align-items: baseline; }
.badge { padding: 0 .55rem; border: 1px solid; border-radius: 1rem; color: var(--tone); font-size: .8rem;
  font-weight: 600; white-space: nowrap; }
.mark { color: var(--tone); font-weight: 700; }
.proof { margin: .15rem 0 0; font-size: .9rem; }
.sides { display: grid; gap: .5rem; grid-template-columns: repeat(auto-fit, minmax(min(18rem, 100%), 1fr)); }
.sides figure { margin: .25rem 0 0; }
.sides pre { margin: 0; border-left: 3px solid var(--tone, var(--line)); }
.sides .before { --tone: var(--soft); }
.output { margin-top: .5rem; }
.lane { display: grid; grid-template-columns: minmax(5rem, 22%) 1fr 3.6rem; gap: .6rem; align-items: center; font-size: .9rem; }
.lane > :last-child { text-align: right; }
.track { height: .7rem; background: var(--code); border-radius: 3px; }
.bar { height: 100%; min-width: 3px; background: var(--tone); border-radius: 3px; }
dl { display: grid; grid-template-columns: max-content 1fr; gap: .3rem 1rem; margin: 0; }
dt { color: var(--soft); } dd { margin: 0; }
@media (max-width: 30rem) { dl { grid-template-columns: 1fr; gap: 0; } dd + dt { margin-top: .5rem; } }
`;
