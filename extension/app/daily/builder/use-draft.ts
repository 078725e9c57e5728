import { useLayoutEffect, useMemo, useRef, useState } from 'preact/hooks';
import { type Captures, captureByRegex } from '../../../../shared/pluck/check/captures.ts';
import { captureBySelector } from '../../../../shared/pluck/check/selector.ts';
import {
  type Annotations,
  actionAt,
  applyAction,
  type ClickAction,
  induceTables,
  NO_ANNOTATIONS,
} from '../../../../shared/pluck/learn/annotations.ts';
import { annotationsFrom } from '../../../../shared/pluck/learn/from-captures.ts';
import { textOf } from '../../../../shared/pluck/learn/page/page-index.ts';
import { writeRecipe } from '../../../../shared/pluck/learn/write/write-recipe.ts';
import { writeSelector } from '../../../../shared/pluck/learn/write/write-selector.ts';
import { splitKeywords } from '../../../../shared/pluck/result.ts';
import { type Recipe, tracksWholePage } from '../../../../shared/pluck/target.ts';
import { messageOf } from '../../../../shared/trouble.ts';
import { matchInWorker } from '../../../regex/worker-matcher.ts';
import { showError } from '../../../ui/toast.tsx';
import { type Keywords, keywordsOf } from '../keyword-fields.tsx';
import type { BuilderPage } from './save-target.ts';

export type RecipeKind = 'regex' | 'selector' | 'page';

export interface RecipeDraft {
  readonly method: RecipeKind;
  /** The user chose it, so clicks keep to it. */
  readonly isChosen?: boolean;
  /** That of the other method stays, for switching back. */
  readonly recipe: Recipe;
  /** The clicks that wrote the recipe. There are none for one that was typed or stored. */
  readonly lesson?: Annotations;
  readonly keywords: Keywords;
}

/** What a recipe finds. */
export interface DraftMatches extends Captures {
  readonly recipe?: Recipe;
  readonly error?: string;
}

export interface DraftControls {
  readonly draft: RecipeDraft;
  readonly recipe: Recipe;
  readonly outcome: DraftMatches;
  readonly undo?: () => void;
  actionAt(offset: number): ClickAction | undefined;
  /** Makes the move at `offset` once the earlier ones are made. */
  click(offset: number, kind?: ClickAction['kind']): void;
  type(changes: Partial<RecipeDraft>): void;
  choose(method: RecipeKind): Promise<void>;
  clear(): void;
}

const NOTHING: DraftMatches = { fields: [], rows: [] };

function useOutcome({ outline }: BuilderPage, recipe: Recipe): DraftMatches {
  const [outcome, setOutcome] = useState(NOTHING);
  useLayoutEffect(() => {
    const outdated = new AbortController();
    async function capture(): Promise<Captures> {
      if (recipe.selector?.trim()) return captureBySelector(recipe, outline.source, outline.tree);
      if (!recipe.regex) return NOTHING;
      return captureByRegex(recipe, outline.source, (pattern, text) => matchInWorker(pattern, text, outdated.signal));
    }
    void capture()
      .catch((error) => ({ ...NOTHING, error: messageOf(error) }))
      .then((found) => outdated.signal.aborted || setOutcome({ ...found, recipe }));
    return () => outdated.abort();
  }, [recipe]);
  return outcome;
}

function firstDraft({ pluck }: BuilderPage): RecipeDraft {
  const { regex, fields, selector, parts } = pluck?.target ?? {};
  const method = selector ? 'selector' : pluck && tracksWholePage(pluck.target) ? 'page' : 'regex';
  return { method, recipe: { regex, fields, selector, parts }, keywords: keywordsOf(pluck?.target) };
}

export function useDraft(subject: BuilderPage): DraftControls {
  const { outline } = subject;
  const [history, setHistory] = useState<readonly RecipeDraft[]>(() => [firstDraft(subject)]);
  const draft = history.at(-1) as RecipeDraft;
  const recipe = useMemo((): Recipe => {
    const { regex, fields, selector, parts } = draft.recipe;
    return { regex: { regex, fields }, selector: { selector, parts }, page: {} }[draft.method];
  }, [draft.recipe, draft.method]);
  const outcome = useOutcome(subject, recipe);
  // Worked out only when the pointer asks, so that typing does not pay for it.
  const learnt = useMemo(
    () => learning(subject, () => draft.lesson ?? annotationsFrom(outline, outcome)),
    [draft.lesson ?? outcome],
  );
  const latest = useRef({ draft, learnt, clicks: Promise.resolve() });
  Object.assign(latest.current, { draft, learnt });

  function push(next: RecipeDraft): void {
    latest.current.draft = next;
    setHistory((before) => [...before, next]);
  }

  async function make(offset: number, kind?: ClickAction['kind']): Promise<void> {
    const { lesson: before, tables: known } = latest.current.learnt();
    const found = actionAt(outline, before, known, offset);
    if (!found) return;
    const move = { ...found, kind: kind ?? found.kind };
    const lesson = applyAction(before, move);
    const next = learning(subject, () => lesson);
    const { tables } = next();
    const { draft: now } = latest.current;
    const keepsToSelector = now.method === 'selector' && now.isChosen;
    const written =
      tables.length === 0
        ? {}
        : keepsToSelector
          ? writeSelector(outline, tables)
          : await writeRecipe(outline, tables, matchInWorker);
    // An item that is built just like the others can only be known by its words.
    const [words] = splitKeywords(textOf(outline, move.spot)).sort((a, b) => b.length - a.length);
    const isStubborn = move.kind === 'wrong' && tables.some(({ anchors }) => anchors.includes(move.spot));
    const excluded = splitKeywords(now.keywords.exclude).filter((each) => each !== words || move.kind !== 'missing');
    const keywords = { ...now.keywords, exclude: [...excluded, ...(isStubborn && words ? [words] : [])].join(', ') };
    latest.current.learnt = next;
    push({
      lesson,
      keywords,
      recipe: written,
      isChosen: keepsToSelector,
      method: 'selector' in written ? 'selector' : 'regex',
    });
  }

  return {
    draft,
    recipe,
    outcome,
    undo: history.length > 1 ? () => setHistory(history.slice(0, -1)) : undefined,
    actionAt(offset): ClickAction | undefined {
      const { lesson, tables } = latest.current.learnt();
      return actionAt(outline, lesson, tables, offset);
    },
    click(offset, kind): void {
      const made = latest.current.clicks.then(() => make(offset, kind));
      latest.current.clicks = made.catch(showError);
    },
    type(changes): void {
      const lesson = changes.recipe ? undefined : draft.lesson;
      // A stretch of typing is one step to undo.
      const kept = history.length > 1 && lesson === draft.lesson ? history.slice(0, -1) : history;
      setHistory([...kept, { ...draft, ...changes, lesson }]);
    },
    async choose(method): Promise<void> {
      const { tables } = learnt();
      const isBlank = method !== 'page' && !draft.recipe[method] && tables.length > 0;
      const written =
        isBlank &&
        (method === 'regex' ? await writeRecipe(outline, tables, matchInWorker) : writeSelector(outline, tables));
      push({ ...draft, method, isChosen: true, recipe: { ...draft.recipe, ...written } });
    },
    clear: () => push({ method: 'regex', recipe: {}, lesson: NO_ANNOTATIONS, keywords: draft.keywords }),
  };
}

type Learnt = { lesson: Annotations; tables: ReturnType<typeof induceTables> };

function learning({ outline }: BuilderPage, lessonOf: () => Annotations): () => Learnt {
  let learnt: Learnt | undefined;
  return () => {
    const lesson = learnt?.lesson ?? lessonOf();
    learnt ??= { lesson, tables: induceTables(outline, lesson) };
    return learnt;
  };
}
