import * as v from 'valibot';
import type { ForeignWatch } from './convert.ts';
import { droppedSettings, minor } from './dropped-settings.ts';

const limit = v.nullish(v.pipe(v.union([v.number(), v.string()]), v.transform(Number), v.finite()), 0);

export const restockSchema = v.looseObject({
  in_stock_processing: v.nullish(v.string(), 'in_stock_only'),
  follow_price_changes: v.nullish(v.boolean(), true),
  price_change_min: limit,
  price_change_max: limit,
  price_change_threshold_percent: limit,
});

/** A watch with restock and price detection, as a price watch. */
export function priceWatchOf(
  settings: v.InferOutput<typeof restockSchema>,
): Pick<ForeignWatch, 'track' | 'conditions' | 'losses'> {
  const { in_stock_processing: stock, follow_price_changes: followsPrice } = settings;
  const [below, above, percent] = [
    settings.price_change_min,
    settings.price_change_max,
    settings.price_change_threshold_percent,
  ].map((amount) => (followsPrice && amount > 0 ? amount : undefined));
  // There a change must pass both the limits and the percentage. Here one condition is enough.
  const fallsBy = below || above || Number(percent) >= 100 ? undefined : percent;
  const hasConditions = Boolean(!followsPrice || below || above || fallsBy);
  return {
    track: 'price',
    conditions: { below, above, fallsBy, backInStock: (hasConditions && stock !== 'off') || undefined },
    losses: [
      ...droppedSettings(settings, { handled: Object.keys(restockSchema.entries) }),
      !followsPrice && stock === 'off' && 'Following neither the price nor the stock.',
      hasConditions && stock === 'all_changes' && 'Alerts when it sells out.',
      !hasConditions && stock !== 'all_changes' && minor('Keeping quiet when it sells out.'),
      fallsBy !== undefined && minor('Alerts when the price rises by the percentage. Falls count.'),
      fallsBy !== percent && minor('Its percentage of change.'),
    ],
  };
}
