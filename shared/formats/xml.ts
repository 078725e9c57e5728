import { escapePrefixedNames } from '../html/prefixed-names.ts';
import { isComputed, type Selected } from '../html/select.ts';
import { childrenOf, isElement, type PageNode } from '../html/tree.ts';
import { escapeHtml } from '../text/escape.ts';
import { type Conversion, generatedPage, type ReplyBody, type Selection, valueHtml } from './format.ts';
import { selectedMark, selectMarked } from './selected-marks.ts';
import { attributeNodeOf, parseXml, type XmlAttribute } from './xml-tree.ts';

/** As text, with each element on a line of its own. */
export function convert(body: ReplyBody, { selectors, inTree }: Selection): Conversion {
  if (selectors.length === 0) {
    const pieces = body.text.replace(/>\s*<(?!\/)/g, '>\n<').split(/(?<=>)([-\d.]+)(?=<)/);
    return generatedPage(`<pre>\n${pieces.map(valueHtml).join('')}</pre>`);
  }
  const document = parseXml(body.text);
  const matches = selectors.map((selector) => inTree(document, escapePrefixedNames(selector)));
  const sets = matches.map((match) => new Set(match.map(identityOf)));
  const marked = (tag: string, part: object, html: string): string =>
    `<${tag}${selectedMark(sets.flatMap((set, index) => (set.has(part) ? index : [])))}>${html}</${tag}>`;

  function render(node: PageNode): string {
    if ('value' in node) return node.value.trim() && marked('span', node, valueHtml(node.value.trim()));
    const content = childrenOf(node).map(render).join('');
    if (!isElement(node)) return content;
    const attributes = (node.attrs as XmlAttribute[]).map((attribute) =>
      marked('span', attribute, escapeHtml(` ${attribute.writtenName}="${attribute.value}"`)),
    );
    const name = escapeHtml(node.tagName);
    return marked('div', node, `&lt;${name}${attributes.join('')}&gt;${content}&lt;/${name}&gt;`);
  }

  return {
    ...generatedPage(`<div class="data xml">${render(document)}</div>`),
    select: (page, selector) => [
      ...selectMarked(selectors)(page, selector),
      ...(matches[selectors.indexOf(selector)] ?? []).filter(isComputed),
    ],
  };
}

function identityOf(match: Selected): object {
  return ('text' in match && attributeNodeOf(match)) || match;
}
