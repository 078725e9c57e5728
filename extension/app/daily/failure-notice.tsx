import type { VNode } from 'preact';
import { headingOf } from '../../../shared/pluck/output/shown-stories.ts';
import { describeRepair } from '../../../shared/pluck/result.ts';
import { pluckService, pluckServiceFor } from '../../messages/services.ts';
import type { StoredTarget } from '../../storage/pluck/plucks.ts';
import { Button } from '../../ui/controls/button.tsx';
import { Time } from '../../ui/time.tsx';
import { withTypedCommand } from '../../ui/typed-command.ts';
import { hrefTo } from '../route.ts';

/** Why a target failed, and what can be done. `isNamed` is for where no heading stands above it. */
export function TargetFailureNotice({
  pluck: { id, target, result },
  isNamed,
}: {
  pluck: StoredTarget;
  isNamed?: boolean;
}): VNode | undefined {
  if (!result?.failure) return undefined;
  const { code, message, isJudged, repair } = result.failure;
  return (
    <p class="notice warn">
      {isNamed && <strong>{headingOf(target)}: </strong>}
      {withTypedCommand(message)}{' '}
      {result.retrieved && (
        <>
          {isNamed ? 'Its' : 'These'} items are from <Time at={result.retrieved} />.{' '}
        </>
      )}
      {repair && `${describeRepair(repair)} `}
      {/regex|selector|match/.test(code) && (
        <a href={hrefTo('daily', 'edit', id)}>{repair ? 'See the repair' : 'Pick again'}</a>
      )}
      {code === 'no-access' && <Button label="Allow" onClick={() => pluckServiceFor([target.url]).refresh([id])} />}
      {(code === 'signed-out' || code === 'challenge') && (
        <a href={target.url} target="_blank" rel="noreferrer">
          Open the site
        </a>
      )}{' '}
      {isJudged && <Button label="This is the page now" onClick={() => pluckService.accept(id)} />}
    </p>
  );
}
