import * as v from 'valibot';
import { installationSchema } from '../../watch/hand-over/hand-over.ts';
import { resultType } from '../message.ts';

export interface SafetyCopy {
  readonly name: string;
  readonly madeAt: number;
  readonly bytes: number;
}

export const SAFETY_COPY_NAME = /^\d{4}-\d\d-\d\d-([\da-f]{8})\.jsonl$/;

export const methods = {
  /** Each installation has copies of its own, so that a fresh and empty one replaces nothing. */
  'backup.keep': {
    params: v.object({ installation: installationSchema, text: v.string() }),
    result: resultType(),
  },
  /** The newest first. */
  'backup.list': { params: v.object({}), result: resultType<SafetyCopy[]>() },
  'backup.read': {
    params: v.object({ name: v.pipe(v.string(), v.regex(SAFETY_COPY_NAME)) }),
    result: resultType<string>(),
  },
};
