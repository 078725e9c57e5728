import { oneLine } from '../../../shared/text/one-line.ts';
import { shoutService } from '../../messages/services.ts';

// Set through the style object, which a page's content security policy does not restrict.
const BANNER = `all: initial; position: fixed; bottom: 12px; left: 12px; z-index: 2147483647; display: flex; gap: 10px;
  align-items: start; max-width: min(420px, 80vw); padding: 8px 8px 8px 14px; border: 1px solid #ffffff59;
  border-radius: 8px; background: #0a1020; box-shadow: 0 4px 18px #0005; color: #ffe066;
  font: 13px / 22px system-ui, sans-serif; overflow-wrap: anywhere`;
const BUTTON =
  'flex: none; width: 24px; height: 24px; padding: 0; border: 0; background: none; color: #fff; font-size: 18px; cursor: pointer';

async function showBanner(text: string): Promise<void> {
  if (await shoutService.isDismissed(text)) return;
  const host = document.createElement('div');
  host.style.cssText = 'all: initial !important';
  const banner = Object.assign(document.createElement('div'), {
    role: 'status',
    title: "This page's shout, shown by Sitewake",
  });
  banner.style.cssText = BANNER;
  const button = Object.assign(document.createElement('button'), { textContent: '×', ariaLabel: 'Dismiss the shout' });
  button.style.cssText = BUTTON;
  button.onclick = (): Promise<void> => shoutService.dismiss(text).finally(() => host.remove());
  banner.append(text, button);
  host.attachShadow({ mode: 'open' }).append(banner);
  document.documentElement.append(host);
}

const shout = oneLine(document.querySelector('iod4[shout]')?.getAttribute('shout') ?? '');
if (shout) void showBanner(shout.length > 300 ? `${shout.slice(0, 300)}…` : shout);
