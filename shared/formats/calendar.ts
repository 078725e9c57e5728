import ICAL from 'ical.js';
import { hashOf } from '../hash.ts';
import { escapeHtml } from '../text/escape.ts';
import { type Conversion, generatedPage, type ReplyBody } from './format.ts';

/** jCal (RFC 7265), which is what the parser returns. */
type Property = [name: string, parameters: Record<string, string>, type: string, ...values: unknown[]];
type Component = [name: string, properties: Property[], components: Component[]];

/** The properties that count, in the order shown. Stamps, sequence numbers and ids change with every export. */
const LABELS: Readonly<Record<string, string>> = {
  dtstart: 'Starts',
  dtend: 'Ends',
  duration: 'Lasts',
  due: 'Due',
  rrule: 'Repeats',
  rdate: 'Also on',
  exdate: 'Not on',
  'recurrence-id': 'In place of',
  freebusy: 'Busy',
  status: 'Status',
  completed: 'Completed',
  'percent-complete': 'Percent complete',
  priority: 'Priority',
  location: 'Place',
  geo: 'Coordinates',
  description: '',
  comment: 'Comment',
  categories: 'Category',
  resources: 'Resource',
  organizer: 'Organiser',
  contact: 'Contact',
  attendee: 'Attendee',
  url: 'Link',
  conference: 'Call',
  attach: 'Attached file',
};

/** Events are sorted by their start, because servers export them in any order. */
export function convert({ text }: ReplyBody): Conversion | undefined {
  let calendars: Component[];
  try {
    const parsed = ICAL.parse(text.trim());
    calendars = typeof parsed[0] === 'string' ? [parsed] : parsed;
  } catch {
    return undefined;
  }
  const title =
    calendars.map((calendar) => firstValue(calendar, 'x-wr-calname') || firstValue(calendar, 'name'))[0] ?? '';
  const events = calendars
    .flatMap(([, , components]) => components.filter(([name]) => name !== 'vtimezone'))
    .map((event) => ({ start: firstValue(event, 'dtstart'), html: renderEvent(event) }))
    .sort((a, b) => (a.start + a.html < b.start + b.html ? -1 : 1));
  return generatedPage(`<h1>${escapeHtml(title || 'Calendar')}</h1>${events.map(({ html }) => html).join('')}`, title);
}

function firstValue([, properties]: Component, wanted: string): string {
  return String(properties.find(([name]) => name === wanted)?.[3] ?? '');
}

function renderEvent(event: Component): string {
  const lines = Object.entries(LABELS).flatMap(([wanted, label]) =>
    event[1]
      .filter(([name]) => name === wanted)
      .flatMap(([, parameters, type, ...values]) => values.map((value) => renderValue(value, type, parameters)))
      .filter(Boolean)
      .sort()
      .map((html) => `<p>${label && `${label}: `}${html}</p>`),
  );
  return `<article class="event"><h2>${escapeHtml(firstValue(event, 'summary') || 'Event')}</h2>${lines.join('')}</article>`;
}

function renderValue(value: unknown, type: string, { tzid, cn, partstat }: Property[1]): string {
  if (type === 'binary') return `checksum ${hashOf(String(value)).toString(16)}`;
  if (type === 'recur') {
    const { freq, ...limits } = value as Record<string, unknown>;
    const parts = Object.entries(limits).map(([key, part]) => `${key} ${part}`.toLowerCase());
    return escapeHtml([String(freq).toLowerCase(), ...parts.sort()].join(', '));
  }
  const text = escapeHtml(Array.isArray(value) ? value.join(' / ') : String(value));
  if (type === 'uri' && /^https?:/i.test(text)) return `<a href="${text}">${text.replace(/[?#].*/s, '')}</a>`;
  const shown = type === 'date-time' ? text.replace(/T(\d\d:\d\d)(?::00)?/, ' $1').replace(/Z$/, ' UTC') : text;
  const notes = escapeHtml([tzid, cn, partstat?.toLowerCase()].filter(Boolean).join(', '));
  return shown.replace(/^mailto:/i, '').replaceAll('\n', '<br>') + (notes && ` (${notes})`);
}
