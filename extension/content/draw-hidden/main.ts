// Runs in the page's own world, in the background tab of a check.
import { trackActivity } from '../../../shared/render/in-page/activity.ts';

if (document.hidden) {
  // A hidden tab gets no animation frames, and many pages draw nothing without them.
  const [later, cancel] = [window.setTimeout.bind(window), window.clearTimeout.bind(window)];
  window.requestAnimationFrame = (draw) => later(() => draw(performance.now()), 16);
  window.cancelAnimationFrame = cancel;
  trackActivity();
}
