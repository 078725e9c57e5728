import { type Block, type Box, NODE_BOUNDARY, plainText } from '../blocks/block.ts';
import { readSnapshot } from '../diff/read/content.ts';
import type { Snapshot } from '../html/snapshot.ts';
import { splice } from '../html/splice.ts';

interface Paragraph {
  readonly look: 'heading' | 'code' | 'navigation' | 'row' | 'text';
  text: string;
}

export interface Extract {
  readonly title: string;
  readonly paragraphs: readonly Paragraph[];
}

/** The element that decides how a block looks. The blocks in it run together. */
interface Setting {
  readonly box: Box;
  readonly look: Paragraph['look'];
}

const JOINTS = { heading: ' ', code: '\n', navigation: ' · ', row: ' | ', text: '\n' };
/** Runs end here, so that a long listing can be shown in portions. */
const RUN_LETTERS = 3000;

/** All of a page's text, in a shape for reading: a menu or a table row on one line, a listing with its indents. */
export function extractOf(snapshot: Snapshot): Extract {
  const { title, allPassages } = readSnapshot(snapshot);
  const settings = new Map<Box, Setting | undefined>();
  function settingOf(box: Box | undefined): Setting | undefined {
    if (box && !settings.has(box)) {
      const [outer, look] = [settingOf(box.parent), lookOf(box)];
      // Old pages are laid out in tables, so only a cell's own text joins its row.
      const inherited = outer?.look === 'row' && !/^t[dh]$/.test(box.tag) ? undefined : outer;
      settings.set(box, look && outer?.look !== 'navigation' ? { box, look } : inherited);
    }
    return box && settings.get(box);
  }

  const paragraphs: Paragraph[] = [];
  let runningIn: Box | undefined;
  for (const { block } of allPassages) {
    const { box = block.box, look = 'text' } = settingOf(block.box) ?? {};
    const text = wordsOf(block, look === 'code');
    if (!text.trim()) continue;
    const last = paragraphs.at(-1);
    if (last && box === runningIn && last.text.length < RUN_LETTERS) last.text += JOINTS[look] + text;
    else paragraphs.push({ look, text });
    runningIn = box;
  }
  return { title, paragraphs };
}

function lookOf({ tag, role }: Box): Paragraph['look'] | undefined {
  if (tag === 'nav' || role === 'navigation') return 'navigation';
  if (/^h[1-6]$/.test(tag)) return 'heading';
  return tag === 'pre' ? 'code' : tag === 'tr' ? 'row' : undefined;
}

/** Without the signs that stand for images and controls. */
function wordsOf({ raw, spans }: Block, keepSpaces: boolean): string {
  const signs = spans.filter(({ from }) => from === undefined).map((part) => ({ ...part, text: ' ' }));
  const words = splice(raw, signs);
  return keepSpaces ? words.replaceAll(NODE_BOUNDARY, '').replace(/^\n+/, '').trimEnd() : plainText(words);
}
