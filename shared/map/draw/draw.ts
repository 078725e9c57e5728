import type { MapLayout } from '../layout/layout.ts';
import { isUnread } from '../layout/leaves.ts';
import type { MapNode } from '../layout/tree.ts';
import { drawLabels } from './labels.ts';
import type { Pen, ShapeStyle } from './pen.ts';
import { type MapView, type Scene, sceneOf } from './scene.ts';
import { brightness, STYLES, stylesAt } from './styles.ts';

export function drawMap(pen: Pen, layout: MapLayout, view: MapView): void {
  const scene = sceneOf(pen, layout, view);
  if (view.allLinks) drawAllLinks(scene);
  drawClusters(scene);
  const selected = layout.nodes.find(({ index }) => index === view.selected);
  const wanted = new Set(view.matches);
  const matches = layout.nodes.filter(({ index }) => wanted.has(index));
  const broken = layout.nodes.filter(({ page }) => page.state === 'broken');
  if (selected || matches.length > 0) {
    // Dims everything else with a translucent layer.
    pen.circle({ fill: `${view.background}50` }, 0, 0, view.width + view.height);
  }
  if (selected) drawLinksOf(scene, selected);
  for (const node of matches) mark(scene, STYLES.match, node, Math.max(3, scene.radius(node) + 1));

  for (const node of layout.nodes.filter(({ index }) => index === view.previous)) {
    const radius = Math.max(5, scene.radius(node));
    mark(scene, { ...STYLES.ring, fill: view.background }, node, radius);
    mark(scene, STYLES.ring, node, radius / 2.2);
  }
  drawLabels(scene, [...(selected ? [selected] : []), ...matches.slice(0, 200)]);
  for (const node of broken) drawBroken(scene, node);
}

function mark(scene: Scene, style: ShapeStyle, node: MapNode, radius = scene.radius(node)): void {
  if (scene.isVisible(node)) scene.pen.circle(style, scene.x(node), scene.y(node), radius);
}

/** The more lines there are, the fainter each is, so that bundles show and nothing turns white. */
function fadedLine(width: number, rgb: string, lines: number, full: number): ShapeStyle {
  return { width, stroke: `rgba(${rgb},${Math.max(0.015, Math.min(full, (full * 6) / Math.sqrt(lines))).toFixed(3)})` };
}

function drawAllLinks(scene: Scene): void {
  const lines = scene.nodes.reduce((sum, { targets }) => sum + targets.length, 0);
  const style = fadedLine(0.7, '190,220,255', lines, 0.6);
  for (const node of scene.nodes) {
    for (const target of node.targets) if (target.parent !== node) scene.link(style, node, target);
  }
}

function drawClusters(scene: Scene): void {
  const { clusters, nodes, camera } = scene;
  const extent = clusters.reduce((most, { x, y, radius }) => Math.max(most, Math.hypot(x, y) + radius), 20);
  const most = nodes.reduce((most, { inbound }) => Math.max(most, inbound), 0);
  for (const cluster of clusters) {
    const { hub } = cluster;
    const { branch, mainBranch } = stylesAt(cluster, extent);
    const isMain = cluster.pages > 20 && cluster.pages > (clusters[0]?.pages ?? 0) / 50;
    if (hub.parent) scene.link(isMain ? mainBranch : branch, hub.parent, hub, 0.1);
  }
  const solid = { fill: scene.background };
  for (const cluster of clusters) {
    const { hub, leaves } = cluster;
    if (!scene.isVisible(hub, cluster.radius * camera.scale)) continue;
    const palette = stylesAt(cluster, extent);
    if (leaves.length > 5)
      scene.pen.circle(palette.glow, scene.x(hub), scene.y(hub), (cluster.radius - 0.2) * camera.scale);
    // In a large cluster seen from afar, spokes would only be a blur.
    const spokes = leaves.length < camera.scale * 30 ? leaves : [];
    for (const leaf of spokes)
      if (leaf.parent) scene.link(isUnread(leaf) ? palette.unreadSpoke : palette.spoke, hub, leaf);
    const satellites = camera.scale > 6 ? leaves.flatMap(({ children }) => children) : [];
    for (const satellite of satellites) scene.link(palette.spoke, satellite.parent as MapNode, satellite);
    for (const node of [...satellites, ...leaves, hub]) {
      const radius = scene.radius(node);
      const level = brightness(node.inbound, most);
      if (radius > 2) mark(scene, solid, node);
      if (isUnread(node)) mark(scene, radius > 2.5 ? palette.unread : palette.unreadDot, node, Math.max(0.6, radius));
      else mark(scene, palette.circles[level] as ShapeStyle, node);
      if (level >= 6 && node === hub) for (const size of [1.7, 2.6]) mark(scene, STYLES.halo, node, radius * size);
    }
  }
}

function drawLinksOf(scene: Scene, selected: MapNode): void {
  const sources = scene.nodes.filter(({ targets }) => targets.includes(selected));
  // Close up, lines cross the whole window and would hide the labels.
  const strength = scene.camera.scale > 30 ? 0.5 : 0.85;
  const incoming = fadedLine(0.8, '255,208,112', sources.length, strength);
  const outgoing = fadedLine(1, '255,255,255', selected.targets.length, strength);
  for (const source of sources) scene.link(incoming, source, selected, 0.12);
  for (const target of selected.targets) {
    scene.link(outgoing, selected, target, 0.12);
    if (target.page.state === 'read') mark(scene, STYLES.related, target);
  }
  mark(scene, STYLES.selected, selected);
}

/** Never too small to see, and crossed, so that colour is not the only sign. */
function drawBroken(scene: Scene, node: MapNode): void {
  const radius = Math.max(4, scene.radius(node) * 1.15);
  const [x, y, arm] = [scene.x(node), scene.y(node), radius * 0.42];
  mark(scene, STYLES.brokenHalo, node, radius * 2);
  mark(scene, STYLES.broken, node, radius);
  for (const side of [arm, -arm]) scene.pen.line(STYLES.cross, x - arm, y - side, x + arm, y + side);
}
