import { type Block, type Mark, plainText } from '../../blocks/block.ts';
import type { TextRange } from '../../html/splice.ts';
import { normalizeAddress } from '../noise/addresses.ts';
import { maskAges, trimRange } from '../noise/masks.ts';

/** A property of a range of text that is compared along with it, such as its link target. */
export interface Annotation extends TextRange {
  readonly kind: Mark['kind'];
  readonly key: string;
  /** The wording shown to the user. */
  readonly label: string;
  /** For a link or an image: its normalised address, and its mark, which has the address as written. */
  readonly target?: { readonly address: string; readonly mark: Mark };
}

export function annotationsOf({ raw, marks }: Block, base: string): readonly Annotation[] {
  const annotations: Annotation[] = [];
  for (const mark of marks) {
    const { kind } = mark;
    if (kind === 'time' || kind === 'mail' || kind === 'number' || kind === 'sub-sup') continue;
    let { start, end } = trimRange(raw, mark, /[\s.,;:!?]/);
    const hasAddress = kind === 'link' || (kind === 'image' && mark.value !== '');
    const value = hasAddress ? normalizeAddress(mark.value, base) : mark.value;
    if (kind === 'link' && value === '') continue;
    const label = labelOf(kind, value, plainText(mark.label ?? ''));
    const last = annotations.at(-1);
    // Joins adjacent marks, because markup may split one link or strikethrough into several elements.
    if (
      last?.label === label &&
      (kind === 'link' || kind === 'struck') &&
      plainText(raw.slice(last.end, start))
        .replace(/[.,;:!?]/g, '')
        .trim() === ''
    ) {
      start = Math.min(start, last.start);
      annotations.pop();
    }
    const key =
      kind === 'link' ? label : kind === 'struck' ? label + plainText(raw.slice(start, end)) : maskAges(label);
    annotations.push({
      kind,
      start,
      end,
      label,
      key: `⟦${key}⟧`,
      target: hasAddress ? { address: value, mark } : undefined,
    });
  }
  return annotations.sort((a, b) => a.end - b.end || (a.kind < b.kind ? -1 : Number(a.kind > b.kind)));
}

/** The annotation of a link or an image, compared as if it had another address. */
export function withAddress(annotation: Annotation, address: string): Annotation {
  const { kind, target } = annotation;
  if (!target || target.address === address) return annotation;
  const label = labelOf(kind, address, plainText(target.mark.label ?? ''));
  return { ...annotation, key: `⟦${kind === 'link' ? label : maskAges(label)}⟧` };
}

function labelOf(kind: Mark['kind'], value: string, alt: string): string {
  if (kind === 'link') return `link: ${value}`;
  if (kind === 'image') return `image: ${[alt, value].filter(Boolean).join(', ')}`;
  return kind === 'struck' ? 'struck through' : value;
}
