import { type Block, type Box, isBox } from '../../blocks/block.ts';
import type { Comparison } from '../compare.ts';
import type { Passage } from '../read/passage.ts';
import { type PageArea, proseLength } from './page-areas.ts';

/** A change to the page as a whole: to most of its wording, to its markup and menus, or to both. */
export type Overhaul = 'rewritten' | 'redesigned' | 'redesigned and rewritten';

interface Evidence {
  readonly areaBefore: (block: Block) => PageArea;
  readonly areaAfter: (block: Block) => PageArea;
  readonly areas: readonly PageArea[];
  readonly novelty: Readonly<Record<'before' | 'after', (passage: Passage) => number>>;
}

type Versions = Pick<Comparison, 'before' | 'after' | 'differences'>;

/** Fewer changes than this are quicker to read than to call an overhaul. */
const MIN_CHANGES = 4;
const MIN_MENU_CHANGES = 8;
/** A page is rewritten when each version has this share of its wording to itself. */
const REWRITTEN_SHARE = 0.4;
/** Shorter blocks are labels, values and headlines, which get replaced without anything being rewritten. */
const PARAGRAPH_LENGTH = 80;
/** How many paragraphs and elements are sampled. */
const SAMPLE_SIZE = 1000;

export function overhaulOf(versions: Versions, evidence: Evidence): Overhaul | undefined {
  if (versions.differences.length < MIN_CHANGES) return undefined;
  const isRewritten = (['before', 'after'] as const).every((side) => isReworded(versions, evidence, side));
  if (!isRedesigned(versions, evidence)) return isRewritten ? 'rewritten' : undefined;
  return isRewritten ? 'redesigned and rewritten' : 'redesigned';
}

/** Whether one version's main content is prose, with much wording that the other version lacks. */
function isReworded(versions: Versions, evidence: Evidence, side: 'before' | 'after'): boolean {
  const areaOf = side === 'before' ? evidence.areaBefore : evidence.areaAfter;
  const main = versions[side].passages.slice(0, SAMPLE_SIZE).filter(({ block }) => areaOf(block) === 'main');
  const paragraphs = main.filter(({ block }) => proseLength(block) >= PARAGRAPH_LENGTH && !block.preformatted);
  const lengthOf = (passages: readonly Passage[]): number =>
    passages.reduce((sum, { block }) => sum + block.raw.length, 0);
  // A front page has a linked headline for each teaser. Its stories are replaced, not rewritten.
  const headlines = main.filter(({ block }) => block.raw.length > 20 && proseLength(block) < 5);
  if (lengthOf(paragraphs) <= lengthOf(main) / 2 || headlines.length >= paragraphs.length * 0.8) return false;
  const sampled = new Set(paragraphs);
  const touched = versions.differences.flatMap(({ [side]: passage }) =>
    passage && sampled.has(passage) ? [passage] : [],
  );
  const enough = lengthOf(paragraphs) * REWRITTEN_SHARE;
  if (lengthOf(touched) <= enough) return false;
  return touched.reduce((sum, each) => sum + evidence.novelty[side](each) * each.block.raw.length, 0) > enough;
}

/** Most class names are new, and the menus changed too. A release alone renames generated classes and keeps the menus. */
function isRedesigned({ before, after }: Versions, { areas }: Evidence): boolean {
  if (areas.filter((area) => area !== 'main').length < MIN_MENU_CHANGES) return false;
  const [older, newer] = [markupOf(before.root), markupOf(after.root)];
  const kept = [...newer].filter((name) => older.has(name)).length;
  return kept < (older.size + newer.size) / 4;
}

/** The class names of a page's elements, without the digits and hashes that a build adds to them. */
function markupOf(root: Box): Set<string> {
  const names = new Set<string>();
  const boxes = [root];
  for (const { className, children } of boxes) {
    for (const name of className.split(/\s+/)) names.add(name.replace(/(?:__|[_-](?=[a-z]*\d)|\d).*/i, ''));
    for (const child of children) if (isBox(child) && boxes.length < SAMPLE_SIZE * 5) boxes.push(child);
  }
  return names;
}
