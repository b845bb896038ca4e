import { linesOf, type Sentence, sentencesOf } from '../../claims/sentences.js';

/** A final message in plain sentences, one a line, without its code and quotations. */
export interface Said {
  all: string;
  /** The first two sentences, where the result is. */
  opening: string;
  /** The last three that are not list items, where the next move is. */
  closing: string;
  last: string;
  sentences: Sentence[];
  raw: string;
  /** Nothing follows the last sentence: no list, no code. */
  endsInProse: boolean;
}

const join = (sentences: Sentence[]): string => sentences.map(({ plain }) => plain).join('\n');

export function readReply(raw: string): Said {
  const lines = linesOf(raw);
  const spoken = lines.filter(({ form }) => form !== 'code' && form !== 'quote');
  const sentences = spoken
    .flatMap((line) => sentencesOf(line))
    .filter(({ plain }) => /[a-zÀ-\u1fff\u3040-\ud7af]/.test(plain));
  const prose = sentences.filter(({ form }) => form === 'prose');
  const main = prose.length > 0 ? prose : sentences;
  return {
    all: join(sentences),
    opening: join(sentences.slice(0, 2)),
    closing: join(main.slice(-3)),
    last: join(main.slice(-1)),
    sentences,
    raw,
    endsInProse: lines.at(-1)?.form === 'prose',
  };
}
