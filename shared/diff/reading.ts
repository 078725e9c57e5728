import { type Block, type Box, plainText } from '../page/block.ts';
import { readBlocks } from '../page/blocks.ts';
import { type NodeReader, PARSED_PAGE } from '../page/node-reader.ts';
import { readableHtml } from '../page/readable.ts';
import type { Snapshot } from '../page/snapshot.ts';
import {
  childrenOf,
  isElement,
  type PageDocument,
  type PageElement,
  type PageNode,
  parsePage,
  textOf,
} from '../page/tree.ts';
import { escapeHtml } from '../text/escape.ts';
import { silence } from './ignoring.ts';
import { outlineOf } from './outline.ts';
import { Passage } from './passage.ts';
import type { Rules } from './rules.ts';

/** What counts of a page under some rules. */
export interface Reading {
  readonly rules: Rules;
  readonly root: Box;
  /** Ignored ones too, by the index of their block. */
  readonly all: readonly Passage[];
  /** Those that count. */
  readonly blocks: readonly Passage[];
  /** The selectors of `only` that match nothing. */
  readonly missingRegions: readonly string[];
}

export interface PageReading extends Reading {
  readonly source: string;
  readonly document: PageDocument;
  readonly title: string;
  /** What relative addresses start from. Empty when unknown. */
  readonly base: string;
}

/** Given `earlier`, another version of the page, it is quicker. */
export function readSnapshot(snapshot: Snapshot, rules: Rules = {}, earlier?: PageReading): PageReading {
  return readSource(readableHtml(snapshot), snapshot.url, rules, earlier);
}

/** The page with its title as a first line, where a change to it can be highlighted or ignored like any other. */
export function withTitleShown({ source, document, title, rules }: PageReading, url: string): PageReading {
  const at = partOf(document, 'body')?.contentStart ?? source.length;
  const line = `<p class="sitewake-title">Page title: ${escapeHtml(title)}</p>`;
  return readSource(source.slice(0, at) + line + source.slice(at), url, rules);
}

function readSource(source: string, url: string, rules: Rules, earlier?: PageReading): PageReading {
  const document = parsePage(source);
  const head = partOf(document, 'head');
  const title = head && childNamed(head, 'title');
  const baseElement = head && childNamed(head, 'base');
  const href = (baseElement && PARSED_PAGE.attribute(baseElement, 'href')) ?? '';
  const base = URL.parse(href, url || undefined)?.href ?? url;
  return {
    ...readTree(PARSED_PAGE, document, base, rules, { twins: earlier?.base === base ? earlier.all : [] }),
    source,
    document,
    base,
    title: title ? plainText(textOf(title)) : '',
  };
}

export function partOf(document: PageDocument, part: 'head' | 'body'): PageElement | undefined {
  const html = childNamed(document, 'html');
  return html && childNamed(html, part);
}

function childNamed(parent: PageNode, tag: string): PageElement | undefined {
  return childrenOf(parent)
    .filter(isElement)
    .find(({ tagName }) => tagName === tag);
}

/** `states` says whether class names and the like count in picked regions. */
export function readTree(
  reader: NodeReader,
  node: object,
  base: string,
  rules: Rules,
  { states = true, twins = [] }: { states?: boolean; twins?: readonly Passage[] } = {},
): Reading {
  const { only = [], exclude = [] } = rules;
  const regions = only.map((selector) => reader.select(node, selector));
  const { root, blocks } = readBlocks(reader, node, {
    only: only.length > 0 ? new Set(regions.flat()) : undefined,
    exclude: exclude.length > 0 ? new Set(exclude.flatMap((selector) => reader.select(node, selector))) : undefined,
    states: states && only.length > 0,
  });
  const twinOf = twinFinder(twins);
  const all = blocks.map((block) => new Passage(block, base, twinOf(block)));
  const silenced = silence(all, rules);
  const counting = all.filter((passage) => !silenced.has(passage) && passage.key !== '');
  counting.forEach((passage, index) => {
    passage.index = index;
  });
  return {
    rules,
    root,
    all,
    blocks: counting,
    missingRegions: only.filter((_selector, index) => regions[index]?.length === 0),
  };
}

/** Looks for each block's text a little way past where the last one was found. A miss costs only time. */
function twinFinder(twins: readonly Passage[]): (block: Block) => Passage | undefined {
  let next = 0;
  return ({ raw }) => {
    for (let index = next; index < Math.min(next + 100, twins.length); index++) {
      if (twins[index]?.block.raw !== raw) continue;
      // A short text is too common to show where the pages meet again.
      if (index === next || raw.length > 20) next = index + 1;
      return twins[index];
    }
    return undefined;
  };
}

/** One block a line. */
export function visibleText({ blocks }: Reading): string {
  return blocks
    .map(({ text }) => text)
    .filter(Boolean)
    .join('\n');
}

/** Equal for states that read the same, whatever the order of their records. */
export function fingerprint(reading: Reading): string {
  return `${reading.blocks.length}-${(outlineOf(reading).looseHash >>> 0).toString(16)}`;
}
