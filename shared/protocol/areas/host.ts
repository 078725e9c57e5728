import * as v from 'valibot';
import { resultType } from '../message.ts';

export interface HostVersion {
  readonly protocol: number;
  readonly version: string;
}

export const methods = {
  /** The first call on every port. Its shape never changes, so that any two versions can tell which is behind. */
  'host.hello': { params: v.object({ protocol: v.number() }), result: resultType<HostVersion>() },
  /** What the user types in a terminal to start this Sitewake. */
  'host.command': { params: v.object({}), result: resultType<string>() },
};
