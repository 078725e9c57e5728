import { distinctItems, type IdentifiedItem } from '../identity.ts';
import type { TargetWithResult } from '../result.ts';
import { type Story, storyOf } from '../story.ts';
import type { PluckTarget } from '../target.ts';

export interface ShownStory extends Story {
  readonly item: IdentifiedItem;
  readonly isNew: boolean;
}

/** How many of a target's items the Daily page shows before it is asked for the rest. */
const FIRST_STORIES = 8;

export function headingOf({ title, name }: PluckTarget): string {
  return title || name;
}

/** Items that were found after `since` are new. */
export function storiesOf({ target, result }: TargetWithResult, since: number): ShownStory[] {
  if (!result) return [];
  const newAfter = Math.max(result.began ?? 0, since);
  return distinctItems({ target, result }).map((item) => ({
    ...storyOf(result.fields, item.values),
    item,
    isNew: item.found > newAfter,
  }));
}

/** The first few in the page's order, where new ones further down take the place of old ones. */
export function firstStories(stories: readonly ShownStory[]): ShownStory[] {
  const fresh = stories.filter((story) => story.isNew).slice(0, 2 * FIRST_STORIES);
  const room = stories.length <= FIRST_STORIES + 2 ? stories.length : Math.max(0, FIRST_STORIES - fresh.length);
  const chosen = new Set([...fresh, ...stories.filter((story) => !story.isNew).slice(0, room)]);
  return stories.filter((story) => chosen.has(story));
}

export function longDate(time: number): string {
  return new Date(time).toLocaleDateString(undefined, { weekday: 'long', day: 'numeric', month: 'long' });
}
