import { getOrCreate } from '../get-or-create.ts';
import { oneLine } from '../text/one-line.ts';
import type { HiddenContent } from './hidden-content.ts';
import { eachElement, textIn } from './node-reader.ts';

/** Class names and attribute values that say only whether a panel is open. */
export const OPEN_STATE =
  /(?:^|[-_])(?:open(?:ed)?|closed|show(?:n|ing)?|in|(?:in)?active|current|selected|expanded|collapsed|hidden|entered|visible)$/i;

function panelOf({ reader, controls }: HiddenContent, toggle: object): object | undefined {
  const attribute = (name: string): string => reader.attribute(toggle, name) ?? '';
  return (
    controls.byId.get(attribute('aria-controls')) ??
    controls.byLabel.get(attribute('id')) ??
    controls.panelsInOrder.get(toggle)
  );
}

const knownParts = new WeakMap<HiddenContent, Set<object>>();

/** Whether a widget may record on this element that a panel is open: control, panel, or a wrapper around both. */
export function isPanelPart(reach: HiddenContent, node: object): boolean {
  const parts = knownParts.get(reach) ?? panelPartsOf(reach);
  knownParts.set(reach, parts);
  return parts.has(node) || reach.isPanel(node);
}

function panelPartsOf(reach: HiddenContent): Set<object> {
  const { reader, controls } = reach;
  const parts = new Set<object>();
  for (const toggle of controls.toggles) {
    if (!parts.has(toggle)) eachElement(reader, toggle, (node) => parts.add(node));
    const [heading, panel] = [reader.parent(toggle), panelOf(reach, toggle)];
    const around = [heading, heading && reader.parent(heading), heading && reach.sibling(heading, 1)];
    for (const part of [toggle, panel, reach.sibling(toggle, 1), ...around]) if (part) parts.add(part);
  }
  return parts;
}

/**
 * Radix, Headless UI and MUI's tabs leave the content of a closed panel out of the page. These are the panels that are
 * open in one version, and left out in the other.
 */
export function panelsLeftOut(openIn: HiddenContent, closedIn: HiddenContent): Set<object> {
  const panels = new Set<object>();
  if (openIn.controls.toggles.length === 0) return panels;
  const others = togglesByLabel(closedIn);
  const stillOpen = new Set(
    closedIn.controls.toggles.filter((each) => isOpen(closedIn, each)).map((each) => panelOf(closedIn, each)),
  );
  for (const [label, toggles] of togglesByLabel(openIn)) {
    toggles.forEach((toggle, index) => {
      const other = others.get(label)?.[index];
      if (!other || !isOpen(openIn, toggle) || isOpen(closedIn, other)) return;
      const panel = panelOf(openIn, toggle) ?? elementAfter(openIn, toggle);
      const closed = panelOf(closedIn, other) ?? elementAfter(closedIn, other);
      if (!panel) return;
      // Some tabs share one panel. And where a panel is missing, its control is followed by what followed the panel.
      const isLeftOut =
        !closed ||
        closedIn.measure(closed).length === 0 ||
        stillOpen.has(closed) ||
        wordsOf(closedIn, closed) === wordsOf(openIn, openIn.sibling(panel, 1));
      if (isLeftOut) panels.add(panel);
    });
  }
  return panels;
}

/** Where nothing names a control's panel, it follows the control or the heading around it. */
function elementAfter(reach: HiddenContent, toggle: object): object | undefined {
  const heading = reach.reader.parent(toggle);
  if (reach.reader.attribute(toggle, 'aria-expanded') === undefined) return undefined;
  const isHeading = heading && /^(?:h[1-6]|dt)$/.test(reach.reader.tag(heading) ?? '');
  return reach.sibling(toggle, 1) ?? (isHeading ? reach.sibling(heading, 1) : undefined);
}

function wordsOf({ reader }: HiddenContent, node: object | undefined): string {
  return node ? oneLine(textIn(reader, node)) : '';
}

function isOpen({ reader }: HiddenContent, toggle: object): boolean {
  return (reader.attribute(toggle, 'aria-expanded') ?? reader.attribute(toggle, 'aria-selected')) === 'true';
}

/** Ids are generated anew with each build, so a control is known by its words. */
function togglesByLabel(reach: HiddenContent): Map<string, object[]> {
  const byLabel = new Map<string, object[]>();
  for (const toggle of reach.controls.toggles) getOrCreate(byLabel, wordsOf(reach, toggle), () => []).push(toggle);
  return byLabel;
}
