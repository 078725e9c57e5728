import type { Block } from '../../blocks/block.ts';
import { PARSED_PAGE } from '../../blocks/node-reader.ts';
import { readBlocks } from '../../blocks/read-blocks.ts';
import { requireRegions } from '../../diff/compare.ts';
import { normalizeSpelling } from '../../diff/noise/spelling.ts';
import { readConverted, type SnapshotContent } from '../../diff/read/content.ts';
import { leavesOutContent, type Rules } from '../../diff/rules.ts';
import type { ConvertedSnapshot } from '../../formats/convert.ts';
import { parseWholePage } from '../../html/whole-page.ts';

/** What prices are read from. */
export interface PricePage extends Pick<SnapshotContent, 'converted' | 'rules' | 'document'> {
  /** Those that the rules leave in. */
  readonly blocks: readonly Block[];
}

export function pricePageOf({ converted, rules, document, passages }: SnapshotContent): PricePage {
  return { converted, rules, document, blocks: passages.map(({ block }) => block) };
}

/** Unless the rules leave something out, it makes no passages, whose masks and addresses serve only a comparison. */
export function readPricePage(converted: ConvertedSnapshot, rules: Rules): PricePage {
  if (leavesOutContent(rules)) {
    const content = readConverted(converted, rules);
    requireRegions(content);
    return pricePageOf(content);
  }
  const { document } = parseWholePage(converted.html);
  const { blocks } = readBlocks(PARSED_PAGE, document);
  return { converted, rules, document, blocks: blocks.filter(({ raw }) => normalizeSpelling(raw).trim() !== '') };
}
