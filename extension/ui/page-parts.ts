// Sanitising a long page and laying it out cost more than all else in opening it. So a frame first gets what the user
// looks at. The rest follows in parts, each of which takes the place of a `<template>`.
import { sanitizeNodes, sanitizePage } from '../../shared/html/sanitize.ts';

/** Selectors for what a long page has from the start. */
export interface FirstElements {
  /** The first match comes with its surroundings. Without one, that is the top of the page. */
  readonly inView?: string;
  /** Every match is there, though perhaps without its neighbours. */
  readonly needed?: string;
}

export interface DividedPage {
  /** Sanitised. */
  readonly root: HTMLElement;
  /** In the order of the page. Each call sanitises one part and puts it in, after `onPart` has seen it. */
  readonly parts: ((onPart?: (nodes: ParentNode) => void) => void)[];
}

const LONG_PAGE_LENGTH = 100_000;
/** These count elements. */
const SURROUNDINGS = 400;
const LARGEST_PART = 600;
const SMALLEST_PART = 10;
/** So few siblings are likely to be columns, whose boxes must be there for the others to have their width. */
const FEW_SIBLINGS = 4;
const PART = 'data-sitewake-part';

/** Sanitises a short page whole, and of a long one only what comes first. */
export function dividePage(html: string, url: string, first: FirstElements): DividedPage {
  if (html.length < LONG_PAGE_LENGTH) return { root: sanitizePage(window, html, url), parts: [] };
  const untrusted = parseInert(html);
  const runs = laterRuns(untrusted.querySelector('body, frameset') as Element, firstElements(untrusted, first));
  const range = new Range();
  // The page cannot know these names.
  const contents = new Map<string | null, DocumentFragment>();
  for (const { from, to } of runs) {
    const [place, name] = [document.createElement('template'), crypto.randomUUID()];
    place.setAttribute(PART, name);
    range.setStartBefore(from);
    range.setEndAfter(to);
    // The fragment belongs to the inert document, so nothing in it loads.
    contents.set(name, range.extractContents());
    range.insertNode(place);
  }
  const root = sanitizePage(window, untrusted, url);
  const base = root.querySelector('base')?.getAttribute('href') ?? url;
  // A place inside something that the sanitiser removed is gone, and so its part never comes.
  const parts = [...root.querySelectorAll(`template[${PART}]`)].flatMap((place): DividedPage['parts'] => {
    const content = contents.get(place.getAttribute(PART));
    if (!content) return [];
    return [
      (onPart): void => {
        const holder = sanitizeNodes(window, content, base);
        onPart?.(holder);
        place.replaceWith(...holder.childNodes);
      },
    ];
  });
  return { root, parts };
}

/** The `<html>` element, in a document that runs and loads nothing. */
function parseInert(html: string): Element {
  // The names of images and forms hide a document's members, and those of fields hide their form's.
  const page = new DOMParser().parseFromString(html, 'text/html');
  const root = Document.prototype.querySelector.call(page, 'html') as Element;
  const range = new Range();
  for (const form of root.querySelectorAll('form')) {
    range.selectNodeContents(form);
    const content = range.extractContents();
    range.selectNode(form);
    range.deleteContents();
    range.insertNode(content);
  }
  return root;
}

/** With their ancestors. Styles and the base address apply to the whole page, wherever they stand. */
function firstElements(root: Element, { inView = 'body', needed = 'body' }: FirstElements): Set<Element> {
  const centre = root.querySelector(inView) ?? root.querySelector('body') ?? root;
  const around = [centre];
  const walker = document.createTreeWalker(root, NodeFilter.SHOW_ELEMENT);
  for (const step of ['previousNode', 'nextNode'] as const) {
    walker.currentNode = centre;
    for (let left = SURROUNDINGS; left > 0 && walker[step](); left--) around.push(walker.currentNode as Element);
  }
  const found = new Set<Element>();
  for (const element of [...around, ...root.querySelectorAll(`style, link, base, ${needed}`)])
    for (let each: Element | null = element; each && !found.has(each); each = each.parentElement) found.add(each);
  return found;
}

/** Siblings, and how many elements they are with all inside them. */
interface Run {
  readonly from: Element;
  to: Element;
  size: number;
}

function laterRuns(body: Element, first: ReadonlySet<Element>): Run[] {
  const runs: Run[] = [];
  function divide(parent: Element): void {
    // SVG and MathML are sanitised by what their parents are.
    if (!(parent instanceof HTMLElement)) return;
    const areColumns = parent.childElementCount <= FEW_SIBLINGS;
    let run: Run | undefined;
    for (let child = parent.firstElementChild; child; child = child.nextElementSibling) {
      const size = areColumns || first.has(child) ? Infinity : child.querySelectorAll('*').length + 1;
      if (size > LARGEST_PART) {
        run = undefined;
        divide(child);
      } else if (run && run.size + size <= LARGEST_PART) {
        run.to = child;
        run.size += size;
      } else {
        run = { from: child, to: child, size };
        runs.push(run);
      }
    }
  }
  divide(body);
  return runs.filter(({ size }) => size >= SMALLEST_PART);
}
