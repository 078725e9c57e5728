import { getOrCreate } from '../get-or-create.ts';
import { BOX, HAS_FALLBACK, NOT_RENDERED, tagFlags } from './element-flags.ts';
import type { NodeReader } from './node-reader.ts';

/** How much text an element holds, hidden or not. */
export interface TextMeasure {
  readonly length: number;
  readonly paragraphs: number;
  /** Its own text outside links, and the boxes in it. */
  readonly own: string;
  readonly boxes: readonly TextMeasure[];
  hasProse?: boolean;
}

const SENTENCE_WORDS = 8;
/** This many words are prose even without a full stop. */
const RUNNING_WORDS = 16;
/** Scripts without spaces spend about two characters on a word. */
const WORD =
  /[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}]{2}|\p{sc=Thai}{4}|(?<!\S)[\p{L}\p{M}'’-]+(?=[,;:]?\s|\p{STerm}|$)/gu;
const SENTENCE_END = /\p{STerm}(?:\s|$)|[。！？]/u;
const DATA = /[{[]\s*"|=>|\);/;

function isProse(text: string): boolean {
  if (text.length < 2 * SENTENCE_WORDS || DATA.test(text)) return false;
  const words = text.slice(0, 1000).match(WORD)?.length ?? 0;
  return words >= RUNNING_WORDS || (words >= SENTENCE_WORDS && SENTENCE_END.test(text));
}

export function hasProse(measure: TextMeasure): boolean {
  measure.hasProse ??= isProse(measure.own.trim()) || measure.boxes.some(hasProse);
  return measure.hasProse;
}

/** Measures each box once, however many hidden elements hold it. */
export function textMeasurer(reader: NodeReader): (node: object) => TextMeasure {
  const known = new Map<object, TextMeasure>();
  function measure(node: object): TextMeasure {
    let [length, paragraphs, own, hasOwn] = [0, 0, '', false];
    const boxes: TextMeasure[] = [];
    function visit(parent: object, inLink: boolean): void {
      const children = reader.children(parent);
      for (let index = 0; index < children.length; index++) {
        const child = children[index] as object;
        const tag = reader.tag(child);
        if (tag === undefined) {
          const text = reader.text(child) ?? '';
          const size = text.trim().length;
          length += size;
          hasOwn ||= size > 0 && !inLink;
          // A row of links is a menu, however many words it has.
          if (!inLink) own += text;
        } else if (tagFlags(tag) & BOX) {
          const inner = measured(child);
          length += inner.length;
          paragraphs += inner.paragraphs;
          boxes.push(inner);
        } else if (!(tagFlags(tag) & (NOT_RENDERED | HAS_FALLBACK))) visit(child, inLink || tag === 'a');
      }
    }
    visit(node, false);
    return { length, paragraphs: paragraphs + Number(hasOwn), own, boxes };
  }
  const measured = (node: object): TextMeasure => getOrCreate(known, node, () => measure(node));
  return measured;
}
