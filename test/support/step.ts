/** A named part of a test that is one long journey. A failure says in which step it came. */
export async function step(name: string, run: () => Promise<unknown>) {
  try {
    await run();
  } catch (error) {
    error.message = `In the step "${name}": ${error.message}`;
    throw error;
  }
}
