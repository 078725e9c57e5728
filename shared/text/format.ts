import bytes from 'bytes';
import { Trouble } from '../trouble.ts';

/** `1 page`, `1,200 pages`. Intl is not used, as its first use costs a command 15 ms. */
export function count(amount: number, one: string, many = `${one}s`): string {
  return `${String(amount).replace(/(?<!\.\d*)\B(?=(\d{3})+\b)/g, ',')} ${amount === 1 ? one : many}`;
}

export function formatBytes(size: number): string {
  return bytes.format(size, { decimalPlaces: 1, unitSeparator: ' ' }) ?? '';
}

/** Reads `500k`, `20 MB` or a plain number of bytes. */
export function parseBytes(text: string): number {
  const [, amount, prefix] = /^\s*(\d+(?:\.\d+)?)\s*([kmgt]?)(?:i?b)?\s*$/i.exec(text) ?? [];
  const size = amount === undefined ? null : bytes.parse(`${amount}${prefix}b`);
  if (size === null) throw new Trouble('bad-size', `"${text}" is not a size. Write it like 500k, 20M or 2G.`);
  return size;
}

/** At most `length` characters, ending in an ellipsis when cut. */
export function shorten(text: string, length: number): string {
  if (text.length <= length) return text;
  return `${text.slice(0, length - 1).replace(/[\ud800-\udbff]$|\s+$/, '')}…`;
}
