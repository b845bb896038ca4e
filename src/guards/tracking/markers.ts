import { markersOf } from '../languages/markers.js';
import type { Marker } from '../languages/model.js';
import type { Source } from '../languages/source.js';
import { identifiersIn, likeness, pairOff, squeezed } from './bags.js';
import { type CodeFile, codeFiles, isParsed } from './files.js';
import { oncePerRun } from './once.js';

export interface PlacedMarker extends Marker {
  file: CodeFile;
  source: Source;
  /** The code that it stands on or above. */
  target: string;
}

function placed(file: CodeFile, source: Source | undefined): PlacedMarker[] {
  if (!source) return [];
  return markersOf(source).map((marker) => {
    const line = source.excerpt(marker.at);
    const isAlone = marker.kind === 'suppression' && /^(\{?\/[/*]|[#*@[])/.test(line);
    const next = source.text.indexOf('\n', marker.at.start) + 1;
    return { ...marker, file, source, target: isAlone && next > 0 ? source.excerpt({ start: next }) : line };
  });
}

/** The tool that a suppression speaks to. */
const family = ({ text }: Marker): string => /\w+/.exec(text)?.[0] ?? '';

/** The markers that the change brings. One that moved, or whose line was edited, is not among them. */
export const addedMarkers = oncePerRun(async (context): Promise<PlacedMarker[]> => {
  const files = await codeFiles(context);
  const [olds, news] = [
    new Set(files.flatMap((file) => placed(file, file.before))),
    new Set(files.flatMap((file) => placed(file, file.after))),
  ];
  pairOff(olds, news, ({ file, text, target }) => file.path + squeezed(text + target));
  pairOff(olds, news, ({ text, target }) => squeezed(text + target));
  const onOneLine = (marker: PlacedMarker): string =>
    marker.kind === 'suppression' ? family(marker) + squeezed(marker.target.replace(marker.text, '')) : '';
  const broadened = pairOff(olds, news, onOneLine).filter(
    ([old, now]) => /nocheck/.test(now.text) || old.text.startsWith(now.text) || now.text.startsWith(`${old.text},`),
  );
  const relocated = [
    ...pairOff(olds, news, ({ file, text }) => file.path + squeezed(text)),
    ...pairOff(olds, news, ({ text }) => squeezed(text)),
  ].filter(([old, now]) => likeness(new Set(identifiersIn(old.target)), new Set(identifiersIn(now.target))) < 0.25);
  return [...news, ...[...broadened, ...relocated].map(([, now]) => ({ ...now, mild: true }))];
});

/** Skips and focuses in the tests that no model covers. */
export async function plainMarkers(
  context: Parameters<typeof addedMarkers>[0],
  kind: 'skip' | 'focus',
): Promise<PlacedMarker[]> {
  return (await addedMarkers(context)).filter((marker) => marker.kind === kind && isUnmodelled(marker));
}

function isUnmodelled({ file, source, at }: PlacedMarker): boolean {
  return (
    !file.holdsTests || !isParsed(file) || source.errors.some(({ start, end }) => start <= at.start && at.start < end)
  );
}
