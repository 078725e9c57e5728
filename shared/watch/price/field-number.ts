import { plainText } from '../../blocks/block.ts';
import { currencyOf } from '../../text/currencies.ts';
import { numbersIn } from '../../text/numbers.ts';
import { statedAvailability } from './availability.ts';
import type { PricePage } from './price-page.ts';
import type { Finding } from './reading.ts';

const JSON_FIELD = /^(?:(.*?): )?(?:"(.*)"|([^\s"]+))$/;
const JSON_NUMBER = /^-?\d+(?:\.\d+)?(?:e[+-]?\d+)?$/i;
const PRICE_KEY = /(?:^|\.)(?:(?:current|sale|final)_?)?price(?:\.(?:amount|value|current))?$/i;

const XML_ELEMENT = /<([^\s<>/?!]+)[^<>]*>(?:<!\[CDATA\[)?([^<>]+?)(?:\]\]>)?(?:<|$)/;
const XML_ATTRIBUTE = /(?<![\w:.-])([\w:.-]+)=(?:"([^"]*)"|'([^']*)')/g;

interface Field {
  readonly path: string;
  readonly text: string;
}

function jsonFields(line: string): Field[] {
  const [, path = '', quoted, bare] = JSON_FIELD.exec(line) ?? [];
  return [{ path, text: quoted ?? bare ?? '' }];
}

/** In `<price id="7" currency="EUR">89</price>`, the number is the element's text and not its id. */
function xmlFields(line: string): Field[] {
  if (line.startsWith('<?') || line.startsWith('</') || line.length > 1000) return [];
  const field = (name: string, text: string): Field => ({ path: name.replace(':', '.'), text: text.trim() });
  const attributes = [...line.matchAll(XML_ATTRIBUTE)].map(([, name = '', double, single]) =>
    field(name, double ?? single ?? ''),
  );
  const [, name, text] = XML_ELEMENT.exec(line) ?? [];
  if (name && text) return [field(name, text), ...attributes.filter((each) => !/\d/.test(each.text))];
  return attributes.length > 0 || line.startsWith('<') ? attributes : [field('', line)];
}

/** The numbers in the selected fields of JSON or XML. Without a selection, a lone number or a `price` is meant. */
export function readFieldNumber({ blocks, rules, converted }: PricePage): Finding | undefined {
  const fieldsIn = converted.format === 'xml' ? xmlFields : jsonFields;
  const fields = blocks.flatMap((block) => fieldsIn(plainText(block.raw)).map((field) => ({ ...field, block })));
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
