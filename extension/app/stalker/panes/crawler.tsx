import './crawler.css';
import { Link, Play, Square } from 'lucide-preact';
import type { VNode } from 'preact';
import { useEffect, useRef } from 'preact/hooks';
import { parseWebUrl } from '../../../../shared/net/address.ts';
import { count } from '../../../../shared/text/format.ts';
import { messageOf } from '../../../../shared/trouble.ts';
import { LevelSelect } from '../../../jobs/level-select.tsx';
import { Button } from '../../../ui/controls/button.tsx';
import { Checkbox, Select } from '../../../ui/controls/field.tsx';
import { askForEverySite } from '../crawl/access.ts';
import type { CrawlRequest } from '../crawl/crawl.worker.ts';
import {
  address,
  continueCrawl,
  crawlChoices,
  crawlFrom,
  ignoredCount,
  lastError,
  mapCounts,
  otherHostOffer,
  stages,
  stop,
  unfinished,
} from '../crawl/session.ts';
import { type PaneProps, WindowFrame } from '../workspace/frame.tsx';

const REACHES = { section: 'This folder', site: 'This site', anywhere: 'Roam freely' };
const LEVELS = [1, 2, 3, 4, 6, 10];

export function CrawlerPane({ window }: PaneProps): VNode {
  const input = useRef<HTMLInputElement>(null);
  const running = stages.value !== undefined;
  const stopped = running ? undefined : unfinished.value;
  // With no map yet, typing an address is all there is to do.
  useEffect(() => {
    if (!address.value) input.current?.focus();
  }, []);
  function selectAddress(): void {
    input.current?.focus();
    input.current?.select();
  }
  const menu = [
    { label: 'Open URL', icon: Link, run: selectAddress },
    { label: 'Stop', icon: Square, disabled: !running, run: stop },
    { label: 'Continue', icon: Play, disabled: !stopped, run: continueCrawl },
  ];

  async function onSubmit(event: Event): Promise<void> {
    event.preventDefault();
    try {
      await crawlFrom(parseWebUrl(address.value).href);
    } catch (error) {
      lastError.value = messageOf(error);
    }
  }

  return (
    <WindowFrame window={window} menu={() => [menu]} tools={<Choices />}>
      <form class="crawler stack" onSubmit={onSubmit}>
        <div class="row">
          <input
            ref={input}
            class="grow"
            required
            aria-label="Address to crawl"
            placeholder="example.org"
            inputMode="url"
            spellcheck={false}
            value={address.value}
            onInput={(event) => {
              address.value = event.currentTarget.value;
            }}
          />
          <Button label="Open" type="submit" class="primary" />
          {stopped ? (
            <Button
              label={stopped.cookies && !crawlChoices.value.cookies ? 'Continue with my login' : 'Continue'}
              onClick={continueCrawl}
            />
          ) : (
            <Button label="Stop" disabled={!running} onClick={stop} />
          )}
        </div>
        <StageBar />
        <Status />
      </form>
    </WindowFrame>
  );
}

function Choices(): VNode {
  const { reach, level, cookies } = crawlChoices.value;
  function choose(change: Partial<typeof crawlChoices.value>): void {
    crawlChoices.value = { ...crawlChoices.value, ...change };
  }
  async function chooseReach(reach: CrawlRequest['reach']): Promise<void> {
    choose({ reach });
    // If that is refused, the crawl still roams the sites that Sitewake may read.
    if (reach === 'anywhere') await askForEverySite().catch(() => false);
  }
  return (
    <>
      <Select aria-label="How far to go" value={reach} options={REACHES} onChange={chooseReach} />
      <LevelSelect aria-label="How deep to go" value={level} choices={LEVELS} onChange={(level) => choose({ level })} />
      <Checkbox label="Use my login" checked={cookies} onChange={(cookies) => choose({ cookies })} />
    </>
  );
}

function StageBar(): VNode {
  const { stage, connecting, reading } = stages.value ?? {};
  const parts = [
    ['Connect', connecting],
    ['Read', reading],
    ['Log', stage === undefined ? undefined : mapCounts.value.links],
  ] as const;
  return (
    <ol
      class="stage-bar bare-list"
      aria-label="Stages"
      style={{ '--stage': stage }}
      data-running={stage !== undefined || undefined}
    >
      {parts.map(([name, amount], index) => (
        <li key={name} aria-current={index === stage ? 'step' : undefined}>
          {name} {amount ? amount.toLocaleString('en') : ''}
        </li>
      ))}
    </ol>
  );
}

function Status(): VNode {
  const { read, links, broken, blocked, unchecked, unread } = mapCounts.value;
  const offer = otherHostOffer.value;
  const parts = [
    count(read, 'page'),
    count(links, 'link'),
    broken > 0 && count(broken, 'broken', 'broken'),
    blocked > 0 && count(blocked, 'blocked', 'blocked'),
    unchecked > 0 && count(unchecked, 'unchecked', 'unchecked'),
    unread > 0 && count(unread, 'not read', 'not read'),
    ignoredCount.value > 0 && count(ignoredCount.value, 'ignored', 'ignored'),
  ];
  return (
    <div class="crawler-status window-contents">
      <p>{read + broken > 0 && parts.filter(Boolean).join(' · ')}</p>
      {offer && <Button label={`Allow ${offer.host} and try again`} onClick={offer.accept} />}
      <p class="crawler-error clipped" role="status" title={lastError.value}>
        {lastError.value}
      </p>
      <p class="clipped muted">{stages.value?.url}</p>
    </div>
  );
}
