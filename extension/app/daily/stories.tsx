import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import { firstStories, type ShownStory } from '../../../shared/pluck/output/shown-stories.ts';
import { count, shorten } from '../../../shared/text/format.ts';
import { Button } from '../../ui/controls/button.tsx';

const STEP = 100;

function StoryRow({ story: { headline, link, image, facts, summary, isNew } }: { story: ShownStory }): VNode {
  const [isBroken, setBroken] = useState(false);
  const content = (
    <>
      {image && !isBroken && (
        <img
          class={headline ? 'thumb' : undefined}
          src={image}
          alt={headline ? '' : 'Picture'}
          loading="lazy"
          referrerpolicy="no-referrer"
          onError={() => setBroken(true)}
        />
      )}
      {shorten(headline || (isBroken ? image : ''), 400)}
    </>
  );
  return (
    <li class={isNew ? 'fresh' : undefined}>
      {isNew && <span class="new-mark">New </span>}
      {/^(?:https?|ftps?|mailto):/.test(link) ? (
        <a class="headline" dir="auto" href={link} target="_blank" rel="noreferrer">
          {content}
        </a>
      ) : (
        <span class="headline" dir="auto">
          {content}
        </span>
      )}
      {summary && (
        <p class="summary clamped" dir="auto">
          {shorten(summary, 400)}
        </p>
      )}
      {facts.length > 0 && <p class="hint">{facts.join(' · ')}</p>}
    </li>
  );
}

export function Stories({ stories }: { stories: readonly ShownStory[] }): VNode {
  const [length, setLength] = useState(0);
  const shown = length > 0 ? stories.slice(0, length) : firstStories(stories);
  const left = stories.length - shown.length;
  const isFigure = stories.length === 1 && /^\D{0,12}\d.{0,16}$/.test(stories[0]?.headline ?? '') && !stories[0]?.link;
  return (
    <>
      <ul class={isFigure ? 'stories bare-list figure' : 'stories bare-list'}>
        {shown.map((story, index) => (
          <StoryRow key={`${index} ${story.image}`} story={story} />
        ))}
      </ul>
      {(left > 0 || length > 0) && (
        <Button
          label={left > 0 ? count(left, 'more', 'more') : 'Show fewer'}
          class="quiet"
          onClick={() => setLength(left > 0 ? 2 * length || STEP : 0)}
        />
      )}
    </>
  );
}
