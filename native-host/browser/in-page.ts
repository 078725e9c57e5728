// These functions are sent to the page as source text, so they may use nothing from outside themselves.

/**
 * Takes away what cannot work without a network, so that a page does without it rather than wait for it. The flags
 * close these ways whatever the page does.
 */
export function removeOwnConnections(): void {
  Reflect.deleteProperty(Navigator.prototype, 'serviceWorker');
  for (const name of ['SharedWorker', 'RTCPeerConnection', 'webkitRTCPeerConnection', 'WebTransport']) {
    Reflect.deleteProperty(window, name);
  }
  window.print = () => {};
  // The browser would hand an address such as `mailto:` to another program.
  (Reflect.get(window, 'navigation') as EventTarget | undefined)?.addEventListener('navigate', (event) => {
    if (!/^(https?|about|blob|data):/.test(Reflect.get(event, 'destination').url)) event.preventDefault();
  });
}
