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

/** Stops a page and empties its simple stores. Going to a blank page would cost as much as drawing a small one. */
export function endPage(): void {
  // This removes the frames, and every listener that could store something as the page goes.
  document.open();
  for (let id = Number(setTimeout(() => {})); id > 0; id--) clearTimeout(id);
  for (let id = requestAnimationFrame(() => {}); id > 0; id--) cancelAnimationFrame(id);
  for (let id = requestIdleCallback(() => {}); id > 0; id--) cancelIdleCallback(id);
  document.close();
  // The next address may differ only in its fragment, which would load nothing.
  history.replaceState(null, '', `${location.origin}/.sitewake-ended`);
  window.name = '';
  sessionStorage.clear();
  localStorage.clear();
}
