import { FolderOpen, Image, Save, Trash2 } from 'lucide-preact';
import { mapAsSvg } from '../../../../shared/map/draw/map-svg.ts';
import { readIod, writeIod } from '../../../../shared/map/map-file.ts';
import { decodeLoosely } from '../../../../shared/text/user-file.ts';
import type { MenuItem } from '../../../ui/controls/menu.tsx';
import { chooseFile, saveFile } from '../../../ui/files.ts';
import { clearMap, mapPages, showMap } from '../crawl/session.ts';
import { workspace } from '../workspace/windows.ts';

export async function openMapFile(): Promise<void> {
  const file = await chooseFile('.iod');
  if (file) showMap(readIod(decodeLoosely(file.bytes), file.name));
}

export function fileItems(allLinks: boolean): MenuItem[] {
  const pages = mapPages.value;
  const name = URL.parse(pages[0]?.url ?? '')?.hostname;
  const disabled = pages.length === 0;
  const svg = (): string => mapAsSvg(pages, workspace.value.color, allLinks);
  return [
    { label: 'Open a map…', icon: FolderOpen, run: openMapFile },
    { label: 'Save the map', icon: Save, disabled, run: () => saveFile(`${name}.iod`, writeIod(pages)) },
    { label: 'Export as SVG', icon: Image, disabled, run: () => saveFile(`${name}.svg`, svg(), 'image/svg+xml') },
    { label: 'Clear the map', icon: Trash2, disabled, run: clearMap },
  ];
}
