import type { SnapshotContent } from '../../diff/read/content.ts';
import { currencyOf } from '../../text/currencies.ts';
import { numbersIn } from '../../text/numbers.ts';
import { statedAvailability } from './availability.ts';
import type { Finding } from './reading.ts';

const FIELD = /^(?:(.*?): )?(?:"(.*)"|([^\s"]+))$/;
const JSON_NUMBER = /^-?\d+(?:\.\d+)?(?:e[+-]?\d+)?$/i;
const PRICE_KEY = /(?:^|\.)(?:(?:current|sale|final)_?)?price(?:\.(?:amount|value|current))?$/i;

/** The numbers in the selected fields. Among unselected ones, only a lone number or a field named `price` is meant. */
export function readJsonNumber({ passages, rules }: SnapshotContent): Finding | undefined {
  const fields = passages.map(({ text, block }) => {
    const [, path = '', quoted, bare] = FIELD.exec(text) ?? [];
    return { path, text: quoted ?? bare ?? '', block };
  });
  const numbers = fields
    .flatMap(({ path, text, block }) => {
      if (JSON_NUMBER.test(text)) return { path, block, value: Number(text), currency: undefined };
      const [number] = text.length < 30 ? numbersIn(text) : [];
      const isWhole = number && (number.isPrice || (number.start === 0 && /^\D*$/.test(text.slice(number.end))));
      return isWhole ? { path, block, value: number.readings[0] ?? 0, currency: number.currency } : [];
    })
    .filter(({ value }) => Number.isFinite(value));
  const prices = numbers.filter(({ path }) => PRICE_KEY.test(path));
  const isOneField =
    numbers.length === 1 || (rules.only?.length && numbers.every(({ path }) => path === numbers[0]?.path));
  const isSelectedEach = numbers.length === rules.only?.length;
  const values = isOneField || isSelectedEach ? numbers : prices;
  const named = (key: RegExp): string | undefined => fields.find(({ path }) => key.test(path))?.text;
  const currency = named(/currency(?:_?code)?$/i);
  const availability = statedAvailability(
    named(/(?:^|\.)(?:availability|(?:is_?)?(?:available|in_?stock)|stock_?status)$/i),
  );
  const [main] = values;
  if (!main && !availability) return undefined;
  const isCurrency = currency !== undefined && /^(?:\p{L}{3}|\p{Sc})$/u.test(currency);
  return {
    reading: {
      value: main?.value,
      currency: main?.currency ?? (isCurrency ? currencyOf(currency.toUpperCase()) : undefined),
      availability,
    },
    values,
  };
}
