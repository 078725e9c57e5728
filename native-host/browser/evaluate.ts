import type { Protocol } from 'puppeteer-core';
import { Trouble } from '../../shared/trouble.ts';
import type { Tab } from './tab.ts';

const BY_VALUE = { returnByValue: true, awaitPromise: true };

/** Runs an expression in the top frame: among the page's scripts in the `MAIN` world, or else apart from them. */
export async function evaluate<Value>({ session, frameId }: Tab, expression: string, world?: 'MAIN'): Promise<Value> {
  const isolated = world
    ? undefined
    : await session.send('Page.createIsolatedWorld', { frameId, worldName: 'sitewake' });
  const contextId = isolated?.executionContextId;
  return resultOf(await session.send('Runtime.evaluate', { expression, contextId, ...BY_VALUE }));
}

/** Runs a function in the `MAIN` world of every frame below the top one. Frames where it fails are left out. */
export async function evaluateInFrames<Value>({ session }: Tab, func: () => Value): Promise<Awaited<Value>[]> {
  async function inFrame(frameId: string): Promise<Value> {
    const owner = await session.send('DOM.getFrameOwner', { frameId });
    const { node } = await session.send('DOM.describeNode', { backendNodeId: owner.backendNodeId });
    const { object } = await session.send('DOM.resolveNode', { backendNodeId: node.contentDocument?.backendNodeId });
    const call = { objectId: object.objectId, functionDeclaration: String(func), ...BY_VALUE };
    return resultOf<Value>(await session.send('Runtime.callFunctionOn', call));
  }
  const { frameTree } = await session.send('Page.getFrameTree');
  const results = await Promise.allSettled(framesBelow(frameTree).map(inFrame));
  return results.flatMap((result) => (result.status === 'fulfilled' ? [result.value] : []));
}

function framesBelow({ childFrames = [] }: Protocol.Page.FrameTree): string[] {
  return childFrames.flatMap((child) => [child.frame.id, ...framesBelow(child)]);
}

function resultOf<Value>({ result, exceptionDetails }: Protocol.Runtime.EvaluateResponse): Value {
  if (!exceptionDetails) return result.value;
  const cause = (exceptionDetails.exception?.description ?? exceptionDetails.text).split('\n')[0];
  throw new Trouble('unreadable-tab', `The drawn page could not be read: ${cause}`);
}
