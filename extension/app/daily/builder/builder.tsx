import { MousePointerClick, RotateCcw, Undo2 } from 'lucide-preact';
import type { VNode } from 'preact';
import { useMemo, useState } from 'preact/hooks';
import { type Captures, itemOf } from '../../../../shared/pluck/check/captures.ts';
import { elementOfField, keyFieldOf } from '../../../../shared/pluck/learn/from-captures.ts';
import { describeRepair, type Extraction, shownItems } from '../../../../shared/pluck/result.ts';
import type { Recipe } from '../../../../shared/pluck/target.ts';
import { baseOf } from '../../../../shared/pluck/values.ts';
import type { RegexMatch } from '../../../../shared/regex/matcher.ts';
import { count } from '../../../../shared/text/format.ts';
import { Button, IconButton } from '../../../ui/controls/button.tsx';
import { Checkbox, Input, MoreOptions } from '../../../ui/controls/field.tsx';
import { Empty } from '../../../ui/empty.tsx';
import { Notice } from '../../../ui/notice.tsx';
import { goTo, hrefTo } from '../../route.ts';
import { filtersOf, KeywordFields } from '../keyword-fields.tsx';
import { FeedOffer } from './feed-offer.tsx';
import { clipped, MatchTable } from './match-table.tsx';
import { NextPages } from './next-pages.tsx';
import { canShow, PagePane } from './page-pane.tsx';
import { RecipeEditor } from './recipe-editor.tsx';
import { type BuilderPage, saveTarget, suggestedHeading, type TargetChoices } from './save-target.ts';
import { SourcePane } from './source-pane.tsx';
import { type DraftControls, rangesOnPage, useDraft } from './use-draft.ts';

function useFiltered({ matches, draft: { keywords } }: DraftControls, source: string, base: string): Captures {
  return useMemo(() => {
    if (!keywords.include && !keywords.exclude) return matches;
    const { fields, rows } = matches;
    const items = rows.map((row) => ({ ...itemOf(row, fields, source, base), row }));
    return { ...matches, rows: shownItems(filtersOf(keywords), { fields, items }).map(({ row }) => row) };
  }, [matches, keywords]);
}

function adviceFor({ draft, recipe, matches }: DraftControls): [title: string, text: string] {
  if (draft.method === 'page')
    return ['The whole page', 'Daily tells you when its text changes, and quotes what is new.'];
  if (!recipe.regex && !recipe.selector)
    return ['Click something you want every day', 'A headline, a price, a picture. Sitewake finds the others like it.'];
  return matches.error ? ['Not yet', 'See the note below.'] : ['Nothing matches', 'Click an example on the page.'];
}

/** What the user has chosen, and the items that it found. */
export interface Picks {
  readonly choices: TargetChoices;
  readonly found?: Extraction;
}

/** This many items are enough to know them again, in a feed or in another layout. */
const SAMPLE_ROWS = 100;

export function Builder({
  builderPage,
  onRendered,
}: {
  builderPage: BuilderPage;
  onRendered(rendered: boolean, picks?: Picks): void;
}): VNode {
  const { page, pageIndex, pluck, choices, repair } = builderPage;
  const controls = useDraft(builderPage);
  const { draft, recipe, matches } = controls;
  const base = useMemo(() => baseOf(page.source, page.url), [page]);
  const source = matches.source ?? page.source;
  const captures = useFiltered(controls, source, base);
  const [title, setTitle] = useState(() => choices?.title ?? suggestedHeading(builderPage));
  const [pages, setPages] = useState(choices?.pages ?? 1);
  const [showsSource, setShowsSource] = useState(!canShow(builderPage));
  const [scrollTarget, setScrollTarget] = useState<{ row: RegexMatch }>();
  const [isSaving, setSaving] = useState(false);
  const hasRows = matches.rows.length > 0;
  const hidden = matches.rows.length - captures.rows.length;
  const [adviceTitle, advice] = adviceFor(controls);

  const isBlank = draft.method !== 'page' && !recipe.regex && !recipe.selector;
  const found = useMemo(
    () => ({
      fields: matches.fields,
      items: matches.rows.slice(0, SAMPLE_ROWS).map((row) => itemOf(clipped(row), matches.fields, source, base)),
    }),
    [matches],
  );

  const chosen = ({ fields, parts, ...rest }: Recipe = recipe): TargetChoices => ({
    ...rest,
    fields: fields?.filter(Boolean),
    parts: parts?.filter(({ name }) => name),
    ...filtersOf(draft.keywords),
    pages: pages > 1 && draft.method !== 'page' ? pages : undefined,
    title: title.trim(),
  });
  const save: (...what: Parameters<typeof saveTarget>) => Promise<void> = async (...what) => {
    setSaving(true);
    goTo('daily', 'at', await saveTarget(...what).finally(() => setSaving(false)));
  };
  const leaveOut = (row: RegexMatch): void =>
    controls.click(elementOfField(pageIndex, row, keyFieldOf(captures.fields))?.element.start ?? -1, 'wrong');

  return (
    <div class="builder">
      <div class="row builder-bar">
        <h1 class="visually-hidden">Pluck from {page.url}</h1>
        <Button
          label="Page"
          class="quiet"
          aria-pressed={!showsSource}
          disabled={!canShow(builderPage)}
          onClick={() => setShowsSource(false)}
        />
        <Button label="Source" class="quiet" aria-pressed={showsSource} onClick={() => setShowsSource(true)} />
        <span class="grow clipped muted">{page.url.replace(/^https?:\/\//, '')}</span>
        <span title="For pages that are drawn by JavaScript. They are then read in a background tab.">
          <Checkbox
            label="Let its scripts run"
            checked={page.rendered}
            onChange={(rendered) => onRendered(rendered, isBlank ? undefined : { choices: chosen(), found })}
          />
        </span>
      </div>
      {canShow(builderPage) && (
        <PagePane
          builderPage={builderPage}
          captures={rangesOnPage(captures)}
          picker={controls}
          scrollTarget={scrollTarget}
          hidden={showsSource}
        />
      )}
      {showsSource && <SourcePane source={page.source} captures={rangesOnPage(captures)} scrollTarget={scrollTarget} />}
      <aside class="stack" aria-label="What is taken">
        <div class="row">
          <Input class="grow" aria-label="Heading" value={title} onChange={setTitle} />
          <a class="button quiet" href={hrefTo('daily')}>
            Cancel
          </a>
          <Button
            label={pluck ? 'Save' : 'Add to Daily'}
            class="primary"
            disabled={isSaving || matches.recipe !== recipe || !(hasRows || draft.method === 'page')}
            onClick={() => save(builderPage, chosen())}
          />
        </div>
        <div class="row">
          <h2 class="grow" aria-live="polite">
            {hasRows && count(captures.rows.length, 'item')}
            {hidden > 0 && <span class="hint"> and {hidden} hidden by keywords</span>}
          </h2>
          {controls.undo && <IconButton icon={Undo2} label="Undo" onClick={controls.undo} />}
          {hasRows && <IconButton icon={RotateCcw} label="Start over" onClick={controls.clear} />}
        </div>
        {hasRows && !showsSource && (
          <p class="hint">Click one that is wrong or missing, or a date, price or picture to add it.</p>
        )}
        {repair && !controls.undo && pluck?.result?.failure && (
          <Notice role="status" text={`${describeRepair(repair)} Save if this list is right.`} />
        )}
        {hasRows && canShow(builderPage) && (
          <FeedOffer
            builderPage={builderPage}
            found={found}
            onAccept={(place, offered) => save({ ...place, pluck }, chosen(offered))}
          />
        )}
        <div class="matches" aria-busy={matches.recipe !== recipe}>
          {hasRows ? (
            <MatchTable
              captures={captures}
              source={source}
              base={base}
              onSeek={(row) => setScrollTarget({ row })}
              onWrong={matches.source === undefined ? leaveOut : undefined}
            />
          ) : (
            <Empty icon={MousePointerClick} title={adviceTitle} text={advice} />
          )}
        </div>
        {hasRows && <NextPages page={page} value={pages} onChange={setPages} />}
        <RecipeEditor controls={controls} onRegex={() => setShowsSource(true)} />
        {draft.method !== 'page' && (
          <MoreOptions title="Keywords">
            <KeywordFields value={draft.keywords} onChange={(keywords) => controls.type({ keywords })} />
          </MoreOptions>
        )}
      </aside>
    </div>
  );
}
