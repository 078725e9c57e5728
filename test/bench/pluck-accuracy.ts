import { readFileSync } from 'node:fs';
import { scoreClicks } from '../support/pluck-examples.ts';
import { LIST_PAGES, type ListPage } from '../support/samples/list-pages.ts';
import { MORE_LIST_PAGES } from '../support/samples/list-pages-benchmark.ts';
import { CARD_LIST_PAGES } from '../support/samples/list-pages-cards.ts';
import { HELD_OUT_LIST_PAGES } from '../support/samples/list-pages-held-out.ts';
import { SITE_LIST_PAGES } from '../support/samples/list-pages-site-builders.ts';
import { DOCS } from './debian-docs.ts';
import { report } from './measure.ts';

/** Real pages, with the right items as a selector (model-labelled). */
const real = (truths: Record<string, string>): Record<string, ListPage> =>
  Object.fromEntries(
    Object.entries(truths).map(([file, truth]) => [file, { truth, on: () => readFileSync(file, 'utf8') }]),
  );

const OTHER_DOCS = '/usr/share/doc';

const SETS = {
  'seen while tuning': {
    ...LIST_PAGES,
    ...MORE_LIST_PAGES,
    ...SITE_LIST_PAGES,
    ...CARD_LIST_PAGES,
    ...real({
      [`${DOCS.python}/library/index.html`]: 'li.toctree-l1 > a',
      [`${DOCS.python}/tutorial/index.html`]: 'li.toctree-l2 > a',
      [`${DOCS.python}/glossary.html`]: 'dl.glossary > dt',
      [`${DOCS.python}/py-modindex.html`]: 'table.modindextable td > a',
      [`${DOCS.postgresql}/sql-commands.html`]: 'dl.toc .refentrytitle a',
      [`${DOCS.postgresql}/errcodes-appendix.html`]: 'tbody td:first-child > code.literal',
      [`${DOCS.apache}/en/mod/directives.html`]: '#directive-list li a',
      [`${DOCS.apache}/en/mod/index.html`]: 'dl dt a',
      [`${DOCS.python}/howto/index.html`]: '.toctree-wrapper li > a',
      [`${DOCS.python}/genindex.html`]: '.genindex-jumpbox > p:first-child a',
      [`${DOCS.python}/library/functions.html`]: 'table.docutils .line > a',
      [`${DOCS.postgresql}/release.html`]: 'dl.toc .sect1 > a',
      [`${DOCS.postgresql}/sql-keywords-appendix.html`]: 'tbody code.token',
      [`${DOCS.postgresql}/index.html`]: 'dl.toc .chapter > a',
      [`${DOCS.apache}/en/mod/core.html`]: '#toc li a',
      [`${DOCS.apache}/en/mod/quickreference.html`]: 'table.qref tr > td:first-child:not([colspan]) > a',
      [`${DOCS.apache}/en/programs/index.html`]: 'dl dt a',
      [`${DOCS.python}/index.html`]: 'a.biglink',
      [`${DOCS.python}/faq/general.html`]: 'nav.contents li li li a',
      [`${DOCS.python}/library/exceptions.html`]: 'dl.exception > dt > .descname',
      [`${DOCS.python}/download.html`]: 'table.docutils td:first-child',
      [`${DOCS.postgresql}/acronyms.html`]: 'dt acronym',
      [`${DOCS.postgresql}/biblio.html`]: '.biblioentry > p > .title',
      [`${DOCS.postgresql}/datatype.html`]: 'table.table tbody td:first-child',
      [`${DOCS.apache}/en/glossary.html`]: 'dl > dt > a:first-child',
      [`${DOCS.apache}/en/howto/index.html`]: 'dl > dt',
      [`${DOCS.python}/whatsnew/index.html`]: 'li.toctree-l1 > a',
      [`${DOCS.python}/c-api/stable.html`]: '#contents-of-limited-api li a',
      [`${DOCS.python}/library/http.html`]: '#http-status-codes tbody td:nth-child(2) code',
      [`${DOCS.python}/library/colorsys.html`]: 'dl.function .descname',
      [`${DOCS.python}/reference/index.html`]: 'li.toctree-l2 > a',
      [`${DOCS.postgresql}/release-15-8.html`]: '.itemizedlist > ul > li > p:first-child',
      [`${DOCS.postgresql}/contrib.html`]: 'dl.toc .sect1 > a',
      [`${DOCS.postgresql}/catalogs-overview.html`]: 'table.table tbody td:first-child a',
      [`${DOCS.postgresql}/runtime-config-logging.html`]: 'dl.variablelist > dt .varname',
      [`${DOCS.postgresql}/glossary.html`]: '.glosslist dt .glossterm',
      [`${DOCS.apache}/de/mod/directives.html`]: '#directive-list li a',
      [`${DOCS.apache}/en/rewrite/flags.html`]: '#toc li a',
      [`${DOCS.apache}/en/mod/mod_alias.html`]: '.directive-section > h2',
      [`${DOCS.apache}/fr/misc/index.html`]: 'dl dt a',
      [`${DOCS.python}/faq/index.html`]: '.toctree-wrapper li > a',
      [`${DOCS.python}/library/text.html`]: 'li.toctree-l1 > a',
      [`${DOCS.python}/library/errno.html`]: 'dl.data .descname',
      [`${DOCS.python}/library/operator.html`]: '#mapping-operators-to-functions tbody td:first-child p',
      [`${DOCS.python}/genindex-Q.html`]: 'table.indextable td > ul > li > a:first-child',
      [`${DOCS.postgresql}/reference-client.html`]: 'dl.toc .refentrytitle a',
      [`${DOCS.postgresql}/libpq-envars.html`]: 'li > p:first-child > code.envar:first-of-type',
      [`${DOCS.postgresql}/features-sql-standard.html`]: '.informaltable tbody td:first-child',
      [`${DOCS.postgresql}/app-createdb.html`]: '.refsect1:nth-of-type(5) dt',
      [`${DOCS.postgresql}/tutorial.html`]: 'dl.toc .sect1 > a',
      [`${DOCS.apache}/es/mod/index.html`]: 'dl dt a',
      [`${DOCS.apache}/en/new_features_2_4.html`]: '.section:has(#core) dl > dt',
      [`${DOCS.apache}/en/vhosts/examples.html`]: '#toc li a',
      [`${DOCS.apache}/en/mod/overrides.html`]: 'table.qref td:first-child > a',
      [`${DOCS.python}/using/index.html`]: 'li.toctree-l1 > a',
      [`${DOCS.python}/library/development.html`]: 'li.toctree-l1 > a',
      [`${DOCS.python}/library/keyword.html`]: 'dl.py .descname',
      [`${DOCS.python}/library/site.html`]: 'dl.function .descname',
      [`${DOCS.python}/library/tk.html`]: 'li.toctree-l2 > a',
      [`${DOCS.postgresql}/spi-interface.html`]: 'dl.toc .refentrytitle a',
      [`${DOCS.postgresql}/views-overview.html`]: 'table.table tbody td:nth-child(2)',
      [`${DOCS.postgresql}/limits.html`]: 'table.table tbody td:first-child',
      [`${DOCS.postgresql}/internals.html`]: 'dl.toc .chapter > a',
      [`${DOCS.postgresql}/infoschema-columns.html`]: 'p.column_definition .structfield',
      [`${DOCS.apache}/tr/mod/quickreference.html`]: 'table.qref tr > td:first-child:not([colspan]) > a',
      [`${DOCS.apache}/en/mod/mod_ssl.html`]: '#toc li a',
      [`${DOCS.apache}/en/platform/index.html`]: 'dl > dt',
      [`${DOCS.apache}/en/mod/module-dict.html`]: '.section > h2',
      [`${DOCS.python}/extending/index.html`]: '.toctree-wrapper li.toctree-l1 > a',
      [`${DOCS.python}/library/fnmatch.html`]: 'dl.function .descname',
      [`${DOCS.python}/library/crypto.html`]: 'li.toctree-l2 > a',
      [`${DOCS.python}/library/imghdr.html`]: 'table.docutils tbody td:nth-child(2) p',
      [`${DOCS.postgresql}/reference-server.html`]: 'dl.toc .refpurpose',
      [`${DOCS.postgresql}/catalog-pg-class.html`]: 'p.column_definition .structfield',
      [`${DOCS.postgresql}/datatype-numeric.html`]: 'table.table tbody td:first-child code',
      [`${DOCS.postgresql}/appendixes.html`]: 'dl.toc .appendix > a',
      [`${DOCS.postgresql}/datetime-keywords.html`]: '#DATETIME-MONTH-TABLE tbody td:first-child',
      [`${DOCS.apache}/ja/mod/directives.html`]: '#directive-list li a',
      [`${DOCS.apache}/en/mod/mod_proxy.html`]: '#toc li a',
      [`${DOCS.apache}/en/developer/index.html`]: '.section li > a:first-child',
      [`${DOCS.apache}/fr/glossary.html`]: 'dl > dt > a:first-child',
      [`${DOCS.apache}/en/mod/directive-dict.html`]: '#toc li a',
    }),
  },
  'held out': {
    ...HELD_OUT_LIST_PAGES,
    ...real({
      [`${OTHER_DOCS}/valgrind/html/manual.html`]: 'dl.toc .sect1 > a',
      [`${OTHER_DOCS}/valgrind/html/faq.html`]: '.qandaset > dl > dd > a',
      [`${OTHER_DOCS}/libxslt1-dev/html/news.html`]: 'td > h3',
      [`${OTHER_DOCS}/libxslt1-dev/html/html/libxslt-lib.html`]: 'h2 + ul > li > a',
      [`${OTHER_DOCS}/libffi8/html/Index.html`]: 'table.index-cp td:nth-child(2) > a',
      [`${OTHER_DOCS}/libjs-underscore/index.html`]: 'ul.toc_section > li > a',
      [`${OTHER_DOCS}/ninja-build/manual.html`]: 'ul.toc .section > a',
      [`${OTHER_DOCS}/rclone/MANUAL.html`]: 'li > a.email',
      [`${OTHER_DOCS}/urlwatch/html/index.html`]: '.toctree-wrapper li.toctree-l2 > a',
      [`${OTHER_DOCS}/libexpat1-dev/expat.html/reference.html`]: 'ul ul ul > li > a',
      [`${OTHER_DOCS}/bc/bc.html`]: 'h3.section',
      [`${OTHER_DOCS}/base-passwd/users-and-groups.html`]: '.VARIABLELIST > dl > dt',
    }),
  },
};

/** A page counts when both pairs of clicks give exactly its items, today and tomorrow. */
export async function reportAccuracy() {
  let [all, right] = [0, 0];
  for (const [set, pages] of Object.entries(SETS)) {
    const missed = [];
    let byRegex = 0;
    for (const [name, { truth, on }] of Object.entries(pages)) {
      const scores = [await scoreClicks(truth, [0, 1], on(0), on(1)), await scoreClicks(truth, [1, -1], on(0), on(1))];
      if (!scores.every(({ exact }) => exact)) missed.push(name);
      else if (scores.every(({ recipe }) => recipe.regex)) byRegex++;
    }
    const total = Object.keys(pages).length;
    report(`two clicks give the right items, ${total} pages ${set}`, 100 - (100 * missed.length) / total, '%');
    report('  right by a regex rather than a selector', byRegex, 'pages');
    for (const name of missed) console.log(`    missed: ${name}`);
    all += total;
    right += total - missed.length;
  }
  report(`two clicks give the right items, all ${all} pages`, (100 * right) / all, '%', { atLeast: 90 });
}
