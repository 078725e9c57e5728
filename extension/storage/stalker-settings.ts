import * as v from 'valibot';
import { ignoreLines } from '../../shared/map/ignore.ts';
import { setting } from './setting.ts';

export const ignoreFile = setting('ignore-txt', v.object({ text: v.string(), on: v.boolean() }), {
  text: '',
  on: true,
});
export const shoutBanner = setting('shout-banner', v.boolean(), true);

/** None while IGNORE.TXT is switched off. */
export async function linesToIgnore(): Promise<string[]> {
  const { on, text } = await ignoreFile.get();
  return on ? ignoreLines(text) : [];
}
