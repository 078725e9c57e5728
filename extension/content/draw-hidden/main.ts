// Runs in the page's own world, in the background tab of a check.
import { trackRequests } from '../../../shared/render/in-page.ts';

if (document.hidden) {
  trackRequests();
  // A hidden tab gets no animation frames, and many pages draw nothing without them.
  window.requestAnimationFrame = (draw) => window.setTimeout(() => draw(performance.now()), 16);
  window.cancelAnimationFrame = (id) => clearTimeout(id);
}
