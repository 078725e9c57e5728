import { isWebUrl } from '../../net/address.ts';
import { writeCsv } from '../../text/csv.ts';
import { escapeHtml, printableJson } from '../../text/escape.ts';
import { FAULT_KINDS } from './faults.ts';
import type { LinkReport } from './link-report.ts';
import { type FaultRow, REPORT_COLUMNS, rowsOf } from './rows.ts';

export const REPORT_FORMATS = ['csv', 'html', 'json'] as const;
export type ReportFormat = (typeof REPORT_FORMATS)[number];

const STYLE = `body{font:14px/1.45 system-ui,sans-serif;margin:24px}h1{font-size:20px;overflow-wrap:anywhere}
table{border-collapse:collapse;width:100%;table-layout:fixed}th:first-child{width:9em}
th,td{padding:7px 10px;border-bottom:1px solid #8885;text-align:start;vertical-align:top;overflow-wrap:anywhere;unicode-bidi:isolate}
th button{all:unset;cursor:pointer}th button:focus-visible{outline:auto}small{display:block}
[aria-sort=ascending] button::after{content:" ↑"}[aria-sort=descending] button::after{content:" ↓"}
.broken{color:light-dark(#b3261e,#ff8a80);font-weight:600}`;

const SORT_SCRIPT = `const body = document.querySelector('tbody');
const { compare } = new Intl.Collator(undefined, { numeric: true });
for (const head of document.querySelectorAll('th')) head.onclick = () => {
  const sign = head.ariaSort === 'ascending' ? -1 : 1;
  for (const other of head.parentNode.cells) other.ariaSort = null;
  head.ariaSort = sign > 0 ? 'ascending' : 'descending';
  const key = (row) => row.cells[head.cellIndex].dataset.rank ?? row.cells[head.cellIndex].textContent;
  for (const row of [...body.rows].sort((a, b) => sign * compare(key(a), key(b)))) body.append(row);
};`;

export function writeReport(report: LinkReport, format: ReportFormat): string {
  if (format === 'json') return printableJson({ format: 'sitewake-link-report', version: 1, ...report });
  const rows = rowsOf(report.faults);
  if (format === 'html') return asHtml(report, rows);
  return writeCsv([
    ['fault', 'address', 'status', 'problem', 'page', 'text', 'via', 'to'],
    ...rows.map(({ kind, url, status, problem, page, text, via = '', to = '' }) => {
      return [kind, url, status ? String(status) : '', problem, page, text, via, to];
    }),
  ]);
}

function asHtml({ start, summary }: LinkReport, rows: readonly FaultRow[]): string {
  const title = escapeHtml(`Link report for ${start}`);
  const heads = Object.values(REPORT_COLUMNS).map((name) => `<th scope="col"><button>${name}</button></th>`);
  const table = `<table><thead><tr>${heads.join('')}</tr></thead><tbody>\n${rows.map(rowHtml).join('\n')}\n</tbody></table>`;
  return `<!doctype html>
<html lang="en"><meta charset="utf-8"><meta name="viewport" content="width=device-width">
<meta name="color-scheme" content="light dark"><meta name="referrer" content="no-referrer">
<title>${title}</title><style>${STYLE}</style>
<h1>${title}</h1><p>${escapeHtml(summary)}</p>
${rows.length > 0 ? `${table}<script>${SORT_SCRIPT}</script>` : ''}
`;
}

function rowHtml({ kind, url, problem, page, text, via }: FaultRow): string {
  const link = (address: string): string =>
    isWebUrl(address) ? `<a href="${escapeHtml(address)}">${escapeHtml(address)}</a>` : escapeHtml(address);
  const cells = [
    link(url) + (via ? `<small>linked as ${escapeHtml(via)}</small>` : ''),
    escapeHtml(problem),
    link(page),
    escapeHtml(text),
  ];
  const rank = Object.keys(FAULT_KINDS).indexOf(kind);
  return `<tr><td class="${kind}" data-rank="${rank}">${FAULT_KINDS[kind]}</td><td>${cells.join('</td><td>')}</td></tr>`;
}
