import { useLayoutEffect, useMemo, useRef, useState } from 'preact/hooks';
import { type Captures, captureByRegex } from '../../../../shared/pluck/captures.ts';
import {
  afterMove,
  type Lesson,
  type Move,
  moveAt,
  NO_LESSON,
  tablesOf,
} from '../../../../shared/pluck/learn/lesson.ts';
import { wordsOf } from '../../../../shared/pluck/learn/outline.ts';
import { lessonFrom } from '../../../../shared/pluck/learn/recall.ts';
import { writeRecipe } from '../../../../shared/pluck/learn/write-recipe.ts';
import { writeSelector } from '../../../../shared/pluck/learn/write-selector.ts';
import { splitKeywords } from '../../../../shared/pluck/result.ts';
import { captureBySelector } from '../../../../shared/pluck/selector.ts';
import { type Recipe, tracksWholePage } from '../../../../shared/pluck/target.ts';
import { messageOf } from '../../../../shared/trouble.ts';
import { matchInWorker } from '../../../regex/worker-matcher.ts';
import { showError } from '../../../ui/toast.tsx';
import { type Keywords, keywordsOf } from '../keyword-fields.tsx';
import type { Subject } from './subject.ts';

export type Method = 'regex' | 'selector' | 'page';

export interface Draft {
  readonly method: Method;
  /** The user chose it, so clicks keep to it. */
  readonly isChosen?: boolean;
  /** That of the other method stays, for switching back. */
  readonly recipe: Recipe;
  /** The clicks that wrote the recipe. There are none for one that was typed or stored. */
  readonly lesson?: Lesson;
  readonly keywords: Keywords;
}

/** What a recipe finds. */
export interface Outcome extends Captures {
  readonly recipe?: Recipe;
  readonly error?: string;
}

export interface Drafting {
  readonly draft: Draft;
  readonly recipe: Recipe;
  readonly outcome: Outcome;
  readonly undo?: () => void;
  moveAt(offset: number): Move | undefined;
  /** Makes the move at `offset` once the earlier ones are made. */
  click(offset: number, kind?: Move['kind']): void;
  type(changes: Partial<Draft>): void;
  choose(method: Method): Promise<void>;
  clear(): void;
}

const NOTHING: Outcome = { fields: [], rows: [] };

function useOutcome({ outline }: Subject, recipe: Recipe): Outcome {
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

function firstDraft({ pluck }: Subject): Draft {
  const { regex, fields, selector, parts } = pluck?.target ?? {};
  const method = selector ? 'selector' : pluck && tracksWholePage(pluck.target) ? 'page' : 'regex';
  return { method, recipe: { regex, fields, selector, parts }, keywords: keywordsOf(pluck?.target) };
}

export function useDraft(subject: Subject): Drafting {
  const { outline } = subject;
  const [history, setHistory] = useState<readonly Draft[]>(() => [firstDraft(subject)]);
  const draft = history.at(-1) as Draft;
  const recipe = useMemo((): Recipe => {
    const { regex, fields, selector, parts } = draft.recipe;
    return { regex: { regex, fields }, selector: { selector, parts }, page: {} }[draft.method];
  }, [draft.recipe, draft.method]);
  const outcome = useOutcome(subject, recipe);
  // Worked out only when the pointer asks, so that typing does not pay for it.
  const learnt = useMemo(
    () => learning(subject, () => draft.lesson ?? lessonFrom(outline, outcome)),
    [draft.lesson ?? outcome],
  );
  const latest = useRef({ draft, learnt, clicks: Promise.resolve() });
  Object.assign(latest.current, { draft, learnt });

  function push(next: Draft): void {
    latest.current.draft = next;
    setHistory((before) => [...before, next]);
  }

  async function make(offset: number, kind?: Move['kind']): Promise<void> {
    const { lesson: before, tables: known } = latest.current.learnt();
    const found = moveAt(outline, before, known, offset);
    if (!found) return;
    const move = { ...found, kind: kind ?? found.kind };
    const lesson = afterMove(before, move);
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
    const [words] = splitKeywords(wordsOf(outline, move.spot)).sort((a, b) => b.length - a.length);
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
    moveAt(offset): Move | undefined {
      const { lesson, tables } = latest.current.learnt();
      return moveAt(outline, lesson, tables, offset);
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
    clear: () => push({ method: 'regex', recipe: {}, lesson: NO_LESSON, keywords: draft.keywords }),
  };
}

type Learnt = { lesson: Lesson; tables: ReturnType<typeof tablesOf> };

function learning({ outline }: Subject, lessonOf: () => Lesson): () => Learnt {
  let learnt: Learnt | undefined;
  return () => {
    const lesson = learnt?.lesson ?? lessonOf();
    learnt ??= { lesson, tables: tablesOf(outline, lesson) };
    return learnt;
  };
}
