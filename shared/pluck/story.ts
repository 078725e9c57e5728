import { isAddressField } from './target.ts';

/** An item as a reader sees it, whatever its fields are called. */
export interface Story {
  readonly headline: string;
  readonly link: string;
  readonly image: string;
  /** Short values, such as a date or a price. */
  readonly facts: readonly string[];
  readonly summary: string;
}

const FACT_LENGTH = 48;
/** The separator before a remark, as in "Headline — remark". A plain hyphen may be a minus sign. */
const LEADING_SEPARATOR = /^[—·|] /;
const IMAGE = /^https?:.*\.(?:gif|jpe?g|png|webp|avif|svg)(?:[?#]|$)/i;

export function storyOf(fields: readonly string[], values: readonly string[]): Story {
  const named = (name: string): string => values[fields.findIndex((field) => field.toLowerCase() === name)] ?? '';
  const texts = values.filter((value, index) => value && !isAddressField(fields[index] ?? ''));
  const headline = named('title') || named('headline') || texts[0] || '';
  const others = texts.toSpliced(texts.indexOf(headline), 1).map((text) => text.replace(LEADING_SEPARATOR, ''));
  const link = named('url');
  // A target that takes nothing but a picture's address, such as a comic strip, shows the picture.
  const image = named('image_url') || (!headline && IMAGE.test(link) ? link : '');
  return {
    headline: headline || (/^https?:/.test(image) ? '' : link || (values.find(Boolean) ?? '')),
    link,
    image: /^https?:/.test(image) ? image : '',
    facts: others.filter((text) => text.length <= FACT_LENGTH),
    summary: others.filter((text) => text.length > FACT_LENGTH).join(' '),
  };
}
