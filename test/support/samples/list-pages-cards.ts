// Card grids with utility classes, generated names and adverts, written for these tests (model-labelled). The attribute
// `data-right` marks the right items, and is nothing that the builder looks at.
import { each, framed, type ListPage, type storiesOn } from './list-pages.ts';

type Story = ReturnType<typeof storiesOn>[0];
const cards = (
  write: (story: Story, day: number) => string,
  around = (list: string, _day: number) => `<main>${list}</main>`,
): ListPage => ({
  truth: '[data-right]',
  on: (day) =>
    framed(
      around(
        each(day, (story) => write(story, day)),
        day,
      ),
    ),
});
/** Adverts move from day to day. */
const isAdvert = ({ index }: Story, day: number) => index === 3 + day;
const hashed = (name: string, day: number) =>
  `css-${(name.length * 7919 + day * 104729 + 1e6).toString(36)}x${name.length}`;

export const CARD_LIST_PAGES: Record<string, ListPage> = {
  'utility classes and an overlay in the heading': cards(
    (
      s,
    ) => `<article class="relative isolate flex flex-col ${s.index ? '' : 'md:col-span-2'}"><img src="/${s.id}.jpg" class="absolute inset-0">
<div class="flex gap-x-4 text-xs"><time>${s.index} May</time><a class="relative z-10 rounded-full" href="/topic/${s.index % 2}">Topic</a></div>
<h3 class="mt-3 font-semibold ${s.index ? 'text-lg' : 'text-3xl'}"><a data-right href="${s.url}"><span class="absolute inset-0"></span>${s.title}</a></h3></article>`,
    (list) => `<div class="grid grid-cols-3 gap-8">${list}</div>`,
  ),
  'cards of which some have a picture': cards(
    (s) =>
      `<div class="tile"><div class="${s.index % 3 ? 'p-4 w-full' : 'p-4 w-2/3 order-last'}">${s.index % 3 ? '' : '<img src="/i.jpg">'}<h3 class="line-clamp-2"><a data-right href="${s.url}">${s.title}</a></h3></div></div>`,
  ),
  'an advert that only its label tells': cards((s, day) =>
    isAdvert(s, day)
      ? '<li class="flex py-4"><div><h3><a href="https://shop.test/buy">Buy boots</a></h3><span class="text-xs uppercase">Sponsored</span></div></li>'
      : `<li class="flex py-4"><div><h3><a data-right href="${s.url}">${s.title}</a></h3><time class="text-xs">May</time></div></li>`,
  ),
  'an advert that only its link tells': cards((s, day) =>
    isAdvert(s, day)
      ? '<div class="card"><h3><a rel="nofollow sponsored" href="/out/1">Buy boots</a></h3></div>'
      : `<div class="card"><h3><a data-right href="${s.url}">${s.title}</a></h3></div>`,
  ),
  'an advert with a modifier class': cards((s, day) =>
    isAdvert(s, day)
      ? '<div class="teaser teaser--paid-content"><h3><a href="/story/9?x">Buy boots</a></h3></div>'
      : `<div class="teaser teaser--${s.index % 2 ? 'news' : 'sport'}"><h3><a data-right href="${s.url}">${s.title}</a></h3></div>`,
  ),
  'an advert with a camel-case class': cards((s, day) =>
    isAdvert(s, day)
      ? '<div class="card nativeAd"><h3><a href="/story/9?x">Buy boots</a></h3></div>'
      : `<div class="card"><h3><a data-right href="${s.url}">${s.title}</a></h3></div>`,
  ),
  'empty advert slots and a sign-up box among the cards': cards(
    (
      s,
      day,
    ) => `<div class="${hashed('cell', day)}"><a href="${s.url}"><h2 data-right class="${hashed('title', day)}">${s.title}</h2></a></div>
${isAdvert(s, day) ? `<div class="${hashed('cell', day)}"><div id="div-gpt-ad-1"></div></div><div class="${hashed('cell', day)}"><h2>Get our letter</h2><input></div>` : ''}`,
  ),
  'nothing but generated names, beside a second list': cards(
    (s, day) =>
      `<div class="${hashed('card', day)}"><div class="${hashed('words', day)}"><a data-right class="${hashed('anchor', day)}" href="${s.url}">${s.title}</a></div><p>Words</p></div>`,
    (list, day) =>
      `<div class="${hashed('app', day)}"><div class="${hashed('primary', day)}">${list}</div><div class="${hashed('secondary', day)}">${[
        'Help',
        'Jobs',
        'Shop',
      ]
        .map(
          (name) =>
            `<div class="${hashed('ab', day)}"><div class="${hashed('a', day)}"><a class="${hashed('menu-entry', day)}" href="/${name}">${name}</a></div></div>`,
        )
        .join('')}</div></div>`,
  ),
  'a lead card in a wrapper of its own': cards(
    (s) => {
      const card = `<div class="card"><div class="card-body"><small>May</small><h2 data-right class="card-title ${s.index ? 'h4' : ''}">${s.title}</h2><a class="btn" href="${s.url}">Read more</a></div></div>`;
      return s.index ? `<div class="col-lg-6">${card}</div>` : `${card}<div class="row">`;
    },
    (list) => `<div class="col-lg-8">${list}</div></div>`,
  ),
  'cards with and without a picture wrapper': cards((s) => {
    const words = `<h3 class="headline"><a data-right href="${s.url}">${s.title}</a></h3>`;
    return `<article class="story">${s.index % 3 === 2 ? `<div class="media"><img src="/i.jpg"><div>${words}</div></div>` : words}</article>`;
  }),
  'test ids, in grids that adverts interrupt': cards(
    (
      s,
      day,
    ) => `<li><div data-testid="card"><a href="${s.url}"><div><h2 data-right data-testid="card-headline" class="sc-${day}f3k9a1">${s.title}</h2></div></a></div></li>
${s.index % 3 === 2 ? '</ul></section><div data-testid="ad-unit"></div><section><ul>' : ''}`,
    (list) => `<main><section><ul>${list}</ul></section></main>`,
  ),
  'a modifier on the container of each card': cards(
    (s) =>
      `<div class="post-item"><div class="post-info${s.index % 3 === 2 ? '' : ' no-cover'}"><a data-right class="post-title" href="${s.url}">${s.title}</a></div></div>`,
  ),
  'a hidden label in each headline link': cards(
    (s) =>
      `<li class="group"><a class="block" href="${s.url}"><span class="kicker">${s.subject}</span><span data-right class="font-bold">${s.title}</span><span class="sr-only">, read on</span></a></li>`,
    (list) => `<ul role="list">${list}</ul>`,
  ),
  'grids whose utility classes differ': cards(
    (s) =>
      `${s.index === 3 ? '</div><div class="grid grid-cols-4 mt-8">' : ''}<article class="flex"><h3 class="font-bold"><a data-right href="${s.url}">${s.title}</a></h3></article>`,
    (list) => `<main><div class="grid grid-cols-3">${list}</div></main>`,
  ),
};
