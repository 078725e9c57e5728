import { detailsOf, headlineOf, subjectOf } from '../../shared/delivery/alert-text.ts';
import type { Alert } from '../../shared/delivery/message.ts';
import { highlightStyle } from '../../shared/diff/show/highlight-style.ts';
import { escapeHtml } from '../../shared/text/escape.ts';
import { jsdomWindow } from './jsdom-window.ts';

export interface MailContent {
  readonly subject: string;
  readonly text: string;
  readonly html?: string;
}

const TEXT_MAX_LENGTH = 100_000;
const BANNER_STYLE =
  'all:initial;display:block;padding:10px 14px;background:#e1f1f7;color:#16232b;font:14px/1.45 system-ui,sans-serif';

export async function mailContentOf(alert: Alert): Promise<MailContent> {
  const text = `${headlineOf(alert)}.\n${alert.url}\n\n${detailsOf(alert, TEXT_MAX_LENGTH)}`.trimEnd();
  return { subject: subjectOf(alert), text: `${text}\n`, html: await pageOf(alert) };
}

async function pageOf(alert: Alert): Promise<string | undefined> {
  if (!alert.page) return undefined;
  const [window, { sanitizePage }] = await Promise.all([jsdomWindow(), import('../../shared/html/sanitize.ts')]);
  const root = sanitizePage(window, alert.page.html, alert.page.url);
  // Many mail programs drop style sheets, so each mark gets its style on itself.
  for (const [, selector = '', style] of highlightStyle(alert.page.color ?? 'blue').matchAll(/^(.+)\{(.+)\}$/gm)) {
    for (const mark of root.querySelectorAll(selector)) {
      mark.setAttribute('style', [mark.getAttribute('style'), style].filter(Boolean).join(';'));
    }
  }
  // Many also drop `display`, which would leave the attribute to hide an opened panel.
  for (const panel of root.querySelectorAll('[data-sitewake-open]')) panel.removeAttribute('hidden');
  const link = `<a href="${escapeHtml(alert.url)}" style="color:#0b6b8a">Open the page</a>`;
  const banner = `<div style="${BANNER_STYLE}">${escapeHtml(headlineOf(alert))}. ${link}</div>`;
  root.querySelector('body')?.insertAdjacentHTML('afterbegin', banner);
  return `<!doctype html>\n${root.outerHTML}`;
}
