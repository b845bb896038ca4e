const ASSIGNED = String.raw`(?:password|passwd|secret|token|api[_-]?key|access[_-]?key)\w{0,30}["']?\s{0,3}(?::=|=>|[:=])\s{0,3}`;
const MIXED = String.raw`(?=[^"'\s]{0,200}\d)(?=[^"'\s]{0,200}[a-z])`;
const QUOTED = new RegExp(String.raw`(${ASSIGNED}["'])${MIXED}[^"'\s$\{}]{8,200}(?=["'])`, 'gi');
/** As in a shell, an .ini file or prose. In code a bare word is a name, and is followed by a comma, bracket or the like. */
const BARE = new RegExp(String.raw`(${ASSIGNED})${MIXED}[\w!@#%^*+/=-]{8,200}(?=[\s"'\x60&]|\.(?!\w)|$)`, 'gi');

/** For text that goes to a model: masks values that are assigned to a name such as `password`, whatever their shape. */
export const maskWrittenSecrets = (text: string): string =>
  text.replaceAll(QUOTED, '$1[redacted]').replaceAll(BARE, '$1[redacted]');
