import { type Block, type Box, NODE_BOUNDARY, plainText } from '../blocks/block.ts';
import { readSnapshot } from '../diff/read/content.ts';
import type { Snapshot } from '../html/snapshot.ts';
import { splice } from '../html/splice.ts';

interface ExtractParagraph {
  readonly look: 'heading' | 'code' | 'navigation' | 'row' | 'text';
  text: string;
}

export interface Extract {
  readonly title: string;
  readonly paragraphs: readonly ExtractParagraph[];
}

/** The element that decides how a block looks. The blocks in it are joined into one paragraph. */
interface StyledBox {
  readonly box: Box;
  readonly look: ExtractParagraph['look'];
}

const SEPARATORS = { heading: ' ', code: '\n', navigation: ' · ', row: ' | ', text: '\n' };
/** The longest joined paragraph, so that a long listing can be shown in portions. */
const RUN_LETTERS = 3000;

/** All of a page's text, in a shape for reading: a menu or a table row on one line, a listing with its indents. */
export async function extractOf(snapshot: Snapshot): Promise<Extract> {
  const { title, allPassages } = await readSnapshot(snapshot);
  const styledBoxes = new Map<Box, StyledBox | undefined>();
  function styledBoxOf(box: Box | undefined): StyledBox | undefined {
    if (box && !styledBoxes.has(box)) {
      const [outer, look] = [styledBoxOf(box.parent), lookOf(box)];
      // Old pages are laid out in tables, so only a cell's own text joins its row.
      const inherited = outer?.look === 'row' && !/^t[dh]$/.test(box.tag) ? undefined : outer;
      styledBoxes.set(box, look && outer?.look !== 'navigation' ? { box, look } : inherited);
    }
    return box && styledBoxes.get(box);
  }

  const paragraphs: ExtractParagraph[] = [];
  let runningIn: Box | undefined;
  for (const { block } of allPassages) {
    const { box = block.box, look = 'text' } = styledBoxOf(block.box) ?? {};
    const text = wordsOf(block, look === 'code');
    if (!text.trim()) continue;
    const last = paragraphs.at(-1);
    if (last && box === runningIn && last.text.length < RUN_LETTERS) last.text += SEPARATORS[look] + text;
    else paragraphs.push({ look, text });
    runningIn = box;
  }
  return { title, paragraphs };
}

function lookOf({ tag, role }: Box): ExtractParagraph['look'] | undefined {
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
