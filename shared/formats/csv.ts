import Papa from 'papaparse';
import { LIMITS } from '../limits.ts';
import { type Conversion, generatedPage, MARKUP, type ReplyBody, valueHtml } from './format.ts';
import { convert as convertText } from './text.ts';

type Row = readonly string[];

const DELIMITERS = [',', ';', '\t'];
/** A table is known by this many rows at its start, so that one odd row further down does not undo it. */
const SAMPLE_ROWS = 20;
const NUMBER = /^[-+]?\d[\d.,:/ -]*$/;

/** Both versions are read in the same way, as a table or as lines, or else every row would seem to have changed. */
export function convert(body: ReplyBody): Conversion | undefined {
  const delimiter = delimiterOf(body);
  if (!delimiter && (body.mediaType === '' || body.mediaType === 'text/html')) return undefined;
  const rows = delimiter && rowsOf(body.text, delimiter);
  const isPlain = (older: ReplyBody): boolean => older.isText && !MARKUP.test(older.text.split('\n', 1)[0] ?? '');
  if (!rows)
    return { ...convertText(body), convertOlder: (older) => (isPlain(older) ? convertText(older) : undefined) };
  return {
    ...render(rows),
    convertOlder(older): Conversion | undefined {
      const olderRows = isPlain(older) && rowsOf(older.text, delimiterOf(older) ?? delimiter);
      return olderRows ? render(inColumnOrder(olderRows, rows[0] ?? [])) : undefined;
    },
  };
}

/** The delimiter that gives the first rows one width. Undefined when the text is no table. */
function delimiterOf({ text, mediaType }: ReplyBody): string | undefined {
  const isDeclared = /csv$|separated-values$/.test(mediaType);
  const tables = DELIMITERS.flatMap((delimiter) => {
    const { data, errors } = Papa.parse<string[]>(text, {
      delimiter,
      preview: SAMPLE_ROWS,
      skipEmptyLines: true,
      fastMode: false,
    });
    const [first = []] = data;
    const width = first.filter((cell) => cell.trim()).length;
    const isRegular = errors.length === 0 && data.length > 1 && data.every(({ length }) => length === first.length);
    // In prose, a space follows each comma.
    const isProse = first.slice(1).every((cell) => cell.startsWith(' '));
    return width > 1 && (isDeclared || (isRegular && !isProse)) ? [{ delimiter, width, isRegular }] : [];
  });
  return tables.sort((a, b) => Number(b.isRegular) - Number(a.isRegular) || b.width - a.width)[0]?.delimiter;
}

/** Undefined when there are too many cells for a table. */
function rowsOf(text: string, delimiter: string): Row[] | undefined {
  const rows: Row[] = [];
  let cells = 0;
  Papa.parse<string[]>(text.replaceAll('\r\n', '\n'), {
    delimiter,
    skipEmptyLines: 'greedy',
    step({ data }, parser): void {
      rows.push(data);
      cells += data.length;
      if (cells > LIMITS.tableCells) parser.abort();
    },
  });
  return cells > LIMITS.tableCells ? undefined : rows;
}

/** Moves each column under the newer heading of the same name, so that a new column does not shift the others. */
function inColumnOrder(rows: readonly Row[], headings: Row): readonly Row[] {
  const [own = []] = rows;
  const places = new Map(own.map((name, column) => [name, column]));
  const kept = headings.map((name) => places.get(name));
  const keptSet = new Set(kept);
  const gone = [...own.keys()].filter((column) => !keptSet.has(column));
  // Where names both came and went, a column may only have been renamed.
  if (places.size < own.length || (gone.length > 0 && kept.includes(undefined))) return rows;
  const order = [...kept, ...gone];
  return rows.map((row) => [...order.map((column) => row[column ?? -1] ?? ''), ...row.slice(own.length)]);
}

function render(rows: readonly Row[]): Conversion {
  const rowHtml = (row: Row, tag: string): string =>
    `<tr>${row.map((cell) => `<${tag}>${valueHtml(cell.trim())}</${tag}>`).join('')}</tr>\n`;
  const [first = []] = rows;
  const hasHeadings = !first.some((cell) => NUMBER.test(cell) && !/^(?:19|20)\d\d$/.test(cell));
  const head = hasHeadings ? `<thead>${rowHtml(first, 'th')}</thead>` : '';
  const body = rows.slice(hasHeadings ? 1 : 0).map((row) => rowHtml(row, 'td'));
  return generatedPage(`<table class="rows">${head}<tbody>${body.join('')}</tbody></table>`);
}
