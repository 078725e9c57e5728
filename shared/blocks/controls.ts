import { getOrCreate } from '../get-or-create.ts';
import { eachElement, type NodeReader } from './node-reader.ts';

/** The controls of one document or shadow tree that open something, and what they point to. */
export interface Controls {
  readonly byId: ReadonlyMap<string, object>;
  /** By the id that they name. */
  readonly byTarget: ReadonlyMap<string, readonly object[]>;
  /** Tabs, and controls that say whether they are expanded. */
  readonly toggles: readonly object[];
  /** Tab panels and regions, by the id of the control that labels them. */
  readonly byLabel: ReadonlyMap<string, object>;
  readonly hasTabPanels: boolean;
  /** By tab, where there are as many panels as tabs. */
  readonly panelsInOrder: ReadonlyMap<object, object | undefined>;
}

const NAMES_IDS =
  /^(?:aria-controls|popovertarget|commandfor|data-[\w-]*(?:target|toggle|controls|open|tab|modal)(?:-?id)?)$/;

export function controlsOf(reader: NodeReader, root: object): Controls {
  const byId = new Map<string, object>();
  const byTarget = new Map<string, object[]>();
  const byLabel = new Map<string, object>();
  const toggles: object[] = [];
  const tabPanels: object[] = [];
  eachElement(reader, root, (node) => {
    const attributes = reader.attributes(node);
    for (let index = 0; index < attributes.length; index++) {
      const { name, value } = attributes[index] as (typeof attributes)[number];
      if (name === 'class') continue;
      if (name === 'id') byId.set(value, node);
      else if (name === 'aria-expanded' || (name === 'role' && value === 'tab')) {
        if (toggles.at(-1) !== node) toggles.push(node);
      } else if (name === 'role' && (value === 'tabpanel' || value === 'region')) {
        if (value === 'tabpanel') tabPanels.push(node);
        byLabel.set(reader.attribute(node, 'aria-labelledby') ?? '', node);
      } else for (const id of idsIn(name, value) ?? []) getOrCreate(byTarget, id, () => []).push(node);
    }
  });
  byLabel.delete('');
  const tabs = toggles.filter((toggle) => reader.attribute(toggle, 'role') === 'tab');
  const panelsInOrder = new Map(tabs.length === tabPanels.length ? tabs.map((tab, at) => [tab, tabPanels[at]]) : []);
  return { byId, byTarget, byLabel, toggles, hasTabPanels: tabPanels.length > 0, panelsInOrder };
}

function idsIn(name: string, value: string): string[] | null {
  if (name === 'href') return value.length > 1 && value.startsWith('#') ? [value.slice(1)] : null;
  if (name === 'onclick') return value.match(/(?<=['"]#?)[\w-]+(?=['"])/g);
  return NAMES_IDS.test(name) ? value.match(/[^\s,#]+/g) : null;
}
