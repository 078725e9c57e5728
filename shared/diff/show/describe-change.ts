import { shorten } from '../../text/format.ts';
import { oneLine } from '../../text/one-line.ts';
import type { DetailedChange, DiffPiece } from '../change.ts';
import type { Comparison } from '../compare.ts';
import type { Difference } from '../match/word-diff.ts';
import { wordsOf } from '../rank/edit-weight.ts';
import { addressesOf, leadingEdit, type WordEdit } from '../rank/edits.ts';
import type { Annotation } from '../read/annotations.ts';
import { textWithout } from './excerpt.ts';

/** How much unchanged text is quoted on each side of an edit, at most. */
const CONTEXT = 45;
/** An unchanged start longer than this is not repeated after the arrow, where it would push the change out of view. */
const MAX_REPEATED = 16;
/** What precedes an edit without a space, as the `D.` of `D.7`. */
const GLUED_START = /(?<=\s)\S+$/;
/** This many words that came or went can be read without the text around them. */
const CLAUSE_WORDS = 6;
const NAME_LENGTH = 60;

/** One change as a line of about `room` characters at most. */
export function describeChange({ changes, differences }: Comparison, index: number, room: number): string {
  const [change, difference] = [changes[index] as DetailedChange, differences[index] as Difference];
  const edit = leadingEdit(change, difference);
  if (!edit) return describeAddress(difference);
  const label = change.context ? `${change.context}: ` : '';
  if (change.kind === 'removed') return cutEnd(`${label}Removed: ${textWithout('added', edit.pieces)}`, room);
  if (change.kind === 'added')
    return cutEnd(`${label}New: ${headingAbove(differences, index)}${textWithout('removed', edit.pieces)}`, room);
  return label + describeEdit(edit, room - label.length);
}

/** A new paragraph's heading, when that is new too. */
function headingAbove(differences: readonly Difference[], index: number): string {
  const { before, after: heading } = differences[index - 1] ?? {};
  if (before || !heading?.text || heading.index + 1 !== differences[index]?.after?.index) return '';
  const isHeading = heading.block.bold || /^(?:h[1-6]|dt|summary)$/.test(heading.block.box.tag);
  return isHeading && heading.text.length <= 100 ? `${heading.text.replace(/[:.]$/, '')} – ` : '';
}

function describeEdit({ lead, pieces, trail, startsSentence, isFirst, isLast }: WordEdit, room: number): string {
  const side = (without: DiffPiece['kind'], start: string, end: string): string =>
    textWithout(without, [{ kind: 'same', text: start }, ...pieces, { kind: 'same', text: end }]);
  const contextOf = (length: number): [string, string] => [
    lastWords(lead, length, isFirst),
    firstWords(trail, length, isLast),
  ];
  const [was, now] = [side('added', '', ''), side('removed', '', '')];
  const isClause = (text: string): boolean => wordsOf(text).length >= CLAUSE_WORDS;
  if (was === '' && startsSentence && isClause(now)) return cutEnd(`Added: ${trimClause(now)}`, room);
  if (now === '' && isClause(was)) return cutEnd(`Removed: ${trimClause(was)}`, room);
  // A clause that took the place of a word or two is best read on its own.
  const isInserted = isClause(now) && wordsOf(was).length < 3;
  for (const length of isInserted ? [] : [CONTEXT, CONTEXT / 2]) {
    const [start, end] = contextOf(length);
    // Words that only came or went need the word before them on both sides.
    const repeated =
      start.length <= MAX_REPEATED
        ? start
        : was && /^[\p{L}\p{N}\p{S}]/u.test(now)
          ? `… ${GLUED_START.exec(lead.slice(-MAX_REPEATED))?.[0] ?? ''}`
          : lastWords(lead, MAX_REPEATED, isFirst);
    const line = `${side('added', start, end)} → ${side('removed', repeated, end)}`;
    if (line.length <= room) return line;
  }
  // Where both do not fit, the new wording says more than two halves.
  const start = startsSentence ? '' : lastWords(lead, CONTEXT * 1.4, isFirst);
  const end = firstWords(trail, room, isLast);
  return cutEnd(
    now.length < was.length / 3
      ? `Was: ${trimClause(side('added', start, end))}`
      : `Now: ${trimClause(side('removed', start, end))}`,
    room,
  );
}

/** A clause that was put into a paragraph, without the punctuation that joined it to the text before. */
function trimClause(text: string): string {
  return text.replace(/^[.,;:]\s*/, '');
}

/** The end of `text`, from the start of its last sentence or else of a word. `isWhole`: no text comes before it. */
function lastWords(text: string, length: number, isWhole: boolean): string {
  if (isWhole && text.length <= length) return text;
  const tail = text.slice(-length);
  const sentence = /^.*(?:\p{Ll}{3}[.!?]\s+|[。！？])(?=\p{Lu}.{8}|\p{Lo}.{4})/su.exec(tail);
  if (sentence) return tail.slice(sentence[0].length);
  const words = text.length > length ? tail.replace(/^\S{0,20}\s+(?=\S)|^[\udc00-\udfff]/, '') : tail;
  return `${words.startsWith('. ') ? '' : '… '}${trimClause(words)}`;
}

/** The start of `text`, up to the end of its first sentence or else of a word. `isWhole`: no text comes after it. */
function firstWords(text: string, length: number, isWhole: boolean): string {
  if (isWhole && text.length <= length / 2) return text;
  const sentence = /^.*?(?:[.!?](?=\s|$)|[。！？])/su.exec(text.slice(0, length / 2 + 2));
  if (sentence) return sentence[0];
  // Ends with a whole word, unless the script has no spaces.
  const words = new RegExp(`^.{${Math.floor(length / 3)}}\\S{0,20}(?=\\s|$)`, 'su').exec(text)?.[0];
  if (words === undefined) return shorten(text, Math.floor(length / 2));
  return isWhole && words === text ? text : `${words.replace(/[\s,;:]+$/, '')}…`;
}

/** Like `shorten`, but between words where the text has spaces. */
function cutEnd(text: string, length: number): string {
  return text.length <= length ? text : shorten(text, length).replace(/(?<=\S)[.,;:]?\s+\S{0,20}…$/, '…');
}

/** Names the link or picture, and quotes only the part of its address that differs. */
function describeAddress(difference: Difference): string {
  const [[older], [newer]] = [addressesOf(difference, 'removed'), addressesOf(difference, 'added')];
  const [annotation, passage] = newer ? [newer, difference.after] : [older, difference.before];
  if (!annotation || !passage) return `Changed: ${(difference.after ?? difference.before)?.text}`;
  const { kind, alt, address } = partsOf(annotation);
  const name = alt || oneLine(passage.block.raw.slice(annotation.start, annotation.end).replace(/\p{Cc}|\ufffc/gu, ''));
  const what = name ? `${kind} “${shorten(name, NAME_LENGTH)}”` : kind;
  if (!older || !newer) return `${newer ? 'New' : 'Removed'} ${what}${address && `: ${fileOf(address)}`}`;
  const was = partsOf(older);
  const isRenamed = was.address === address;
  const [from, to] = isRenamed ? [was.alt, alt] : differingParts(was.address, address);
  return `Changed ${isRenamed ? kind : what}: ${shorten(from, NAME_LENGTH)} → ${shorten(to, NAME_LENGTH)}`;
}

/** Reads a label such as `image: A ferry, /ferry.png`. */
function partsOf({ label, kind }: Annotation): { kind: string; alt: string; address: string } {
  const [, named = kind, rest = label] = /^(\w+): (.*)/s.exec(label) ?? [];
  const comma = kind === 'link' ? -1 : rest.lastIndexOf(', ');
  return { kind: named, alt: rest.slice(0, Math.max(0, comma)), address: rest.slice(comma < 0 ? 0 : comma + 2) };
}

function fileOf(address: string): string {
  return shorten(address.split('?')[0]?.split('/').findLast(Boolean) ?? address, NAME_LENGTH);
}

/** Two addresses from the first segment in which they differ. */
function differingParts(older: string, newer: string): [string, string] {
  const [a, b] = [older.split('/'), newer.split('/')];
  let same = 0;
  while (same < Math.min(a.length, b.length) - 1 && a[same] === b[same]) same++;
  return [a.slice(same).join('/') || older, b.slice(same).join('/') || newer];
}
