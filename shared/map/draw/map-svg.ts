import { layOut } from '../layout/layout.ts';
import type { MapPage } from '../site-map.ts';
import { cameraFitting } from './camera.ts';
import { drawMap } from './draw.ts';
import { asSvg } from './pen.ts';
import { DEFAULT_BACKGROUND } from './styles.ts';

/** Pixels to one unit of the map, at the least. */
const SCALE = 14;

/** The whole map, on a sheet large enough to tell its circles apart. */
export function mapAsSvg(pages: readonly MapPage[], background = DEFAULT_BACKGROUND, allLinks = false): string {
  const layout = layOut(pages);
  const sheet = { width: 1400, height: 1000 };
  const growth = Math.max(1, SCALE / cameraFitting(layout.clusters, sheet).scale);
  const size = { width: Math.ceil(sheet.width * growth), height: Math.ceil(sheet.height * growth) };
  const view = { ...size, background, allLinks, camera: cameraFitting(layout.clusters, size) };
  return asSvg(size, background, (pen) => drawMap(pen, layout, view));
}
