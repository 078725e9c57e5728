import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { detailsOf, subjectOf } from '../../../shared/delivery/alert-text.ts';
import { standalonePage } from '../../../shared/diff/show/standalone.ts';
import { summarize } from '../../../shared/diff/show/summary.ts';
import { outboxMessagesFor } from '../../../shared/watch/alerts/alerts.ts';
import { findReading } from '../../../shared/watch/price/find-reading.ts';
import { formatReading } from '../../../shared/watch/price/reading.ts';
import { jsonLd, productPage } from '../../support/samples/product.ts';
import { watching } from '../../support/watching.ts';

async function read(html, settings = { track: 'price' }, url = 'https://shop.test/lamp') {
  const reading = await findReading({ bytes: new TextEncoder().encode(html), contentType: 'text/html', url }, settings);
  return reading && formatReading(reading);
}
const PICKED = { rules: { only: ['#offer'] } };
const offer = (html) => `<h1>Lamp</h1><div id="offer">${html}</div>`;

/** What each check after the first says: its alert's summary, or else its status. */
async function story(settings, pages, headers = {}) {
  const check = watching(settings);
  const lines = [];
  for (const page of pages) {
    const { status, comparison, state } = await check(page, headers);
    lines.push(comparison ? summarize(comparison) : (state.failure?.message ?? status));
  }
  return lines;
}

describe('a picked price', () => {
  test.for([
    ['$89<sup>99</sup>', '$89.99'],
    ['<sup>$</sup>1,289 <sup>99</sup>', '$1,289.99'],
    ['<span>$</span><span>89<span>.</span></span><span>99</span>', '$89.99'],
    ['<span>89</span><span>99</span><span>zł</span>', '89.99 zł'],
    ['<span>1.089</span> <span>,99</span> €', '€1,089.99'],
    ['<div>€</div><div>89</div><div>99</div>', '€89.99'],
    ['89€99', '€89.99'],
    ['89<sup>€99</sup>', '€89.99'],
    ['89<span>€</span><span>99</span>', '€89.99'],
    ['$<!-- -->89<sup>1</sup>', '$89'],
    ['<span>$89.99</span><span>14 in stock</span>', '$89.99, in stock'],
    ['<span>$89</span> <span>14</span> in stock', '$89, in stock'],
    ['<span>$89</span> <span>20% off</span>', '$89'],
    ['89,99 € 14 Stück', '€89.99'],
    ['<s>$129</s> $89', '$89'],
    ['<span class="price-old">$129</span> <span>$89</span>', '$89'],
    ['<span style="text-decoration:line-through">$129</span>$89', '$89'],
    ['Was $129, now $89', '$89'],
    ['<b class="price--rrp">$129</b> <b>$89</b>', '$89'],
    ['<p class="product-price">$129</p><p class="new-price">$89</p>', '$89'],
    ['<p class="price">$89</p><div><p class="sale-price">$5</p></div>', '$89'],
    ['<del>129 zł</del> <span>Cena wynosiła: 129 zł.</span><ins>89 zł</ins>', '89 zł'],
    ['<b class="old-price"><i><i><i>$129</i></i></i></b> <b>$89</b>', '$89'],
    ['<b data-price-type="oldPrice">$129</b> <b>$89</b>', '$89'],
    ['<p class="compare-price"><b><s>$129</s> <b>$89</b></b></p>', '$89'],
    ['<p class="regular-price">$129</p><p class="current-price">$89</p>', '$89'],
    ['<p class="regular-price">$129</p><p class="sale-price"></p>', '$129'],
    ['<style>.css-1x{text-decoration:line-through}</style><b class="css-1x">$129</b> <b>$89</b>', '$89'],
    ['<p>$89</p><p class="badge">Sold out</p><button>Add to cart</button>', '$89, in stock'],
    ['<p>$89</p><p class="badge">Sold out</p><button disabled>Add to cart</button>', '$89, out of stock'],
    ['<p>$89</p><p>Temporarily out of stock</p><button>Add to cart</button>', '$89, out of stock'],
    ['<p>$89</p><select><option>S<option>M</select><button disabled>Add to cart</button>', '$89'],
    ['<p>You save $20</p><p>$109</p>', '$109'],
    ['<dl><dt>RRP</dt><dd>£129</dd><dt>Ours</dt><dd>£89</dd></dl>', '£89'],
    ['<p>Säästät 20 €</p><p><del>129 €</del> 109 €</p>', '€109'],
    ['<p>4 payments of $28</p><p>$112</p>', '$112'],
    ['<p>4 maksuerää à 28 €</p><p>112 €</p>', '€112'],
    ['<p>12x de R$ 10,90</p><p>R$ 119,90</p>', 'R$119.90'],
    ['<p>£100.00 ex VAT</p><p>£120.00 inc VAT</p>', '£120'],
    ['£100 (£120 inc. VAT)', '£120'],
    ['<dl><dt>Netto</dt><dd>100,00 €</dd><dt>MwSt.</dt><dd>19,00 €</dd><dt>Brutto</dt><dd>119,00 €</dd></dl>', '€119'],
    ['<p><b>74,17 €</b> HT</p><p><b>89,00 €</b> TTC</p>', '€89'],
    ['<p>1 000 Kč bez DPH</p><p>1 210 Kč s DPH</p>', '1,210 Kč'],
    ['<p>73,55 € be PVM</p><p>89,00 € su PVM</p>', '€89'],
    ['<p>£120 inc VAT</p><p>£100 ex VAT</p>', '£120'],
    ['<p>£100 ex VAT</p>', '£100'],
    ['<p>Small £100 ex VAT</p><p>Large £120 ex VAT</p>', '£100'],
    ['<p>Small €100</p><p>Large €120, incl. VAT</p>', '€100'],
    ['<p>$9/mo</p><p>$99</p>', '$99'],
    ['$9/mo', '$9'],
    ['<p>Free shipping on orders over $35</p><p>Free shipping $89</p>', '$89'],
    ['<p>Frakt 79 kr</p><p>1 299,-</p>', '1,299'],
    ["<p>9 in stock</p>1'299.–", '1,299, in stock'],
    ['1 299:-', '1,299'],
    ['$.99', '$0.99'],
    ['89¢', '$0.89'],
    ['99p', '£0.99'],
    ['٤٥٠ ر.س', '450 ر.س'],
    ['3 pcs, 12 990 Ft', '12,990 Ft'],
    ['₹1,29,999', '₹129,999'],
    ['１２，８００円', '¥12,800'],
    ['1万2800円', '¥12,800'],
    ['Rp 129.000', '129,000 Rp'],
    ['KWD 12.500', 'KWD 12.50'],
    ['$1.2M', '$1,200,000'],
    ['<p>Sold out</p><p>Shipping: $5</p>', 'out of stock'],
    ['Level: −3.5 m', '-3.5'],
  ])('%s is %s', async ([html, expected]) => expect(await read(offer(html), PICKED)).toBe(expected));

  test('reads the same as any locale writes it', async () => {
    const locales =
      'en-US de-DE de-CH fr-FR es-ES pt-BR nl-NL sv-SE pl-PL ru-RU tr-TR en-IN bn-BD ar-EG fa-IR he-IL ja-JP';
    const currencies = fc.constantFrom('EUR', 'USD', 'GBP', 'CHF', 'INR');
    await fc.assert(
      fc.asyncProperty(
        fc.integer({ min: 1, max: 1e9 }),
        fc.constantFrom(...locales.split(' ')),
        currencies,
        async (cents, locale, currency) => {
          const html = offer(
            `<p>7 in stock<p>${(cents / 100).toLocaleString(locale, { style: 'currency', currency })}`,
          );
          const snapshot = { bytes: new TextEncoder().encode(html), contentType: 'text/html', url: '' };
          expect((await findReading(snapshot, PICKED)).value).toBe(cents / 100);
        },
      ),
      { numRuns: 300 },
    );
  });

  test('meets a limit by itself, whatever stands beside it', async () => {
    const page = (price, left) =>
      offer(
        `<p><s>$140</s> $${price}<sup>99</sup><p>You save $${139 - price}<p>or 4 payments of $${price / 4}<p>${left} in stock`,
      );
    expect(
      await story({ ...PICKED, conditions: { below: 100 } }, [page(120, 14), page(112, 9), page(88, 9), page(96, 2)]),
    ).toEqual(['new', 'same', '$112.99 → $88.99 (−21%)', 'same']);
  });

  test('is not replaced by the count beside it', async () => {
    const pages = ['<p>$120<p>9 in stock', '<p>Ask us<p>9 in stock'].map(offer);
    expect(await story({ ...PICKED, conditions: { below: 100 } }, pages)).toEqual([
      'new',
      'The watched part no longer shows a price.',
    ]);
  });

  test('has a reading without any condition', async () => {
    expect((await watching(PICKED)(offer('€12'))).reading).toEqual({ value: 12, currency: 'EUR' });
  });
});

describe('the price of a product', () => {
  const eur = (price, more = {}) => ({ '@type': 'Offer', price, priceCurrency: 'EUR', ...more });
  const product = (offers, more = {}) => ({ '@type': 'Product', name: 'Lamp', offers, ...more });
  const [inStock, gone] = [{ availability: 'https://schema.org/InStock' }, { availability: 'OutOfStock' }];
  const card = (price) =>
    `<li class="card"><a href="/${price}">Other</a><p class="price">$${price}</p><p>Sold out</p></li>`;

  test.for([
    ['an offer', jsonLd(product(eur('89.00', inStock))), '€89, in stock'],
    ['a local notation', jsonLd(product(eur('1.299,50'))), '€1,299.50'],
    [
      'a graph with references',
      jsonLd({ '@graph': [product({ '@id': '#o' }), eur(89, { '@id': '#o', ...gone })] }),
      '€89, out of stock',
    ],
    [
      'an aggregate offer',
      jsonLd(product({ '@type': 'AggregateOffer', lowPrice: 79, highPrice: 99, priceCurrency: 'EUR' })),
      '€79',
    ],
    [
      'the cheapest new offer in stock',
      jsonLd(
        product([
          eur(59, gone),
          eur(49, { ...inStock, itemCondition: 'UsedCondition' }),
          eur(99, inStock),
          eur(89, inStock),
        ]),
      ),
      '€89, in stock',
    ],
    ['variants', jsonLd({ '@type': 'ProductGroup', hasVariant: [product(eur(99)), product(eur(89))] }), '€89'],
    [
      'price specifications',
      jsonLd(product({ priceSpecification: [eur(129, { priceType: 'https://schema.org/ListPrice' }), eur(89)] })),
      '€89',
    ],
    [
      'the product in the title',
      `<title>Lamp | Shop</title>${jsonLd(product(eur(5), { name: 'Bulb' }))}${jsonLd(product(eur(89), { isRelatedTo: product(eur(3)) }))}`,
      '€89',
    ],
    [
      'sloppy JSON',
      '<script type=application/ld+json>//<![CDATA[\n{"@type":"Product","name":"Ann\\\'s\nlamp","Offers":{"price":"89","url":"https://a.test/",},}\n//]]></script>',
      '89',
    ],
    ['a script that is commented out', `<!-- ${jsonLd(product(eur(5)))} -->${jsonLd(product(eur(89)))}`, '€89'],
    ['a price of 0', `${jsonLd(product(eur(0, inStock)))}<h1>Lamp</h1><p>€89`, '€89, in stock'],
    [
      'microdata',
      '<div itemscope itemtype="https://schema.org/Product"><div itemprop="isRelatedTo" itemscope><b itemprop="price">5</b></div><p itemprop="offers" itemscope><meta itemprop="priceCurrency" content="USD"><b itemprop="price">89<sup>99</sup></b><link itemprop="availability" href="https://schema.org/PreOrder"></div>',
      '$89.99, on pre-order',
    ],
    [
      'meta tags',
      '<meta property="product:price:amount" content="89,90"><meta property="product:price:currency" content="EUR"><meta property="og:availability" content="oos"><p>Lamp',
      '€89.90, out of stock',
    ],
    [
      'a menu and a footer with prices',
      '<nav><p class="price">$5<p>Sold out</nav><h1>Lamp</h1><p>$89</p><footer><p class="price">$7</footer>',
      '$89',
    ],
    ['a header that holds the product', '<header><h1>Lamp</h1><p>$89<p>In stock</header><p>Bulb $5', '$89, in stock'],
    [
      'the main price',
      `<header><p class="price">$12.00</p></header><p>Orders over $35 ship free<main><h1>Lamp</h1><p>4.5 stars<p><del>$129</del> $89<p><button>Add to cart</button><ul>${card(5)}${card(7)}</ul></main>`,
      '$89, in stock',
    ],
    [
      'a sold-out product among others',
      `<h1>Lamp</h1><p>Tell me when it is back in stock<ul>${card(5)}${card(7)}</ul>`,
      'out of stock',
    ],
    ['an article', `<h1>News</h1><p>${'The council met again. '.repeat(5)}The pier cost $5 million.`, undefined],
  ])('from %s', async ([, html, expected]) => expect(await read(html)).toBe(expected));

  test.for([
    ['another price', eur(129), '<p class="price">€89</p>', '€89'],
    ['another price without a name', eur(129), '<p class="text-3xl">89,90 €</p>', '€89.90'],
    ['the stated price struck out', eur(129), '<p><del>€129</del> Now only €19</p>', '€19'],
    ['another price and stock', eur(129, gone), '<p class="price">€89</p><p>In stock</p>', '€89, in stock'],
    ['the stated price without VAT', eur(100), '<p>€100 excl. VAT</p><p>€121 incl. VAT</p>', '€121'],
    ['only a price without VAT', eur(121), '<p class="price">€100 excl. VAT</p>', '€121'],
    ['the stated price after another', eur(129), '<p class="price">Members: €119</p><p>€129</p>', '€129'],
    ['another variant', [eur(89), eur(129)], '<p class="price">€129</p>', '€89'],
    ['a price within the range', { lowPrice: 79, highPrice: 99 }, '<p class="price">€89</p>', '79'],
    ['another currency', eur(129), '<p class="price">$139</p>', '€129'],
    ['a rounded price', eur(128.99), '<p class="price">€129</p>', '€128.99'],
    ['only an extra', eur(129), '<div id="app"></div><p class="price">€5</p><p>Matching shade for €49</p>', '€129'],
    ['only other products', eur(129), `<ul>${card(99)}${card(89)}</ul>`.replaceAll('$', '€'), '€129'],
  ])('where the page shows %s', async ([, offers, shown, expected]) => {
    expect(await read(`${jsonLd(product(offers))}<main><h1>Lamp</h1>${shown}</main>`)).toBe(expected);
  });

  test('is the shown one where meta tags are out of date', async () => {
    expect(await read('<meta property="product:price:amount" content="129"><h1>Lamp</h1><p>€89')).toBe('€89');
  });

  test('is that of the variant in the address', async () => {
    const html = jsonLd(
      product([eur(79, { url: '/lamp?variant=1', ...inStock }), eur(99, { url: '/lamp?variant=2', ...gone })]),
    );
    expect(await read(html, undefined, 'https://shop.test/lamp?variant=2')).toBe('€99, out of stock');
  });

  test('any data gives a reading or none', async () => {
    const key = fc.constantFrom(
      '@id',
      '@graph',
      'offers',
      'price',
      'hasVariant',
      'priceCurrency',
      'availability',
      'url',
    );
    await fc.assert(
      fc.asyncProperty(
        fc.object({ key, maxDepth: 3, values: [fc.string(), fc.double(), fc.constantFrom('#a', null)] }),
        async (data) => {
          expect((await read(jsonLd(data))) ?? '').not.toMatch(/NaN|∞/);
        },
      ),
    );
  });
});

describe('Track = price', () => {
  const track = (conditions = {}) => ({ track: 'price', conditions });
  const pages = (...steps) => steps.map((step, index) => productPage(Math.abs(step), step > 0, `${index} reviews`));

  test('counts only the price and the stock', async () => {
    expect(await story(track(), pages(-129, -129, 89, -89))).toEqual([
      'new',
      'same',
      '€129 → €89 (−31%), back in stock',
      '€89, out of stock',
    ]);
  });

  test.for([
    [
      { below: 100 },
      [129, 110, 99, 99.5, -99.5, 99.5],
      ['same', '€110 → €99 (−10%)', 'same', 'same', '€99.50, back in stock'],
    ],
    [{ above: 100 }, [90, 80, 120], ['same', '€80 → €120 (+50%)']],
    [{ fallsBy: 10 }, [90, 100, 95, 90, 85], ['same', 'same', '€100 → €90 (−10%)', 'same']],
    [{ backInStock: true }, [90, -90, -80, 80], ['same', 'same', '€80, back in stock']],
  ])('with %j', async ([conditions, steps, expected]) => {
    expect(await story(track(conditions), pages(...steps))).toEqual(['new', ...expected]);
  });

  test('fails without a price, and keeps the last one', async () => {
    const [first, second] = pages(129, 89);
    const [, failure, fall] = await story(track(), [first, first.replace(/<script.*<\/script>|€129/g, ''), second]);
    expect([failure, fall]).toEqual([expect.stringMatching(/^No price was found on the page/), '€129 → €89 (−31%)']);
  });

  test('is told in the same words to each recipient who may have content', async () => {
    const check = watching({ ...track(), delivery: { email: ['a@b.test'], emailLink: ['c@d.test'], content: true } });
    await check(productPage(129, false));
    const outcome = await check(productPage(89));
    const [full, bare] = (await outboxMessagesFor({ watch: outcome.watch, secrets: {} }, outcome)).map(
      ({ alert }) => alert,
    );
    expect(detailsOf(full, 500)).toBe('€129 → €89 (−31%), back in stock');
    expect(subjectOf(full)).toMatch(/: €129 → €89 \(−31%\), back in stock$/);
    expect(JSON.stringify(bare)).not.toContain('89');
  });
});

describe('a limit', () => {
  const below = { conditions: { below: 100 } };
  const asJson = (settings, ...values) =>
    story(
      settings,
      values.map((value) => JSON.stringify(value)),
      { 'content-type': 'application/json' },
    );

  test('fails where there is no number', async () => {
    expect(await story(below, ['<p>Call us'])).toEqual([expect.stringMatching(/^No number was found/)]);
  });

  test('on a list is met by any of its prices, and not by one that moves up', async () => {
    const list = (...prices) =>
      `<ul>${prices.map((price) => `<li>Boat ${'abcdefg'[price % 7].repeat(4)} for sale, $${price}`).join('')}</ul>`;
    expect(await story(below, [list(150, 80, 300), list(80, 300), list(80, 300, 95)])).toEqual([
      'new',
      'same',
      expect.stringContaining('$95'),
    ]);
  });

  test('on JSON is for its price, a selected field or a lone number', async () => {
    expect(
      await asJson(below, { price: 120, stock: 9 }, { price: 120, stock: 3 }, { price: '99.125', stock: 3 }),
    ).toEqual(['new', 'same', '120 → 99.125 (−17%)']);
    expect(
      await asJson({ ...below, rules: { only: ['$.level'] } }, { level: 120, id: 9 }, { level: 60, id: 3 }),
    ).toEqual(['new', '120 → 60 (−50%)']);
    expect(await asJson(below, { level: 120, id: 9 })).toEqual([expect.stringContaining('Select its field')]);
  });
});

test('a limit on XML is for an element’s text, and is refused where several numbers may be meant', async () => {
  const xml = { 'content-type': 'application/xml' };
  const reply = (tag) => (value) =>
    `<?xml version="1.0"?><r><${tag} id="7" currency="EUR">${value}</${tag}><n>3</n></r>`;
  const conditions = { below: 100 };
  const expected = ['new', 'same', '€120 → €89 (−26%)'];
  const values = [129, 120, 89];
  expect(await story({ conditions, rules: { only: ['//fee'] } }, values.map(reply('fee')), xml)).toEqual(expected);
  expect(await story({ conditions }, values.map(reply('price')), xml)).toEqual(expected);
  expect(await story({ conditions }, [reply('fee')(129)], xml)).toEqual([expect.stringContaining('such as //price')]);
});

test.for([
  ['application/json', (value) => `{"n": ${value}}`],
  ['application/xml', (value) => `<r><n>${value}</n></r>`],
  ['text/csv', (value) => `name,n\nAnna,${value}`],
])('4 and 4.0 are one number in %s', async ([type, reply]) => {
  const lines = await story({}, ['4', '4.0', '4.1'].map(reply), { 'content-type': type });
  expect(lines).toEqual(['new', 'same', expect.stringContaining('4.1')]);
});

test.for([
  ['application/json', {}, (value) => `{"n": ${value}}`],
  ['application/json', { only: ['$.n'] }, (value) => `{"n": ${value}}`],
  ['application/xml', {}, (value) => `<r><n>${value}</n></r>`],
  ['application/xml', { only: ['//n'] }, (value) => `<r><n>${value}</n></r>`],
  ['text/csv', {}, (value) => `name,n\nAnna,${value}`],
])('a number in %s is shown as the file writes it, with the rules %j', async ([type, rules, reply]) => {
  const check = watching({ rules });
  const statuses = [];
  for (const value of ['-3.0', '-3', '12', '12.0', '12.00'])
    statuses.push((await check(reply(value), { 'content-type': type })).status);
  expect(statuses).toEqual(['new', 'same', 'changed', 'same', 'same']);
  const { comparison } = await check(reply('13.00'), { 'content-type': type });
  expect(comparison.changes).toMatchObject([{ after: expect.stringContaining('13.00') }]);
  expect(summarize(comparison)).toContain('13.00');
  expect(standalonePage(comparison)).toMatch(/<ins[^>]*>(?:<data[^>]*>)?13\.00</);
  expect(summarize((await check(reply('14'), { 'content-type': type })).comparison)).toMatch(/13\.00.*14/);
});
