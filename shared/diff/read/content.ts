import { type Block, type Box, plainText } from '../../blocks/block.ts';
import type { HiddenContent } from '../../blocks/hidden-content.ts';
import { type NodeReader, PARSED_PAGE } from '../../blocks/node-reader.ts';
import { readBlocks } from '../../blocks/read-blocks.ts';
import { type ConvertedSnapshot, convertSnapshot } from '../../formats/convert.ts';
import type { Snapshot } from '../../html/snapshot.ts';
import { childrenOf, isElement, type PageDocument, type PageElement, type PageNode, textOf } from '../../html/tree.ts';
import { parseWholePage } from '../../html/whole-page.ts';
import { escapeHtml } from '../../text/escape.ts';
import { withoutTokens } from '../noise/same-address.ts';
import { type Rules, selectorsOf } from '../rules.ts';
import { RegionFinder } from '../traits/picks.ts';
import { applyIgnoreRules } from './ignore-rules.ts';
import { Passage } from './passage.ts';
import { structureOf } from './structure.ts';
import { withTypedRegions } from './typed-regions.ts';
import { withAddresses } from './with-addresses.ts';

/** The content of a page that is compared under some rules. */
export interface PageContent {
  readonly rules: Rules;
  readonly root: Box;
  readonly reach: HiddenContent;
  /** Every passage, including ignored ones, by the index of its block. */
  readonly allPassages: readonly Passage[];
  /** The passages that are compared. */
  readonly passages: readonly Passage[];
  /** The selectors of `only` that match nothing. */
  readonly missingRegions: readonly string[];
  readonly regionFinder: RegionFinder;
}

export interface SnapshotContent extends PageContent {
  readonly converted: ConvertedSnapshot;
  readonly source: string;
  readonly document: PageDocument;
  /** Knows what the selectors match in `document`. */
  readonly reader: NodeReader;
  readonly title: string;
  /** The base of relative addresses. Empty when unknown. */
  readonly base: string;
}

/** Passing `earlier`, another version of the page, saves work on the blocks that the two share. */
export async function readSnapshot(
  snapshot: Snapshot,
  rules: Rules = {},
  earlier?: SnapshotContent,
): Promise<SnapshotContent> {
  return readConverted(await convertSnapshot(snapshot, selectorsOf(rules)), rules, earlier);
}

/** The page with its title as a first line, where a change to it can be highlighted or ignored like any other. */
export function withTitleLine({ converted, source, document, title, rules }: SnapshotContent): SnapshotContent {
  const at = headOrBody(document, 'body')?.contentStart ?? source.length;
  const line = `<p class="sitewake-title">Page title: ${escapeHtml(title)}</p>`;
  const omitted = converted.omitted?.map(({ start, end }) => ({ start: start + line.length, end: end + line.length }));
  return readConverted({ ...converted, omitted, html: source.slice(0, at) + line + source.slice(at) }, rules);
}

export function readConverted(converted: ConvertedSnapshot, rules: Rules, earlier?: SnapshotContent): SnapshotContent {
  const { html, url, select } = converted;
  const page = parseWholePage(html, converted.omitted);
  const { document } = page;
  const { source, reader } = withTypedRegions(page, rules, select);
  const head = headOrBody(document, 'head');
  const baseElement = head && childNamed(head, 'base');
  const href = (baseElement && PARSED_PAGE.attribute(baseElement, 'href')) ?? '';
  const base = URL.parse(href, url || undefined)?.href ?? url;
  return {
    ...readTree(reader, document, base, rules, {
      earlierPassages: earlier?.base === base ? earlier.allPassages : [],
    }),
    converted,
    source,
    document,
    reader,
    base,
    title: titleOf(document),
  };
}

export function titleOf(document: PageDocument): string {
  const head = headOrBody(document, 'head');
  const title = head && childNamed(head, 'title');
  return title ? plainText(textOf(title)) : '';
}

/** The page without the class names and state attributes of its regions. */
export function withoutStates(content: SnapshotContent): SnapshotContent {
  return { ...content, ...readTree(content.reader, content.document, content.base, content.rules, { states: false }) };
}

export function headOrBody(document: PageDocument, part: 'head' | 'body'): PageElement | undefined {
  const html = childNamed(document, 'html');
  return html && childNamed(html, part);
}

function childNamed(parent: PageNode, tag: string): PageElement | undefined {
  return childrenOf(parent)
    .filter(isElement)
    .find(({ tagName }) => tagName === tag);
}

/** `states` says whether class names and state attributes are compared in picked regions. */
export function readTree(
  reader: NodeReader,
  node: object,
  base: string,
  rules: Rules,
  { states = true, earlierPassages = [] }: { states?: boolean; earlierPassages?: readonly Passage[] } = {},
): PageContent {
  const { only = [], exclude = [] } = rules;
  const regionFinder = new RegionFinder(reader, node, rules);
  const regions = only.map((selector) => regionFinder.select(selector));
  const { root, blocks, reach } = readBlocks(reader, node, {
    only: only.length > 0 ? new Set(regions.flat()) : undefined,
    exclude: exclude.length > 0 ? new Set(exclude.flatMap((selector) => regionFinder.select(selector))) : undefined,
    states: states && only.length > 0,
  });
  const previousOf = previousPassageFinder(earlierPassages);
  const allPassages = blocks.map((block) => new Passage(block, base, previousOf(block)));
  const ignored = applyIgnoreRules(allPassages, rules);
  const passages = allPassages.filter((passage) => !ignored.has(passage) && passage.key !== '');
  for (const [index, passage] of passages.entries()) passage.index = index;
  const missingRegions = only.filter((_selector, index) => regions[index]?.length === 0);
  return { rules, root, reach, allPassages, passages, missingRegions, regionFinder };
}

/** Finds the earlier passage with a block's text, searching a little past the last hit. A miss costs only time. */
function previousPassageFinder(earlierPassages: readonly Passage[]): (block: Block) => Passage | undefined {
  let next = 0;
  return ({ raw }) => {
    for (let index = next; index < Math.min(next + 100, earlierPassages.length); index++) {
      if (earlierPassages[index]?.block.raw !== raw) continue;
      // A short text may occur anywhere, so it does not move the search position ahead.
      if (index === next || raw.length > 20) next = index + 1;
      return earlierPassages[index];
    }
    return undefined;
  };
}

/** One block a line. */
export function visibleText({ passages }: PageContent): string {
  return passages
    .map(({ text }) => text)
    .filter(Boolean)
    .join('\n');
}

/** A short hash of the compared content, which ignores the order of records and the tokens in addresses. */
export function fingerprint(content: PageContent): string {
  return `${content.passages.length}-${(structureOf(withAddresses(content, withoutTokens)).unorderedHash >>> 0).toString(16)}`;
}
