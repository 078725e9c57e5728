import type { VNode } from 'preact';
import { useMemo } from 'preact/hooks';
import { feedsOf, type StructuredOffer, structuredOffer } from '../../../../shared/pluck/learn/structured-sources.ts';
import type { Extraction } from '../../../../shared/pluck/result.ts';
import type { Recipe } from '../../../../shared/pluck/target.ts';
import { pluckService } from '../../../messages/services.ts';
import { Button } from '../../../ui/controls/button.tsx';
import { useLoaded } from '../../../ui/hooks/use-loaded.ts';
import type { BuilderPage } from './save-target.ts';

type Source = Pick<BuilderPage, 'url' | 'page'>;

interface FeedOfferProps {
  readonly builderPage: BuilderPage;
  readonly found: Extraction;
  onAccept(source: Source, recipe: Recipe): unknown;
}

/** Only the site's own: the user has allowed that, and a stored login would go with the feed's address. */
async function loadFeeds({ page, pageIndex, pluck }: BuilderPage): Promise<Source[]> {
  const own = feedsOf(pageIndex, page.url).filter((url) => new URL(url).origin === new URL(page.url).origin);
  const loads = own.map(async (url) => ({
    url,
    page: await pluckService.load({ url, id: pluck?.id, rendered: false }),
  }));
  return (await Promise.allSettled(loads)).flatMap((load) => (load.status === 'fulfilled' ? load.value : []));
}

async function firstOffer(
  sources: readonly Source[],
  found: Extraction,
): Promise<(StructuredOffer & Source) | undefined> {
  for (const { url, page } of sources) {
    const offer = await structuredOffer(page, found).catch(() => undefined);
    if (offer) return { ...offer, url, page };
  }
  return undefined;
}

/** Shows only when a feed, or the page's structured data, holds the items that were found. */
export function FeedOffer({ builderPage, found, onAccept }: FeedOfferProps): VNode | undefined {
  const feeds = useMemo(() => loadFeeds(builderPage), [builderPage]);
  const offer = useLoaded([], async () => firstOffer([...(await feeds), builderPage], found), [found]);
  if (!offer) return undefined;
  const isFeed = offer.page !== builderPage.page;
  const without = offer.missing.length > 0 ? `, without their ${offer.missing.join(' or ')},` : '';
  return (
    <div class="notice row" role="status">
      <span class="grow">
        {isFeed ? "The site's feed" : "The page's structured data"} has these items{without} and outlasts a redesign.
      </span>
      <Button label={isFeed ? 'Use the feed' : 'Use that data'} onClick={() => onAccept(offer, offer.recipe)} />
    </div>
  );
}
