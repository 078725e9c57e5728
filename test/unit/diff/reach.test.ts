import { JSDOM } from 'jsdom';
import { describe, expect, test } from 'vitest';
import { highlightPage } from '../../../shared/diff/show/highlight.ts';
import { newOnLivePage } from '../../../shared/diff/show/live-page.ts';
import { sanitizePage } from '../../../shared/html/sanitize.ts';
import widgets from '../../fixtures/widgets.json' with { type: 'json' };
import { compare, quoted, snapshot } from '../../support/compare.ts';

const URL = 'https://shop.test/list/';
const page = (widget: string) =>
  `<h1>Help for travellers</h1><div id="help">${widget}</div><p>Write to us at any time.</p>`;
const edited = (html: string) => html.replace('30 days', '14 days');

/** The highlighted page as the viewer and the mail get it. */
function shown(before: string, after: string) {
  const root = sanitizePage(new JSDOM().window, highlightPage(compare(before, after)), URL);
  return new JSDOM(root.outerHTML).window;
}

// Radix, Headless UI, MUI and the stream are the output of React's server renderer, without unrelated styles. The
// others are model-written after the markup of those libraries.
describe.each(widgets)('$name', ({ closed, open }) => {
  test.each([{}, { only: ['#help'] }])('is no change for being open, under %j', (rules) => {
    expect(compare(page(closed), page(open), rules).changes).toEqual([]);
    expect(compare(page(open), page(closed), rules).changes).toEqual([]);
  });

  // Some libraries leave the text of a closed panel out of the page.
  const holder = page(closed.includes('30 days') ? closed : open);

  test('has its edits reported', () => {
    expect(quoted(compare(page(open), edited(holder)))).toBe('Within 30 days\nWithin 14 days');
  });

  test('is opened around a highlight', () => {
    const window = shown(holder, edited(holder));
    const mark = window.document.querySelector('#help ins');
    expect(mark?.textContent).toBe('14');
    expect(window.getComputedStyle(mark).visibility).toBe('visible');
    for (let each = mark; each; each = each.parentElement)
      expect(window.getComputedStyle(each).display).not.toBe('none');
  });

  test('is highlighted on the live page', async () => {
    const ranges = await newOnLivePage(snapshot(holder), new JSDOM(edited(page(open))).window.document, URL);
    expect(ranges.map(({ node, start, end }) => (node as Text).data.slice(start, end))).toEqual(['14']);
  });
});

test('a live shadow tree is read like the template that declared it', async () => {
  const { document } = new JSDOM('<x-price></x-price>').window;
  document.querySelector('x-price').attachShadow({ mode: 'open' }).innerHTML = '<b>35 euros</b>';
  const stored = snapshot('<x-price><template shadowrootmode="open"><b>40 euros</b></template></x-price>');
  const ranges = await newOnLivePage(stored, document, URL);
  expect(ranges.map(({ node, start, end }) => (node as Text).data.slice(start, end))).toEqual(['35']);
});

test.each([
  ['a shadow tree', '<x-a><template shadowrootmode=open><style>h1{display:none}</style>30 days</template></x-a>', '14'],
  ['an inline frame', '<iframe srcdoc="<style>h1{display:none}</style><p>30 days"></iframe>', '14'],
  ['an embedded document', '<iframe title=Rota src="/30 days.pdf"></iframe>', 'Embedded: Rota, /14 days.pdf'],
  ['a noscript image', '<noscript><img src="/a.jpg" alt="30 days"></noscript>', '14 days'],
])('the change in %s outlasts the sanitiser', (_name, markup, expected) => {
  const { document } = shown(page(markup), edited(page(markup)));
  const mark = document.querySelector('ins, [data-sitewake-mark]');
  expect(mark?.textContent || mark?.getAttribute('alt')).toBe(expected);
  expect(document.querySelector('body style')).toBeNull();
});

test('hidden prose is new when it is revealed, and removed when it is hidden again', () => {
  const notice = 'All ferries are cancelled today because of the storm.';
  const [hidden, revealed] = [page(`<p hidden>${notice}</p>`), page(`<p>${notice}</p>`)];
  expect(compare(hidden, revealed).changes).toMatchObject([{ kind: 'added', after: notice }]);
  expect(compare(revealed, hidden).changes).toMatchObject([{ kind: 'removed', before: notice }]);
});

test('a record that only changed places is minor', () => {
  const list = (names: string) => `<ul>${names.replace(/\w+/g, '<li>$&')}</ul><p>End`;
  expect(compare(list('Oak Ash Elm Fir'), list('Fir Oak Ash Elm'))).toMatchObject({
    changed: false,
    minor: [{ before: 'Fir', after: 'Fir [moved]' }],
  });
  expect(compare(list('Oak Ash'), list('Oak Elm Ash')).minor).toEqual([]);
});

test('the target of a plain link keeps its layout, and its state counts when picked', () => {
  const shop = (state: string) => `<a href="#shop">Skip</a><div id="shop" class="${state}">Kiosk, 30 days</div>`;
  expect(highlightPage(compare(shop('open'), edited(shop('open'))))).toContain('<div id="shop" class="open">');
  expect(compare(shop('open'), shop('closed'), { only: ['#shop'] }).changed).toBe(true);
});
