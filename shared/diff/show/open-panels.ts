import { BOX, FRAME, tagFlags } from '../../blocks/element-flags.ts';
import { isHidden } from '../../blocks/element-state.ts';
import { frameAddress } from '../../blocks/frames.ts';
import { HiddenContent } from '../../blocks/hidden-content.ts';
import { readInlineStyle } from '../../blocks/inline-style.ts';
import { eachElement, holdsOwnTree, PARSED_PAGE } from '../../blocks/node-reader.ts';
import { noscriptImages } from '../../blocks/replaced-elements.ts';
import { type Edit, insertion } from '../../html/splice.ts';
import { attributeOf, isElement, type PageElement, type PageNode } from '../../html/tree.ts';
import { escapeHtml } from '../../text/escape.ts';
import { shorten } from '../../text/format.ts';
import type { SnapshotContent } from '../read/content.ts';
import { withAttributes } from './source-locator.ts';

const OPEN =
  'visibility:visible;content-visibility:visible;opacity:1;height:auto;max-height:none;overflow:visible;transform:none';
const DISPLAYS: Readonly<Record<string, string>> = {
  table: 'table',
  tbody: 'table-row-group',
  tr: 'table-row',
  td: 'table-cell',
  th: 'table-cell',
  li: 'list-item',
};
/** What the sanitiser or a mail program would apply to the whole page, once a tree is no longer apart. */
const PAGE_WIDE = new Set(['style', 'link', 'base', 'meta', 'title']);

/**
 * Edits that show `nodes` in a page without scripts. They open each panel around them, and turn each shadow tree and
 * `srcdoc` around them into plain markup, since the sanitiser drops both.
 */
export function openPanels({ document, reach }: SnapshotContent, nodes: ReadonlySet<object>): Edit[] {
  const edits: Edit[] = [];
  function visit(parent: PageNode, scope: () => HiddenContent): boolean {
    let holdsChange = false;
    for (const node of PARSED_PAGE.children(parent) as PageNode[]) {
      let own: HiddenContent | undefined;
      const isApart = isElement(node) && holdsOwnTree(node.tagName);
      const holds =
        isElement(node) && visit(node, isApart ? () => (own ??= new HiddenContent(PARSED_PAGE, node)) : scope);
      if (!holds && !nodes.has(node)) continue;
      holdsChange = true;
      if (holds && isApart) unwrap((node as { template?: PageElement }).template ?? node, edits);
      else if (isElement(node)) edits.push(...opening(node, scope()));
    }
    return holdsChange;
  }
  if (nodes.size > 0) visit(document, () => reach);
  // A frame shares its content with its template, so both lead to the same edits.
  return [...new Map(edits.map((edit) => [`${edit.start} ${edit.text}`, edit])).values()];
}

function opening(element: PageElement, reach: HiddenContent): Edit[] {
  const { tagName: tag } = element;
  // Of the `<details>` that share a name, only one can be open.
  if (tag === 'details') return [withAttributes(element, attributeOf(element, 'name') ? 'name="" open' : 'open')];
  const written = attributeOf(element, 'style') ?? '';
  const style = readInlineStyle(written);
  const isRemoved =
    isHidden(PARSED_PAGE, element, tag, style) ||
    reach.rules.hides(element, tag, attributeOf(element, 'class') ?? '', attributeOf(element, 'id'));
  const isFaded = style.visible === false || style.height === 0 || /opacity\s*:\s*0(?:\.0\d*)?\s*(?:;|$)/.test(written);
  // A linked style sheet may close a panel, which the markup does not show.
  const needsDisplay = isRemoved || reach.isPanel(element);
  // A linked sheet may also fold the box after a heading, with nothing in the markup to say so.
  const followsHeading =
    tag === 'div' &&
    attributeOf(element, 'class') !== undefined &&
    /^(?:h[2-6]|button)$/.test(PARSED_PAGE.tag((reach.sibling(element, -1) ?? element) as PageNode) ?? '');
  if (!needsDisplay && !isFaded && !followsHeading && !reach.rules.folds(element)) return [];
  const display = DISPLAYS[tag] ?? (tagFlags(tag) & BOX || tag === 'html' || tag.includes('-') ? 'block' : 'inline');
  const forced = `${needsDisplay ? `display:${display};position:static;` : ''}${OPEN};`.replaceAll(';', '!important;');
  return [
    withAttributes(
      element,
      `data-sitewake-open style="${escapeHtml(written.replace(/[^;\s](?=\s*$)/, '$&;') + forced)}"`,
    ),
  ];
}

function unwrap(template: PageElement, edits: Edit[]): void {
  const isFrame = attributeOf(template, 'shadowrootmode') === undefined;
  const [open, close] = isFrame ? ['<div style="border:1px solid #8888;padding:8px">', '</div>'] : ['', ''];
  edits.push({ start: template.start, end: template.contentStart, text: open });
  edits.push({ start: template.contentEnd, end: template.end, text: close });
  eachElement(PARSED_PAGE, template, (node, tag) => {
    const { start, end } = node as PageElement;
    if (PAGE_WIDE.has(tag)) edits.push({ start, end, text: '' });
  });
}

/** Markup that stands in for a changed frame or `<noscript>`, which a page without scripts and frames does not show. */
export function placeholderEdit(
  element: PageElement,
  attributes: string,
  { reach }: SnapshotContent,
): Edit | undefined {
  if (element.tagName === 'noscript') {
    const images = (noscriptImages(reach, element)?.pictures ?? []).map(
      ({ address, alt }) => `<img ${attributes} src="${escapeHtml(address)}" alt="${escapeHtml(alt)}">`,
    );
    return insertion(element.start, images.join(''));
  }
  if (!(tagFlags(element.tagName) & FRAME)) return undefined;
  const address = frameAddress(PARSED_PAGE, element) ?? '';
  const label = escapeHtml([attributeOf(element, 'title'), shorten(address, 100)].filter(Boolean).join(', '));
  return insertion(
    element.start,
    `<a ${attributes} href="${escapeHtml(address)}" style="display:block;width:fit-content;margin:8px;padding:8px">Embedded: ${label}</a>`,
  );
}
