import { fitting } from './camera.ts';
import { drawMap } from './draw.ts';
import { NIGHT } from './inks.ts';
import { layOut } from './layout.ts';
import { asSvg } from './pen.ts';
import type { MapPage } from './site-map.ts';

/** Pixels to one unit of the map, at the least. */
const SCALE = 14;

/** The whole map, on a sheet large enough to tell its circles apart. */
export function mapAsSvg(pages: readonly MapPage[], background = NIGHT, allLinks = false): string {
  const layout = layOut(pages);
  const sheet = { width: 1400, height: 1000 };
  const growth = Math.max(1, SCALE / fitting(layout.flowers, sheet).scale);
  const size = { width: Math.ceil(sheet.width * growth), height: Math.ceil(sheet.height * growth) };
  const view = { ...size, background, allLinks, camera: fitting(layout.flowers, size) };
  return asSvg(size, background, (pen) => drawMap(pen, layout, view));
}
