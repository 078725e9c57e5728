import which from 'which';
import { Trouble } from '../../shared/trouble.ts';
import { CHROMIUMS, chromiumPrograms } from '../install/browsers.ts';

/** The browser that draws pages: the one that `SITEWAKE_BROWSER` names, or the first Chromium-family one installed. */
export function drawingProgram(): string | undefined {
  const named = process.env.SITEWAKE_BROWSER;
  if (named) return which.sync(named, { nothrow: true }) ?? undefined;
  return chromiumPrograms()[0];
}

export function noBrowserTrouble(url: string): Trouble {
  const named = process.env.SITEWAKE_BROWSER;
  const advice = named
    ? `SITEWAKE_BROWSER names "${named}", which is not a program.`
    : `Install one of ${CHROMIUMS.map(({ name }) => name).join(', ')}, or name yours in SITEWAKE_BROWSER.`;
  return new Trouble('no-browser', `${url} is drawn by its scripts, which takes a browser. ${advice}`);
}
