// What a passage has besides its letters.
import { type Block, type Mark, plainText, SEAM } from '../page/block.ts';
import { splice } from '../page/splice.ts';
import { meaningOfAddress, unscrambleMail } from './noise/addresses.ts';
import { findAges } from './noise/ages.ts';
import { tellsTime } from './noise/datetime.ts';
import type { Found } from './noise/phrase.ts';
import { findRenderTimes } from './noise/render-times.ts';
import { shiftedFigures } from './spelling.ts';

/** A stretch that is compared by `key` and not by its letters, such as an age. */
export interface StandIn extends Found {
  readonly key: string;
  /** Markup decides whether these are found, so the same letters may be one on one side only. */
  readonly kind?: 'time' | 'age';
  /** For people, where the letters alone would not show a change. */
  readonly label?: string;
}

/** Something that counts about a stretch besides its letters, such as where it links. */
export interface Note extends Found {
  readonly kind: Mark['kind'];
  readonly key: string;
  /** For people. */
  readonly label: string;
}

const NONE: readonly never[] = [];
const masked =
  (key: string, kind?: StandIn['kind']) =>
  ({ start, end }: Found): StandIn => ({ start, end, key, kind });
const AGE = '⟦age⟧';

export const NUMBER = /(?:(?<![\p{L}\p{N}])[-+−])?\p{Nd}+(?:[.,:'\u00a0\u202f]\p{Nd}+)*/gu;

export function numbersOf({ raw }: Block): StandIn[] {
  return Array.from(raw.matchAll(NUMBER), ({ 0: digits, index }) => ({
    start: index,
    end: index + digits.length,
    key: '⟦number⟧',
  }));
}

export function standInsOf({ raw, marks, parts }: Block): readonly StandIn[] {
  const ages = findAges(raw, parts);
  const renderTimes = findRenderTimes(raw);
  if (ages.length + renderTimes.length + marks.length === 0) return NONE;
  const standIns = [...ages.map(masked(AGE, 'age')), ...renderTimes.map(masked('⟦render time⟧'))];
  for (const mark of marks) {
    if (mark.kind === 'mail') standIns.push({ ...trimmed(raw, mark, /\s/), key: unscrambleMail(mark.value) });
    const figures = mark.kind === 'shifted' && shiftedFigures(raw.slice(mark.start, mark.end), mark.value);
    if (figures) standIns.push({ ...trimmed(raw, mark, /\s/), key: figures, label: figures });
    if (mark.kind === 'time' && tellsTime(raw.slice(mark.start, mark.end), mark.value)) {
      standIns.unshift({ ...trimmed(raw, mark, /\s/), key: `⟦${mark.value.trim()}⟧`, kind: 'time' });
    }
  }
  return standIns;
}

export function notesOf({ raw, marks }: Block, base: string): readonly Note[] {
  if (marks.length === 0) return NONE;
  const notes: Note[] = [];
  for (const mark of marks) {
    const { kind } = mark;
    if (kind === 'time' || kind === 'mail' || kind === 'shifted') continue;
    let { start, end } = trimmed(raw, mark, /[\s.,;:!?]/);
    const value =
      kind === 'link' || (kind === 'image' && mark.value)
        ? meaningOfAddress(mark.value, base, kind === 'image')
        : mark.value;
    if (kind === 'link' && value === '') continue;
    const label = labelOf(kind, value, plainText(mark.label ?? ''));
    const last = notes.at(-1);
    // Markup may cut one link or strike into several.
    if (
      last?.label === label &&
      (kind === 'link' || kind === 'struck') &&
      plainText(raw.slice(last.end, start))
        .replace(/[.,;:!?]/g, '')
        .trim() === ''
    ) {
      start = Math.min(start, last.start);
      notes.pop();
    }
    const key =
      kind === 'link' ? label : kind === 'struck' ? label + plainText(raw.slice(start, end)) : withoutAges(label);
    notes.push({ kind, start, end, label, key: `⟦${key}⟧` });
  }
  return notes.sort((a, b) => a.end - b.end || (a.kind < b.kind ? -1 : Number(a.kind > b.kind)));
}

function withoutAges(text: string): string {
  return splice(
    text,
    findAges(text).map((age) => ({ ...age, text: AGE })),
  );
}

function labelOf(kind: Mark['kind'], value: string, alt: string): string {
  if (kind === 'link') return `link: ${value}`;
  if (kind === 'image') return `image: ${[alt, value].filter(Boolean).join(', ')}`;
  return kind === 'struck' ? 'struck through' : value;
}

/** Whether a full stop stands inside a link or after it is markup. At least one character stays. */
function trimmed(raw: string, { start, end }: Found, edge: RegExp): Found {
  while (start < end - 1 && /\s/.test(raw.charAt(start))) start++;
  while (end > start + 1 && (raw[end - 1] === SEAM || edge.test(raw.charAt(end - 1)))) end--;
  return { start, end };
}
