import { LIMITS } from '../../shared/limits.ts';

/** The browser has no network of its own. What DevTools does not hand to Sitewake's client goes nowhere. */
const NO_NETWORK = [
  // This covers literal addresses too, and so WebSockets, workers, prefetching and a proxy that a policy names.
  '--host-resolver-rules=MAP * ~NOTFOUND',
  '--no-proxy-server',
  '--disable-quic',
  // WebRTC's UDP needs no resolver. Chrome and its headless shell spell this differently.
  '--webrtc-ip-handling-policy=disable_non_proxied_udp',
  '--force-webrtc-ip-handling-policy=disable_non_proxied_udp',
  '--disable-background-networking',
  '--disable-component-update',
  '--disable-domain-reliability',
  '--disable-sync',
  '--no-pings',
];

const NO_EXTRAS = [
  '--no-first-run',
  '--no-default-browser-check',
  '--no-startup-window',
  '--disable-extensions',
  '--disable-default-apps',
  '--disable-component-extensions-with-background-pages',
  '--disable-client-side-phishing-detection',
  '--disable-breakpad',
  '--disable-crash-reporter',
  '--disable-hang-monitor',
  '--disable-gpu',
  '--disable-dev-shm-usage',
  '--deny-permission-prompts',
  '--password-store=basic',
  '--use-mock-keychain',
  '--mute-audio',
  '--hide-scrollbars',
  '--force-prefers-reduced-motion',
];

/** Every tab runs as if it were the one in front. */
const FULL_SPEED = [
  '--disable-background-timer-throttling',
  '--disable-backgrounding-occluded-windows',
  '--disable-renderer-backgrounding',
  '--disable-ipc-flooding-protection',
];

/** Parts of the window that are web pages, each with a process. */
export const WEB_UI_FEATURES = [
  'InitialWebUI',
  'PreloadTopChromeWebUI',
  'WebUIOmniboxAimPopup',
  'WebUIOmniboxPopup',
  'WebUIReloadButton',
];

const DISABLED_FEATURES = [
  // These use the network.
  'AutofillServerCommunication',
  'DialMediaRouteProvider',
  'MediaRouter',
  'OptimizationHints',
  'Prerender2',
  'Translate',
  'WebRtcHideLocalIpsWithMdns',
  // These would fetch another address than the one that was asked for, or block a request that Sitewake's client has allowed.
  'HttpsUpgrades',
  'HttpsFirstBalancedModeAutoEnable',
  'LocalNetworkAccessChecks',
  // These cost a new process or frame for each page, or keep the last page alive.
  'BackForwardCache',
  'IsolateSandboxedIframes',
  'PaintHolding',
  'ProactivelySwapBrowsingInstance',
  'RenderDocument',
  'SpareRendererForSitePerProcess',
  ...WEB_UI_FEATURES,
];

export function browserFlags(profile: string): string[] {
  return [
    '--headless',
    '--remote-debugging-pipe',
    `--user-data-dir=${profile}`,
    ...NO_NETWORK,
    ...NO_EXTRAS,
    ...FULL_SPEED,
    // A tab's frames share its sandboxed process, so that one session sees all their requests. Tabs share no process.
    '--disable-site-isolation-trials',
    `--disable-features=${DISABLED_FEATURES.join(',')}`,
    `--js-flags=--max-old-space-size=${LIMITS.drawnPageBytes / 2 / 1024 ** 2}`,
  ];
}
