// Runs in the page's own world, in the background tab of a check. A hidden tab gets no animation frames, and only
// from here can the page's unanswered requests be seen.
const PENDING = Symbol.for('sitewake.pending');

if (document.hidden && !(PENDING in window)) {
  const pending = new Set<{ since: number }>();
  Object.defineProperty(window, PENDING, { value: pending });
  const begin = (): (() => void) => {
    const request = { since: Date.now() };
    pending.add(request);
    return () => pending.delete(request);
  };

  const { fetch } = window;
  window.fetch = (...args) => fetch(...args).finally(begin());
  const { send } = XMLHttpRequest.prototype;
  XMLHttpRequest.prototype.send = function (body): void {
    this.addEventListener('loadend', begin(), { once: true });
    send.call(this, body);
  };

  window.requestAnimationFrame = (draw) => window.setTimeout(() => draw(performance.now()), 16);
  window.cancelAnimationFrame = (id) => clearTimeout(id);
}
