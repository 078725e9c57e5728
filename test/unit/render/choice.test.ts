import { describe, expect, test } from 'vitest';
import { replyWith } from '../../../shared/net/fetcher.ts';
import { saysMore } from '../../../shared/render/main-content.ts';
import { signsOf } from '../../../shared/render/signs.ts';
import { DAY } from '../../../shared/text/duration.ts';
import { Trouble } from '../../../shared/trouble.ts';
import { checkFetchedOrDrawn } from '../../../shared/watch/check/check-drawn.ts';
import { framed, STORY } from '../../support/samples/drawn-pages.ts';

const URL = 'http://harbour.test/';
const bytesOf = (html: string) => new TextEncoder().encode(html);
const page = (html: string) => ({ bytes: bytesOf(html), contentType: 'text/html', url: URL });
const APP = '<script src="/app.js"></script>';

test.each([
  [undefined, framed(`${STORY}<div id="slot">Loading…</div>`)],
  [undefined, `${framed(`${STORY}<div id="slot"></div>`)}<script src="https://plausible.io/js/script.js"></script>`],
  [undefined, `${framed(`${STORY}<div id="slot"></div>`)}<script type="application/ld+json">{}</script>`],
  [
    undefined,
    `${STORY}<span id="fees"></span><h2>Fees</h2><div class="clearer"></div><footer><ul></ul></footer>${APP}`,
  ],
  [undefined, `<h1>Webcam</h1><img src="now.jpg"><p>Loading dock closed</p>${APP}`],
  [undefined, `<div class="content-has-sidebar">${STORY.repeat(3)}</div>${APP}`],
  [undefined, `${STORY.repeat(3)}<h2>Loading</h2>${STORY}${APP}`],
  ['placeholder', `${STORY.repeat(3)}<h2>Loading…</h2>${APP}`],
  ['shell', `<h1>Loading</h1>${APP}`],
  ['script', '<script>location.replace("/en/")</script><p>You are being sent on.'],
  ['script', framed(STORY, 'fetch("/tide")')],
  ['mount', `${STORY}<p>Price: <span id="amount"></span></p>${APP}`],
  ['mount', `${STORY}<table><tr><th>Boat</tr><tbody>\n</tbody></table>${APP}`],
  ['placeholder', `${STORY}<p>Daten werden geladen&hellip;</p>${APP}`],
  ['placeholder', `${STORY}<div class="spinner"></div>${APP}`],
  ['shell', `<div id="root"></div><noscript>Enable JavaScript</noscript>${APP}`],
  ['shell', framed('<p>Fetching the latest…</p>') + APP],
  ['shell', `<main></main><div>${STORY}</div>${APP}`],
])('the sign of needing scripts is %s in page %#', (sign, html) => {
  expect(signsOf(page(html)).sign).toBe(sign);
});

test.each([
  [true, framed(`${STORY}<p>Price: 45</p>`)],
  [true, framed(`${STORY}<p>Price: on request</p><p>Cookies, 12 a box</p>`)],
  [
    false,
    `${framed(`${STORY}<p>Price:</p>`)}<div><p>Cookies help us deliver our services.</p><button>Agree</button></div>`,
  ],
  [false, `${framed(`${STORY}<p>Price:</p>`)}<div style="position: fixed">Chat with us</div>`],
  [false, framed(`${STORY}<p>Price:</p><p>12:01:59</p>`).replace('Tides', 'Your basket')],
])('a drawing says more: %s in page %#', async (verdict, drawn) => {
  expect(await saysMore(page(framed(`${STORY}<p>Price:</p>`)), page(drawn))).toBe(verdict);
});

describe('the way of reading a watch', () => {
  function watched(fetched: string, drawn: string) {
    const site = { fetched, drawn, drawings: 0, now: 0, watch: {}, state: {}, baseline: undefined };
    async function check() {
      const outcome = await checkFetchedOrDrawn(
        { watch: { url: URL, name: 'Harbour', ...site.watch }, state: site.state, baseline: async () => site.baseline },
        {
          now: () => site.now,
          fetcher: async () => replyWith(URL, bytesOf(site.fetched), 'text/html'),
          async renderer() {
            site.drawings++;
            if (!site.drawn) throw new Trouble('too-slow', 'The page spins.');
            const requests = { answered: 0, failed: [], laterTexts: [], reactions: [] };
            return { ...replyWith(URL, bytesOf(site.drawn), 'text/html'), requests };
          },
        },
      );
      Object.assign(site, {
        state: outcome.state,
        baseline: outcome.nextBaseline ?? outcome.snapshot ?? site.baseline,
      });
      return `${outcome.status} ${outcome.state.drawing?.way}`;
    }
    return { site, check };
  }
  const withSlot = (slot: string, story = STORY) => framed(`${story}<div id="slot">${slot}</div>`, 'run()');

  test('is asked for again after a while, and what is drawn then is news', async () => {
    const { site, check } = watched(withSlot(''), withSlot(''));
    expect([await check(), await check(), site.drawings]).toEqual(['new fetched', 'same fetched', 1]);
    Object.assign(site, { now: 8 * DAY, drawn: withSlot('Berth nine is free') });
    expect(await check()).toBe('changed drawn');
  });

  test('follows content that moves into scripts and out again, without an alert', async () => {
    const whole = framed(STORY);
    const { site, check } = watched(whole, whole);
    expect([await check(), site.drawings]).toEqual(['new fetched', 0]);
    site.fetched = framed('<p>Loading…</p>', 'run()');
    expect(await check()).toBe('same drawn');
    Object.assign(site, { now: 8 * DAY, fetched: whole });
    expect([await check(), await check()]).toEqual(['same fetched', 'same fetched']);
  });

  test('changes by a setting with no alert but for what was pending', async () => {
    const { site, check } = watched(withSlot(''), withSlot('Berth nine is free'));
    site.watch = { rendered: false };
    expect([await check(), site.drawings]).toEqual(['new fetched', 0]);
    site.watch = { rendered: true };
    expect([await check(), await check()]).toEqual(['same drawn', 'same drawn']);
    Object.assign(site, { watch: { rendered: false }, drawn: withSlot('Berth nine is taken') });
    expect([await check(), await check()]).toEqual(['changed fetched', 'same fetched']);
  });

  test('takes in the frames of a drawing that the first release stored, without an alert', async () => {
    const frame = '<!--sitewake-frame--><div data-sitewake-frame>High water at noon</div><!--/sitewake-frame-->';
    const { site, check } = watched(withSlot(''), withSlot(`Tides${frame}`));
    const state = { isContent: true, drawing: { way: 'partly-drawn' } };
    Object.assign(site, { watch: { rendered: true }, state, baseline: page(withSlot('Tides')) });
    expect([await check(), await check(), site.drawings]).toEqual(['same drawn', 'same drawn', 2]);
    site.drawn = site.drawn.replace('noon', 'dusk');
    expect(await check()).toBe('changed drawn');
  });

  test('stays as fetched where a page with content cannot be drawn, while an empty one fails', async () => {
    expect(await watched(withSlot(''), '').check()).toBe('new fetched');
    expect(await watched(withSlot('', ''), '').check()).toBe('failed undefined');
  });
});
