const MOST = 500;
const LONGEST = 1000;

/** Agents repeat themselves, so the answers for the latest short texts are kept. Callers must not change them. */
export function remembering<T>(work: (text: string) => T): (text: string) => T {
  const answers = new Map<string, { answer: T }>();
  return (text) => {
    if (text.length > LONGEST) return work(text);
    const known = answers.get(text);
    if (known) return known.answer;
    if (answers.size >= MOST) answers.clear();
    const answer = work(text);
    answers.set(text, { answer });
    return answer;
  };
}
