import * as v from 'valibot';
import type { HighlightColor } from '../../diff/change.ts';
import { MINUTE } from '../../text/duration.ts';
import { count } from '../../text/format.ts';
import { type ForeignWatch, type ImportItem, importEach } from './convert.ts';
import { droppedSettings, type KeyTable, minor } from './dropped-settings.ts';

const folderSchema = v.object({ title: v.nullish(v.string(), ''), children: v.array(v.unknown()) });
const pageSchema = v.looseObject({
  url: v.string(),
  title: v.nullish(v.string()),
  scanRateMinutes: v.nullish(v.number()),
  changeThreshold: v.nullish(v.number(), 0),
  encoding: v.nullish(v.string()),
  highlightColour: v.nullish(v.string(), ''),
  selectors: v.nullish(v.union([v.string(), v.array(v.string())]), []),
});

const PAGE_KEYS: KeyTable = {
  handled: [
    ...Object.keys(pageSchema.entries),
    ...['type', 'id', 'state', 'error', 'errorMessage', 'lastAutoscanTime', 'oldScanTime', 'newScanTime'],
  ],
  minor: ['highlightChanges', 'markChanges'],
  defaults: { highlightChanges: true },
  descriptions: { ignoreNumbers: 'Ignoring all numbers. Use “Ignore this” on the numbers that do not matter.' },
};

/** Up to its default, the threshold is there to hide noise, which the comparison does by itself. */
const USUAL_THRESHOLD = 100;

/** The folders that a page is in become its tags. */
export function readUpdateScanner(root: unknown): ImportItem[] {
  const read = (nodes: readonly unknown[], tags: readonly string[]): ImportItem[] =>
    nodes.flatMap((node) => {
      const folder = v.safeParse(folderSchema, node);
      if (!folder.success) return importEach([node], pageSchema, (page) => toForeignWatch(page, tags));
      return read(folder.output.children, node === root ? tags : [...tags, folder.output.title]);
    });
  return read([root].flat(), []);
}

function toForeignWatch(page: v.InferOutput<typeof pageSchema>, tags: readonly string[]): ForeignWatch {
  const threshold = `The threshold of ${count(page.changeThreshold, 'character')}. Sitewake reports small changes too.`;
  return {
    url: page.url,
    charset: /^auto$/i.test(page.encoding ?? '') ? undefined : page.encoding,
    name: page.title,
    tags,
    only: [page.selectors].flat(),
    intervalMs: (page.scanRateMinutes ?? 0) * MINUTE,
    paused: page.scanRateMinutes === 0,
    color: nearestColor(page.highlightColour),
    losses: [
      ...droppedSettings(page, PAGE_KEYS),
      page.changeThreshold > USUAL_THRESHOLD && threshold,
      page.changeThreshold > 0 && page.changeThreshold < USUAL_THRESHOLD && minor(threshold),
    ],
  };
}

function nearestColor(hex: string): HighlightColor | undefined {
  if (!/^#[\da-f]{6}$/i.test(hex)) return undefined;
  const [red = 0, green = 0, blue = 0] = [1, 3, 5].map((at) => Number.parseInt(hex.slice(at, at + 2), 16));
  if (red === green && green === blue) return 'grey';
  if (blue > red) return 'blue';
  return green - blue > red - green ? 'yellow' : 'pink';
}
