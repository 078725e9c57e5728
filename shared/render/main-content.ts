import type { Box } from '../blocks/block.ts';
import { PARSED_PAGE } from '../blocks/node-reader.ts';
import { pageAreaFinder } from '../diff/rank/page-areas.ts';
import { readSnapshot } from '../diff/read/content.ts';
import type { Rules } from '../diff/rules.ts';
import { isHtmlType, type Snapshot } from '../html/snapshot.ts';
import type { PageNode } from '../html/tree.ts';
import { PLACEHOLDER_TEXT } from './wording.ts';

const CONSENT_NAME = /cookie|consent|gdpr|onetrust|didomi|usercentrics|\bcmp/i;
/** Tells a cookie banner from a page about biscuits. */
const CONSENT_TEXT =
  /^(?=.*\bcookies?\b).*(?:site|seite|sitio|service|experience|privacy|policy|consent|device|browser|accept|agree|\bwe use|verwende|utili[sz])/is;
const FLOATS = /position\s*:\s*fixed/i;

interface PageLines {
  /** The blocks of the main content, or of the picked regions. */
  readonly main: readonly string[];
  readonly all: readonly string[];
}

/** A page's text, a block to a line. Menus, sidebars, dialogs, floating widgets and cookie banners are not main content. */
export async function pageLinesOf(snapshot: Snapshot, rules: Rules = {}): Promise<PageLines> {
  const content = await readSnapshot(snapshot, rules);
  const passages = content.passages.filter(({ text }) => text);
  const all = passages.map(({ text }) => text);
  if (rules.only?.length) return { main: all, all };
  const areaOf = pageAreaFinder(content);
  const banners = new Set(
    passages.flatMap(({ text, block }) =>
      /cookie/i.test(text) && CONSENT_TEXT.test(text) ? bannerAround(block.box) : [],
    ),
  );
  function isOverlay(box: Box | undefined): boolean {
    if (!box || /^(?:|html|body|main)$/.test(box.tag)) return false;
    const attribute = (name: string): string => PARSED_PAGE.attribute(box.node as PageNode, name) ?? '';
    const isNamed = CONSENT_NAME.test(`${box.className} ${attribute('id')}`);
    return banners.has(box) || isNamed || FLOATS.test(attribute('style')) || isOverlay(box.parent);
  }
  /** The widest box around a sentence about cookies that holds little else. */
  function bannerAround(box: Box): Box {
    const { parent } = box;
    const isSmall = parent && !/^(?:|html|body|main)$/.test(parent.tag) && parent.children.length <= 4;
    return isSmall && /^(?:p|span|h\d)$/.test(box.tag) ? parent : box;
  }
  const main = passages.filter(({ block }) => areaOf(block) === 'main' && !isOverlay(block.box));
  return { main: main.map(({ text }) => text), all };
}

const wordsIn = (line: string): string[] => line.toLowerCase().match(/\p{L}+|\p{N}+/gu) ?? [];

/** The lines that hold a word or a number which `others` lack, or hold less often. */
export function linesNotIn(lines: readonly string[], others: readonly string[]): string[] {
  const left = new Map<string, number>();
  for (const word of others.flatMap(wordsIn)) left.set(word, (left.get(word) ?? 0) + 1);
  function isNew(word: string): boolean {
    const times = left.get(word) ?? 0;
    left.set(word, times - 1);
    return times <= 0;
  }
  return lines.filter((line) => wordsIn(line).filter(isNew).length > 0);
}

/** A clock or a date that a script writes is not worth a browser. */
const CLOCK = /\b\d{1,2}:\d\d:\d\d\b|(?:©|copyright) ?\d{4}/gi;

/** Whether the main content of a drawn page says something that the page as it was fetched does not. */
export async function saysMore(fetched: Snapshot, drawn: Snapshot, rules: Rules = {}): Promise<boolean> {
  if (!isHtmlType(fetched.contentType) || !isHtmlType(drawn.contentType)) return false;
  const lines = (await pageLinesOf(drawn, rules)).main.filter((line) => !PLACEHOLDER_TEXT.test(line));
  const withoutClocks = lines.map((line) => line.replace(CLOCK, ''));
  return linesNotIn(withoutClocks, (await pageLinesOf(fetched, rules)).all).length > 0;
}
