import type { Spot } from './discovery.ts';
import { brightness, INKS, tintAt } from './inks.ts';
import { drawLabels } from './labels.ts';
import type { Layout } from './layout.ts';
import type { Ink, Pen } from './pen.ts';
import { isUnread } from './petals.ts';
import { type Scene, sceneOf, type View } from './scene.ts';

export function drawMap(pen: Pen, layout: Layout, view: View): void {
  const scene = sceneOf(pen, layout, view);
  if (view.allLinks) drawAllLinks(scene);
  drawFlowers(scene);
  const selected = layout.spots.find(({ place }) => place === view.selected);
  const wanted = new Set(view.matches);
  const matches = layout.spots.filter(({ place }) => wanted.has(place));
  const broken = layout.spots.filter(({ page }) => page.state === 'broken');
  if (selected || matches.length > 0) {
    // A veil of the background lets the rest recede.
    pen.circle({ fill: `${view.background}50` }, 0, 0, view.width + view.height);
  }
  if (selected) drawLinksOf(scene, selected);
  for (const spot of matches) mark(scene, INKS.match, spot, Math.max(3, scene.radius(spot) + 1));

  for (const spot of layout.spots.filter(({ place }) => place === view.previous)) {
    const radius = Math.max(5, scene.radius(spot));
    mark(scene, { ...INKS.ring, fill: view.background }, spot, radius);
    mark(scene, INKS.ring, spot, radius / 2.2);
  }
  drawLabels(scene, [...(selected ? [selected] : []), ...matches.slice(0, 200)]);
  for (const spot of broken) drawBroken(scene, spot);
}

function mark(scene: Scene, ink: Ink, spot: Spot, radius = scene.radius(spot)): void {
  if (scene.inSight(spot)) scene.pen.circle(ink, scene.x(spot), scene.y(spot), radius);
}

/** The more lines there are, the fainter each is, so that bundles show and nothing turns white. */
function thinned(width: number, rgb: string, lines: number, full: number): Ink {
  return { width, stroke: `rgba(${rgb},${Math.max(0.015, Math.min(full, (full * 6) / Math.sqrt(lines))).toFixed(3)})` };
}

function drawAllLinks(scene: Scene): void {
  const lines = scene.spots.reduce((sum, { targets }) => sum + targets.length, 0);
  const ink = thinned(0.7, '190,220,255', lines, 0.6);
  for (const spot of scene.spots) {
    for (const target of spot.targets) if (target.parent !== spot) scene.link(ink, spot, target);
  }
}

function drawFlowers(scene: Scene): void {
  const { flowers, spots, camera } = scene;
  const extent = flowers.reduce((most, { x, y, radius }) => Math.max(most, Math.hypot(x, y) + radius), 20);
  const most = spots.reduce((most, { inbound }) => Math.max(most, inbound), 0);
  for (const flower of flowers) {
    const { heart } = flower;
    const { stem, trunk } = tintAt(flower, extent);
    if (heart.parent)
      scene.link(
        flower.pages > 20 && flower.pages > (flowers[0]?.pages ?? 0) / 50 ? trunk : stem,
        heart.parent,
        heart,
        0.1,
      );
  }
  const solid = { fill: scene.background };
  for (const flower of flowers) {
    const { heart, petals } = flower;
    if (!scene.inSight(heart, flower.radius * camera.scale)) continue;
    const tint = tintAt(flower, extent);
    if (petals.length > 5)
      scene.pen.circle(tint.glow, scene.x(heart), scene.y(heart), (flower.radius - 0.2) * camera.scale);
    // In a large flower seen from afar, spokes would only be a blur.
    const spokes = petals.length < camera.scale * 30 ? petals : [];
    for (const petal of spokes) if (petal.parent) scene.link(isUnread(petal) ? tint.thread : tint.spoke, heart, petal);
    const moons = camera.scale > 6 ? petals.flatMap(({ children }) => children) : [];
    for (const moon of moons) scene.link(tint.spoke, moon.parent as Spot, moon);
    for (const spot of [...moons, ...petals, heart]) {
      const radius = scene.radius(spot);
      const level = brightness(spot.inbound, most);
      if (radius > 2) mark(scene, solid, spot);
      if (isUnread(spot)) mark(scene, radius > 2.5 ? tint.unread : tint.speck, spot, Math.max(0.6, radius));
      else mark(scene, tint.circles[level] as Ink, spot);
      if (level >= 6 && spot === heart) for (const size of [1.7, 2.6]) mark(scene, INKS.halo, spot, radius * size);
    }
  }
}

function drawLinksOf(scene: Scene, selected: Spot): void {
  const sources = scene.spots.filter(({ targets }) => targets.includes(selected));
  // Close up, lines cross the whole window and would hide the labels.
  const strength = scene.camera.scale > 30 ? 0.5 : 0.85;
  const incoming = thinned(0.8, '255,208,112', sources.length, strength);
  const outgoing = thinned(1, '255,255,255', selected.targets.length, strength);
  for (const source of sources) scene.link(incoming, source, selected, 0.12);
  for (const target of selected.targets) {
    scene.link(outgoing, selected, target, 0.12);
    if (target.page.state === 'read') mark(scene, INKS.related, target);
  }
  mark(scene, INKS.selected, selected);
}

/** Never too small to see, and crossed, so that it does not rest on colour. */
function drawBroken(scene: Scene, spot: Spot): void {
  const radius = Math.max(4, scene.radius(spot) * 1.15);
  const [x, y, arm] = [scene.x(spot), scene.y(spot), radius * 0.42];
  mark(scene, INKS.brokenHalo, spot, radius * 2);
  mark(scene, INKS.broken, spot, radius);
  for (const side of [arm, -arm]) scene.pen.line(INKS.cross, x - arm, y - side, x + arm, y + side);
}
