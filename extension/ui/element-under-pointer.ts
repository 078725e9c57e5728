// Most cards have a link laid over them: an empty absolute `<a>`, or a link's stretched `::after`. That link is the
// target of every event in the card, so what the user points at is found by geometry.

interface Point {
  readonly clientX: number;
  readonly clientY: number;
}

const REPLACED = /^(?:img|svg|video|canvas|iframe|embed|object|input|select|textarea)$/;
/** Words that take no pointer events are looked for among this many text nodes. */
const MAX_TEXTS = 200;

const holds = (rectangles: ArrayLike<DOMRect>, { clientX, clientY }: Point): boolean =>
  Array.from(rectangles).some(
    ({ left, right, top, bottom }) => clientX >= left && clientX <= right && clientY >= top && clientY <= bottom,
  );

const styleOf = (element: Element): CSSStyleDeclaration =>
  (element.ownerDocument.defaultView ?? window).getComputedStyle(element);

/** Where a text is drawn. Nowhere, if it is only for screen readers. */
function rectanglesOf(text: Node): DOMRect[] {
  const element = text.parentElement;
  if (!element || !text.nodeValue?.trim()) return [];
  if (!element.checkVisibility({ opacityProperty: true, visibilityProperty: true })) return [];
  const box = element.getBoundingClientRect();
  if (box.width <= 1 || box.height <= 1 || /^rgba\(.*, 0\)$/.test(styleOf(element).color)) return [];
  const range = element.ownerDocument.createRange();
  range.selectNode(text);
  return Array.from(range.getClientRects()).filter(
    ({ left, right }) => right > box.left && left < box.right && right > left,
  );
}

function textsIn(element: Element): Node[] {
  const walker = element.ownerDocument.createTreeWalker(element, NodeFilter.SHOW_TEXT);
  const texts: Node[] = [];
  while (texts.length < MAX_TEXTS && walker.nextNode()) texts.push(walker.currentNode);
  return texts;
}

/** Whether an element is hit only through a pseudo-element, or lies over others and shows nothing of its own. */
function isOverlay(element: Element, point: Point): boolean {
  if (!holds(element.getClientRects(), point)) return true;
  const { position, backgroundColor, backgroundImage, opacity } = styleOf(element);
  const isClear = opacity === '0' || (/^rgba|\//.test(backgroundColor) && !backgroundImage.includes('url('));
  const isLifted = position === 'absolute' || (element.localName === 'a' && element.children.length === 0);
  if (!isLifted || !isClear || REPLACED.test(element.localName)) return false;
  return !element.querySelector('img') && textsIn(element).every((text) => rectanglesOf(text).length === 0);
}

/** The element whose words or picture the pointer is on, or else the box that it is in. */
export function elementUnderPointer(event: MouseEvent): Element {
  const target = event.target as Element;
  const stack = target.ownerDocument.elementsFromPoint(event.clientX, event.clientY);
  // A click that comes from the keyboard has no place.
  if (event.type === 'click' && event.detail === 0) return target;
  const box = stack.slice(Math.max(0, stack.indexOf(target))).find((element) => !isOverlay(element, event)) ?? target;
  // The stack lacks what has `pointer-events: none`, which is how a link is laid under a card's words.
  const isPassedThrough = (element: Element | null): boolean => !!element && styleOf(element).pointerEvents === 'none';
  const words = textsIn(box).find((text) => isPassedThrough(text.parentElement) && holds(rectanglesOf(text), event));
  const pictures = [...box.querySelectorAll('img')].slice(0, MAX_TEXTS);
  const picture = pictures.find((each) => isPassedThrough(each) && holds(each.getClientRects(), event));
  return words?.parentElement ?? picture ?? box;
}
