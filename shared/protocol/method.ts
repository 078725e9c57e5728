import type * as v from 'valibot';
import type * as backup from './areas/backup.ts';
import type * as copy from './areas/copy.ts';
import type * as feed from './areas/feed.ts';
import type * as host from './areas/host.ts';
import type * as jobs from './areas/jobs.ts';
import type * as mail from './areas/mail.ts';
import type * as schedule from './areas/schedule.ts';
import type * as trash from './areas/trash.ts';

/** Raised when a change would make one side misread the other. A new method needs no new version. */
export const PROTOCOL_VERSION = 1;

type MethodTable = (typeof backup &
  typeof copy &
  typeof feed &
  typeof host &
  typeof jobs &
  typeof mail &
  typeof schedule &
  typeof trash)['methods'];

/** The messages that the host sends without a request. */
export type EventTable = jobs.JobEvents;

export type MethodName = keyof MethodTable;
export type ParamsOf<Name extends MethodName> = v.InferInput<MethodTable[Name]['params']>;
export type CheckedParamsOf<Name extends MethodName> = v.InferOutput<MethodTable[Name]['params']>;
export type ResultOf<Name extends MethodName> = MethodTable[Name]['result'];

export type CallHost = <Name extends MethodName>(method: Name, params: ParamsOf<Name>) => Promise<ResultOf<Name>>;
