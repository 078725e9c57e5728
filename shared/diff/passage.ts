import { type Block, type Mark, plainText, SEAM } from '../page/block.ts';
import { splice } from '../page/splice.ts';
import { hashOf } from '../text/hash.ts';
import { meaningOfAddress, unscrambleMail } from './noise/addresses.ts';
import { findAges, isRelativeTime } from './noise/ages.ts';
import type { Found } from './noise/phrase.ts';
import { findRenderTimes } from './noise/render-times.ts';
import { oneSpelling } from './spelling.ts';

/** A stretch that is compared by `key` and not by its letters, such as an age. */
export interface StandIn extends Found {
  readonly key: string;
  readonly isTime?: boolean;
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
  (key: string) =>
  ({ start, end }: Found): StandIn => ({ start, end, key });
const AGE = '⟦age⟧';

/** A block as it is compared. Two with the same `key` read the same. */
export class Passage {
  /** Its place among the passages that count. */
  index = -1;
  key = '';
  hash = 0;
  private ignoresNumbers = false;
  readonly block: Block;
  readonly notes: readonly Note[];
  private standIns: readonly StandIn[];

  /** `twin` is a passage with the same raw text and base. Two versions of a page share most, so this halves the work. */
  constructor(block: Block, base: string, twin?: Passage) {
    this.block = block;
    if (twin && !twin.ignoresNumbers && haveSameMarks(block, twin.block)) {
      this.notes = twin.notes;
      this.standIns = twin.standIns;
      this.key = twin.key;
      this.hash = twin.hash;
      return;
    }
    this.notes = block.marks.length > 0 ? notesOf(block, base) : NONE;
    this.standIns = standInsOf(block);
    this.makeKey();
  }

  get text(): string {
    return plainText(this.block.raw);
  }

  ignoreNumbers(): void {
    const numbers = Array.from(this.block.raw.matchAll(NUMBER), ({ 0: digits, index }) => ({
      start: index,
      end: index + digits.length,
    }));
    this.ignoresNumbers = true;
    this.standIns = [...this.standIns, ...numbers.map(masked('⟦number⟧'))];
    this.makeKey();
  }

  /** In order, and without overlaps. */
  standInsInOrder({ times = true } = {}): StandIn[] {
    let done = 0;
    const sorted = this.standIns.toSorted((a, b) => a.start - b.start || b.end - a.end);
    return sorted.filter(({ start, end, isTime }) => {
      if (start < done || (isTime && !times)) return false;
      done = end;
      return true;
    });
  }

  /** What counts of it, with its gaps as they are. Without `times`, a `<time>` counts by its text. */
  wording({ times = true } = {}): string {
    const { raw } = this.block;
    if (this.standIns.length + this.notes.length === 0) return oneSpelling(raw);
    const standIns = this.standInsInOrder({ times });
    const edits = standIns.map(({ start, end, key }) => ({ start, end, text: key }));
    let next = 0;
    for (const { end, key } of this.notes) {
      while ((standIns[next]?.end ?? Infinity) < end) next++;
      const over = standIns[next];
      const at = over && over.start < end ? over.end : end;
      edits.push({ start: at, end: at, text: key });
    }
    return oneSpelling(splice(raw, edits));
  }

  private makeKey(): void {
    this.key = this.wording()
      .replaceAll(SEAM, '')
      .replace(/\s{2,}|[^\S ]/g, ' ')
      .trim();
    this.hash = hashOf(this.key);
  }
}

function haveSameMarks({ marks: a }: Block, { marks: b }: Block): boolean {
  return (
    a.length === b.length &&
    a.every(({ kind, value, label, start, end }, index) => {
      const other = b[index];
      return (
        other?.kind === kind &&
        other.value === value &&
        other.label === label &&
        other.start === start &&
        other.end === end
      );
    })
  );
}

export const NUMBER = /(?:(?<![\p{L}\p{N}])[-+−])?\p{Nd}+(?:[.,:'\u00a0\u202f]\p{Nd}+)*/gu;

function standInsOf({ raw, marks, parts }: Block): readonly StandIn[] {
  const ages = findAges(raw, parts);
  const renderTimes = findRenderTimes(raw);
  if (ages.length + renderTimes.length + marks.length === 0) return NONE;
  const standIns = [...ages.map(masked(AGE)), ...renderTimes.map(masked('⟦render time⟧'))];
  for (const mark of marks) {
    if (mark.kind === 'mail') standIns.push({ ...trimmed(raw, mark, /\s/), key: unscrambleMail(mark.value) });
    if (mark.kind === 'time' && tellsTime(raw.slice(mark.start, mark.end), mark.value)) {
      standIns.unshift({ ...trimmed(raw, mark, /\s/), key: `⟦${mark.value.trim()}⟧`, isTime: true });
    }
  }
  return standIns;
}

const MONTHS = 'jan feb mar apr may jun jul aug sep oct nov dec'.split(' ');

/** A `datetime` speaks for its text only while the text does not say something else, such as another day. */
function tellsTime(text: string, datetime: string): boolean {
  if (isRelativeTime(text) || findAges(text).length > 0) return true;
  const numbers = (source: string): number[] => (source.match(/\d+/g) ?? []).map(Number);
  const known = numbers(datetime).flatMap((number) => [number, number % 100]);
  const hour = Number(/[T ](\d\d):/.exec(datetime)?.[1]);
  const month = MONTHS.findIndex((name) => new RegExp(`\\b${name}`, 'i').test(text));
  if (month >= 0 && month + 1 !== numbers(datetime)[1]) return false;
  const shown = numbers(text);
  const isClock = /\d:\d\d|\d ?[ap]m/i.test(text);
  return shown.length > 0 && shown.every((number) => known.includes(number) || (isClock && number % 12 === hour % 12));
}

function notesOf({ raw, marks }: Block, base: string): Note[] {
  const notes: Note[] = [];
  for (const mark of marks) {
    const { kind } = mark;
    if (kind === 'time' || kind === 'mail') continue;
    let { start, end } = trimmed(raw, mark, /[\s.,;:!?]/);
    const value = kind === 'link' || (kind === 'image' && mark.value) ? meaningOfAddress(mark.value, base) : mark.value;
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
    const covered = kind === 'struck' ? plainText(raw.slice(start, end)) : kind === 'state' ? undefined : '';
    notes.push({ kind, start, end, label, key: `⟦${covered === undefined ? withoutAges(label) : label + covered}⟧` });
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
