import { useLayoutEffect, useMemo, useRef, useState } from 'preact/hooks';
import { captureSelected } from '../../../../shared/pluck/check/any-format.ts';
import { type Captures, captureByRegex } from '../../../../shared/pluck/check/captures.ts';
import {
  actionAt,
  applyAction,
  type ClickAction,
  type ExampleClicks,
  induceTables,
  NO_ANNOTATIONS,
} from '../../../../shared/pluck/learn/example-clicks.ts';
import { annotationsFrom } from '../../../../shared/pluck/learn/from-captures.ts';
import { textOf } from '../../../../shared/pluck/learn/page/page-index.ts';
import { capturesOf, writeRecipe } from '../../../../shared/pluck/learn/write/write-recipe.ts';
import { writeSelector } from '../../../../shared/pluck/learn/write/write-selector.ts';
import { splitKeywords } from '../../../../shared/pluck/result.ts';
import { type Recipe, tracksWholePage } from '../../../../shared/pluck/target.ts';
import { messageOf } from '../../../../shared/trouble.ts';
import { matchInWorker } from '../../../regex/worker-matcher.ts';
import { showError } from '../../../ui/toast.tsx';
import { type Keywords, keywordsOf } from '../keyword-fields.tsx';
import type { BuilderPage } from './save-target.ts';

export type RecipeKind = 'regex' | 'selector' | 'page';

interface RecipeDraft {
  readonly method: RecipeKind;
  /** The user chose the method, so clicks do not change it. */
  readonly isChosen?: boolean;
  /** Holds both the regex and the selector, so that the user can switch back. */
  readonly recipe: Recipe;
  /** The clicks that wrote the recipe. There are none for one that was typed or stored. */
  readonly annotations?: ExampleClicks;
  readonly keywords: Keywords;
}

/** What a recipe finds. */
interface DraftMatches extends Captures {
  /** Left out while the recipe for a click is still being written. */
  readonly recipe?: Recipe;
  readonly error?: string;
}

export interface DraftControls {
  readonly draft: RecipeDraft;
  readonly recipe: Recipe;
  readonly matches: DraftMatches;
  readonly undo?: () => void;
  actionAt(offset: number): ClickAction | undefined;
  /** Queues the click at `offset` behind the earlier ones. */
  click(offset: number, kind?: ClickAction['kind']): void;
  type(changes: Partial<RecipeDraft>): void;
  choose(method: RecipeKind): Promise<void>;
  clear(): void;
}

/** The outcome of a click, until its recipe has been written and tried. */
interface ClickPreview {
  readonly captures: Captures;
  induced(): Induced;
  readonly isWritten?: boolean;
}

const NOTHING: DraftMatches = { fields: [], rows: [] };

/** Fields that were generated, as from JSON, have no place on the page. */
export function rangesOnPage(captures: Captures): Captures {
  return captures.source === undefined ? captures : NOTHING;
}

const afterPaint = (): Promise<void> =>
  new Promise((done) => (document.hidden ? done() : requestAnimationFrame(() => setTimeout(done))));

export async function captureOn(
  { page, pageIndex }: BuilderPage,
  recipe: Recipe,
  signal?: AbortSignal,
): Promise<Captures> {
  if (recipe.selector?.trim()) return captureSelected(recipe, pageIndex.source, page.mediaType, pageIndex.tree);
  if (!recipe.regex) return NOTHING;
  return captureByRegex(recipe, pageIndex.source, (pattern, text) => matchInWorker(pattern, text, signal));
}

function useMatches(builderPage: BuilderPage, recipe: Recipe): DraftMatches {
  const [matches, setMatches] = useState(NOTHING);
  useLayoutEffect(() => {
    const outdated = new AbortController();
    void captureOn(builderPage, recipe, outdated.signal)
      .catch((error) => ({ ...NOTHING, error: messageOf(error) }))
      .then((found) => outdated.signal.aborted || setMatches({ ...found, recipe }));
    return () => outdated.abort();
  }, [recipe]);
  return matches;
}

function firstDraft({ choices }: BuilderPage): RecipeDraft {
  const { regex, fields, selector, parts } = choices ?? {};
  const method = selector ? 'selector' : choices && tracksWholePage(choices) ? 'page' : 'regex';
  return { method, recipe: { regex, fields, selector, parts }, keywords: keywordsOf(choices) };
}

export function useDraft(builderPage: BuilderPage): DraftControls {
  const { pageIndex } = builderPage;
  const [history, setHistory] = useState<readonly RecipeDraft[]>(() => [firstDraft(builderPage)]);
  const draft = history.at(-1) as RecipeDraft;
  const recipe = useMemo((): Recipe => {
    const { regex, fields, selector, parts } = draft.recipe;
    return { regex: { regex, fields }, selector: { selector, parts }, page: {} }[draft.method];
  }, [draft.recipe, draft.method]);
  const matches = useMatches(builderPage, recipe);
  // The items of a click are known before their recipe, which takes longer to write and to try.
  const [preview, setPreview] = useState<ClickPreview>();
  useLayoutEffect(() => {
    if (preview?.isWritten && matches.recipe === recipe) setPreview(undefined);
  }, [matches, preview]);
  // Worked out only when the pointer asks, so that typing does not pay for it.
  const induced = useMemo(
    () => lazyInduction(builderPage, () => draft.annotations ?? annotationsFrom(pageIndex, rangesOnPage(matches))),
    [draft.annotations ?? matches],
  );
  const latest = useRef({ draft, induced, clicks: Promise.resolve() });
  Object.assign(latest.current, { draft, induced: preview?.induced ?? induced });

  function push(next: RecipeDraft): void {
    latest.current.draft = next;
    setHistory((before) => [...before, next]);
  }

  async function applyClick(offset: number, kind?: ClickAction['kind']): Promise<void> {
    const { annotations: before, tables: known } = latest.current.induced();
    const found = actionAt(pageIndex, before, known, offset);
    if (!found) return;
    const action = { ...found, kind: kind ?? found.kind };
    const annotations = applyAction(before, action);
    const next = lazyInduction(builderPage, () => annotations);
    const { tables } = next();
    const captures = capturesOf(tables);
    latest.current.induced = next;
    setPreview({ captures, induced: next });
    await afterPaint();
    const { draft: now } = latest.current;
    const keepsToSelector = now.method === 'selector' && now.isChosen;
    const written =
      tables.length === 0
        ? {}
        : keepsToSelector
          ? writeSelector(pageIndex, tables)
          : await writeRecipe(pageIndex, tables, matchInWorker);
    // An item that no condition can exclude is left out by its words.
    const [words] = splitKeywords(textOf(pageIndex, action.node)).sort((a, b) => b.length - a.length);
    const isIndistinguishable =
      action.kind === 'wrong' && tables.some(({ keyNodes }) => keyNodes.includes(action.node));
    const excluded = splitKeywords(now.keywords.exclude).filter((each) => each !== words || action.kind !== 'missing');
    const keywords = {
      ...now.keywords,
      exclude: [...excluded, ...(isIndistinguishable && words ? [words] : [])].join(', '),
    };
    setPreview({ captures, induced: next, isWritten: true });
    push({
      annotations,
      keywords,
      recipe: written,
      isChosen: keepsToSelector,
      method: 'selector' in written ? 'selector' : 'regex',
    });
  }

  return {
    draft,
    recipe,
    matches: preview?.captures ?? matches,
    undo: history.length > 1 ? () => setHistory(history.slice(0, -1)) : undefined,
    actionAt(offset): ClickAction | undefined {
      const { annotations, tables } = latest.current.induced();
      return actionAt(pageIndex, annotations, tables, offset);
    },
    click(offset, kind): void {
      const made = latest.current.clicks.then(() => applyClick(offset, kind));
      latest.current.clicks = made.catch((error) => {
        setPreview(undefined);
        showError(error);
      });
    },
    type(changes): void {
      const annotations = changes.recipe ? undefined : draft.annotations;
      // A stretch of typing is one step to undo.
      const kept = history.length > 1 && annotations === draft.annotations ? history.slice(0, -1) : history;
      setHistory([...kept, { ...draft, ...changes, annotations }]);
    },
    async choose(method): Promise<void> {
      const { tables } = induced();
      const isBlank = method !== 'page' && !draft.recipe[method] && tables.length > 0;
      const written =
        isBlank &&
        (method === 'regex' ? await writeRecipe(pageIndex, tables, matchInWorker) : writeSelector(pageIndex, tables));
      push({ ...draft, method, isChosen: true, recipe: { ...draft.recipe, ...written } });
    },
    clear: () => push({ method: 'regex', recipe: {}, annotations: NO_ANNOTATIONS, keywords: draft.keywords }),
  };
}

type Induced = { annotations: ExampleClicks; tables: ReturnType<typeof induceTables> };

const inductions = new WeakMap<ExampleClicks, Induced>();

function lazyInduction({ pageIndex }: BuilderPage, annotate: () => ExampleClicks): () => Induced {
  let induced: Induced | undefined;
  return () => {
    const annotations = induced?.annotations ?? annotate();
    induced = inductions.get(annotations) ?? { annotations, tables: induceTables(pageIndex, annotations) };
    inductions.set(annotations, induced);
    return induced;
  };
}
