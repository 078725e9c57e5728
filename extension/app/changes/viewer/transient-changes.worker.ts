import type { Rules } from '../../../../shared/diff/rules.ts';
import { findTransientChanges, type TransientChange } from '../../../../shared/watch/transient-changes.ts';
import { toCallResult } from '../../../messages/call-result.ts';
import { diffVersions } from '../../../storage/watch/version-diffs.ts';

export interface VersionSpan {
  readonly id: string;
  /** Of the versions compared and all between them. */
  readonly times: readonly number[];
  readonly rules: Rules;
}

async function transientChangesIn({ id, times, rules }: VersionSpan): Promise<TransientChange[]> {
  // Removals are needed even with "additions only", to see that an addition went again.
  const diffs = await diffVersions(id, times, { ...rules, additionsOnly: false }, ({ changes }, at) => ({
    at,
    changes,
  }));
  return findTransientChanges(diffs).filter(({ was }) => was === 'there' || !rules.additionsOnly);
}

addEventListener('message', async ({ data }: MessageEvent<VersionSpan>) =>
  postMessage(await toCallResult(() => transientChangesIn(data))),
);
