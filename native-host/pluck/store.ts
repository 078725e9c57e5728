import { existsSync } from 'node:fs';
import { realpath } from 'node:fs/promises';
import { join } from 'node:path';
import * as v from 'valibot';
import { getOrCreate } from '../../shared/get-or-create.ts';
import { loginOf } from '../../shared/net/fetcher.ts';
import { recipeKey } from '../../shared/pluck/check/check.ts';
import type { ConfigStanza } from '../../shared/pluck/config.ts';
import { type PluckResult, resultSchema } from '../../shared/pluck/result.ts';
import { stepsKey } from '../../shared/render/steps/step.ts';
import { readStored, writeStored } from '../../shared/stored-format.ts';
import { codeOf, messageOf } from '../../shared/trouble.ts';
import { caseFoldedName, namesIn } from '../files/paths.ts';
import { readTextLeniently } from '../files/read.ts';
import { ifMissing } from '../files/system-error.ts';
import { writeAtomically } from '../files/write.ts';
import type { RefreshOptions } from './refresh.ts';

/** The configuration and user that a result belongs to. Files of the first release have none. */
const ownerSchema = v.object({
  config: v.string(),
  user: v.optional(v.string()),
  /** The user was given on the command line. */
  byOption: v.optional(v.boolean()),
});
const storedSchema = v.object({ ...resultSchema.entries, owner: v.optional(ownerSchema) });
type ResultOwner = v.InferOutput<typeof ownerSchema>;
type StoredResult = v.InferOutput<typeof storedSchema>;
const FORMAT = { name: 'sitewake-pluck', version: 1, schema: storedSchema };

/** Ends the name of a file when the target's own is taken, by another target or by a file of webpluck's cache. */
const SUFFIX = /(?:\.\d+)?\.sitewake$/;

interface StoreEntry {
  readonly result?: PluckResult;
  /** The target is fetched with a login. */
  readonly isPrivate: boolean;
  /** Set when the target has no result because its file could not be read. */
  readonly warning?: string;
  write(result: PluckResult): Promise<void>;
}

/** `toShow` also takes a result that was fetched with `--user`, since stage 2 needs no login. */
export type PluckStore = (stanza: ConfigStanza, toShow?: boolean) => Promise<StoreEntry>;

type StoreOptions = Pick<RefreshOptions, 'store' | 'config' | 'login'>;

export function userOf(
  { target, login, steps, stepSecrets }: ConfigStanza,
  fallback: StoreOptions['login'],
): string | undefined {
  // Steps that type a secret may sign in, as the user that their other steps name.
  const bySteps = stepSecrets && `steps ${stepsKey(steps)}`;
  return login.user ?? loginOf(new URL(target.url))?.user ?? bySteps ?? fallback.user;
}

/** A target is known by its configuration, its name and its user. As in webpluck, its file has the target's name. */
export async function openStore({ store: folder, config: file, login }: StoreOptions): Promise<PluckStore> {
  const config = await realpath(file).catch(() => file);
  const filesByTarget = new Map<string, string[]>();
  for (const name of await namesIn(folder)) {
    getOrCreate(filesByTarget, caseFoldedName(name).replace(SUFFIX, ''), () => []).push(name);
  }

  return async (stanza, toShow = false) => {
    const { target } = stanza;
    const user = userOf(stanza, login);
    const owner: ResultOwner = { config, user, byOption: user !== userOf(stanza, {}) || undefined };
    const names = filesByTarget.get(caseFoldedName(target.name)) ?? [];
    const { found, damage } = await readAll(folder, names);

    const isUsers = (other: ResultOwner): boolean =>
      other.user === user || (toShow && user === undefined && other.byOption === true);
    const allowed = found.filter((each) => !each.owner || isUsers(each.owner)).sort((a, b) => b.checked - a.checked);
    const sameRecipe = allowed.filter(({ recipe }) => recipe === recipeKey(target));
    const kept =
      allowed.find((each) => each.owner?.config === config) ??
      // It is from the first release, or its configuration was moved.
      sameRecipe.find((each) => !each.owner || !existsSync(each.owner.config));
    // Another configuration's result for the same page is used as a start, but its file is not overwritten.
    const earlier = kept ?? sameRecipe[0] ?? allowed.find((each) => !each.owner && each.base === target.url);
    const path = join(folder, kept?.file ?? freeName(target.name, names));
    return {
      result: earlier?.result,
      isPrivate: (user ?? earlier?.owner?.user) !== undefined,
      warning: earlier
        ? undefined
        : damage && `${damage} It is left as it is, and the target starts afresh in ${path}.`,
      // Private, since the page may be behind a login. A first result replaces nothing that a power cut could lose.
      write: (result) =>
        writeAtomically(path, writeStored(FORMAT, { ...result, owner }), { secret: true, durable: kept !== undefined }),
    };
  };
}

type StoredFile = StoredResult & { readonly file: string; readonly result: PluckResult };

async function readAll(folder: string, names: readonly string[]): Promise<{ found: StoredFile[]; damage?: string }> {
  const found: StoredFile[] = [];
  let damage: string | undefined;
  for (const file of names) {
    try {
      const text = await readTextLeniently(join(folder, file)).catch(ifMissing);
      if (!text) continue;
      const { owner, ...result } = readStored(FORMAT, text, join(folder, file));
      found.push({ ...result, owner, file, result });
    } catch (error) {
      if (codeOf(error) !== 'wrong-format') throw error;
      damage = messageOf(error);
    }
  }
  return { found, damage };
}

function freeName(target: string, names: readonly string[]): string {
  const taken = new Set(names.map(caseFoldedName));
  let name = target;
  for (let number = 1; taken.has(caseFoldedName(name)); number++) {
    name = `${target}${number > 1 ? `.${number}` : ''}.sitewake`;
  }
  return name;
}
