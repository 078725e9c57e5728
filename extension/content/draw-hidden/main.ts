// Runs in the page's own world, in the background tab of a check.
import { trackActivity } from '../../../shared/render/in-page/activity.ts';
import { reportIntersections } from './intersections.ts';

if (document.hidden) {
  // A hidden tab gets no animation frames, and many pages draw nothing without them.
  const [later, cancel] = [window.setTimeout.bind(window), window.clearTimeout.bind(window)];
  window.requestAnimationFrame = (draw) => later(() => draw(performance.now()), 16);
  window.cancelAnimationFrame = cancel;
  reportIntersections();
}
// This changes nothing that the page does, so it does no harm in a tab that the user opens on the site meanwhile.
trackActivity();
