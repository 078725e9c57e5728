import { Parser } from 'htmlparser2';
import { html, defaultTreeAdapter as tree } from 'parse5';
import type { SelectedText } from '../html/select.ts';
import { isElement, type PageDocument, type PageElement, type PageNode, TREE_DEPTH, tooDeep } from '../html/tree.ts';
import { LIMITS } from '../limits.ts';

/** `name` is in lower case, as CSS selectors look for it. XPath goes by `writtenName`. */
export interface XmlAttribute {
  readonly name: string;
  readonly writtenName: string;
  readonly value: string;
}

export function attributeNodeOf({ attribute }: SelectedText): XmlAttribute | undefined {
  return (attribute?.owner.attrs as XmlAttribute[] | undefined)?.find((each) => each.writtenName === attribute?.name);
}

/** Parses XML, forgiving its faults, into the same kind of tree as a page, so that selectors work on it. */
export function parseXml(text: string): PageDocument {
  const document = tree.createDocument();
  const open: (PageDocument | PageElement)[] = [document];
  const parent = (): PageDocument | PageElement => open[Math.min(open.length - 1, TREE_DEPTH)] ?? document;
  const parser = new Parser(
    {
      onopentag(name, attributes): void {
        const attrs = Object.entries(attributes).map(([name, value]) => ({
          name: name.toLowerCase(),
          writtenName: name,
          value,
        }));
        const element = tree.createElement(name, html.NS.HTML, attrs) as PageElement;
        tree.appendChild(parent(), element);
        if (open.push(element) > LIMITS.nesting) throw tooDeep();
      },
      onclosetag: () => open.pop(),
      ontext: (value) => tree.insertText(parent(), value),
    },
    { xmlMode: true },
  );
  parser.end(text);
  return document;
}

/** The element itself, then each one around it. */
export function ancestorsOf(element: PageElement): PageElement[] {
  const ancestors: PageElement[] = [];
  for (let node: PageNode | null = element; node && isElement(node); node = node.parentNode) ancestors.push(node);
  return ancestors;
}
