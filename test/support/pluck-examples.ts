import { select } from '../../shared/html/select.ts';
import { attributeOf, parsePage, textOf } from '../../shared/html/tree.ts';
import { replyWith } from '../../shared/net/fetcher.ts';
import { captureByRegex, itemsOf } from '../../shared/pluck/check/captures.ts';
import { checkTarget } from '../../shared/pluck/check/check.ts';
import { captureBySelector } from '../../shared/pluck/check/selector.ts';
import * as treeReaders from '../../shared/pluck/check/tree-readers.ts';
import { actionAt, applyAction, induceTables, NO_ANNOTATIONS } from '../../shared/pluck/learn/example-clicks.ts';
import { indexPage } from '../../shared/pluck/learn/page/page-index.ts';
import { proposeRepair } from '../../shared/pluck/learn/repair.ts';
import { writeRecipe } from '../../shared/pluck/learn/write/write-recipe.ts';
import { findMatches } from '../../shared/regex/matcher.ts';

const BASE = 'http://site.test/list/';
const match = async (pattern, text) => findMatches(pattern, text);
const wordsOf = (element) => textOf(element).replace(/\s+/g, ' ').trim();

/** The recipe that the builder writes after these clicks. Each is a selector, with the number of its match. */
export async function recipeAfter(html: string, clicks: [selector: string, index?: number][]) {
  const pageIndex = indexPage(html);
  let annotations = NO_ANNOTATIONS;
  for (const [selector, index = 0] of clicks) {
    const found = select(pageIndex.tree, selector);
    const action = actionAt(
      pageIndex,
      annotations,
      induceTables(pageIndex, annotations),
      found.at(index % found.length).start,
    );
    if (action) annotations = applyAction(annotations, action);
  }
  return writeRecipe(pageIndex, induceTables(pageIndex, annotations), match);
}

/** The items that a recipe gives, each by its field names. */
export async function pluckFrom(html: string, recipe) {
  const captures = recipe.regex
    ? await captureByRegex(recipe, html, match)
    : captureBySelector(recipe, html, parsePage(html));
  return itemsOf(captures, html, BASE)
    .filter(({ values }) => values.some(Boolean))
    .map(({ values }) => Object.fromEntries(captures.fields.map((field, index) => [field, values[index]])));
}

/**
 * Clicks two of the elements that `truth` selects, and says whether the recipe then gives exactly those, with their
 * links, both from `today` and from `tomorrow`.
 */
export async function scoreClicks(truth: string, indexes: number[], today: string, tomorrow = today) {
  const recipe = await recipeAfter(
    today,
    indexes.map((index) => [truth, index]),
  );
  let exact = true;
  for (const html of new Set([today, tomorrow])) {
    const found = await pluckFrom(html, recipe);
    const wanted = select(parsePage(html), truth);
    exact &&=
      found.length === wanted.length &&
      wanted.every((element, index) => {
        const href = attributeOf(element, 'href');
        const [, text] = Object.entries<string>(found[index]).find(([name]) => name !== 'url');
        const isSame = text.replaceAll(' ', '') === wordsOf(element).replaceAll(' ', '');
        return isSame && (href === undefined || found[index].url === new URL(href, BASE).href);
      });
  }
  return { exact, recipe };
}

/** Checks a target an hour after `earlier`. `pageAt` gives the HTML for each request, or nothing for a 404. */
export function checkSite(target, earlier, pageAt: (path: string) => string | undefined) {
  async function fetcher({ url }) {
    const html = pageAt(url.slice(new URL(url).origin.length));
    return { ...replyWith(url, Buffer.from(html ?? ''), 'text/html; charset=utf-8'), status: html ? 200 : 404 };
  }
  const now = () => (earlier?.checked ?? 0) + 3_600_000;
  return checkTarget(target, earlier, { fetcher, match, treeReaders: async () => treeReaders, proposeRepair, now });
}
