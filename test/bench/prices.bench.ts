import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { SITEWAKE } from '../support/command.ts';
import { productData } from '../support/samples/product.ts';
import { scratch } from '../support/scratch.ts';
import { measured, median, report } from './measure.ts';
import { startNginx } from './nginx.ts';

const WATCHES = 1000;
const ROUNDS = Number(process.env.ROUNDS ?? 3);

const repeat = (count: number, item: (index: number) => string) =>
  Array.from({ length: count }, (_, index) => item(index)).join('');
const MENU = repeat(120, (index) => `<li class="menu-item"><a href="/c/${index}">Department ${index}</a></li>`);
const CARDS = repeat(
  12,
  (index) => `<li class="card"><a href="/p/${index}">Rope ${index}</a><p class="price">€${20 + index}.50</p></li>`,
);
const REVIEWS = repeat(30, (index) => `<li><h3>Buyer ${index}</h3><p>It has lit ${index} nights at anchor.</p></li>`);

/** Like a shop's, it has a token that differs on every fetch. */
function shopPage(index: number, price: number, token: number, hasData: boolean) {
  return `<!doctype html><title>Deck lamp ${index}</title>${hasData ? productData(price) : ''}<nav><ul>${MENU}</ul></nav>
    <main><h1>Deck lamp ${index}</h1><p class="price">€${price}</p><p>In stock</p>
    <form><input type="hidden" name="token" value="${token}"><button>Add to cart</button></form>
    <ul>${REVIEWS}</ul><ul class="related">${CARDS}</ul></main>`;
}

export default async function prices() {
  const root = scratch();
  const nginx = await startNginx(root, { directives: 'etag off; if_modified_since off;' });
  let token = 0;

  function watcher(keys: string) {
    const list = repeat(WATCHES, (index) => `URL = ${nginx.url(`/${index}.html`)}\n${keys}\n`);
    const home = scratch({ 'url.list': list });
    return async (status: string, expected: number) => {
      const run = await measured(process.execPath, [SITEWAKE, 'watch', '--json'], { home });
      const found = JSON.parse(run.stdout).watches.filter((each) => each.status === status).length;
      if (found !== expected) throw new Error(`${found} watches were ${status}, not ${expected}. ${run.stderr}`);
      return run.ms;
    };
  }

  try {
    for (const hasData of [true, false]) {
      const publish = () => {
        token++;
        for (let index = 0; index < WATCHES; index++)
          writeFileSync(join(root, `${index}.html`), shopPage(index, index % 10 ? 129 : 129 - token, token, hasData));
      };
      const [byPrice, byPage] = [watcher('Track = price\n'), watcher('')];
      const shops = `1,000 price watches ${hasData ? 'with JSON-LD' : 'without markup'}`;
      publish();
      const first = (await byPrice('new', WATCHES)) / (await byPage('new', WATCHES));
      report(`${shops}, first run, against page watches`, first, '×', { atMost: 1 });
      const rounds = [];
      for (let round = 0; round < ROUNDS; round++) {
        publish();
        rounds.push([await byPrice('changed', WATCHES / 10), await byPage('changed', WATCHES / 10)]);
      }
      const [own, pages] = [0, 1].map((side) => median(rounds.map((round) => round[side])));
      report(`${shops}, a tenth changed`, own, 'ms');
      report('  times the time of page watches', own / pages, '×', { atMost: 1 });
    }
  } finally {
    await nginx.stop();
  }
}
