import * as v from 'valibot';
import { alertSchema } from '../../delivery/message.ts';
import { resultType } from '../message.ts';

export const methods = {
  /** Adds to the one Atom file in ~/Sitewake. */
  'feed.add': { params: v.object({ alert: alertSchema }), result: resultType() },
};
