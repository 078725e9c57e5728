import * as v from 'valibot';
import { setting } from './setting.ts';

export const ignoreFile = setting('ignore-txt', v.object({ text: v.string(), on: v.boolean() }), {
  text: '',
  on: true,
});
export const shoutBanner = setting('shout-banner', v.boolean(), true);
