/** Hands a file to the browser's downloads. With a more exact `type`, the browser may add a suffix to the name. */
export function saveFile(name: string, content: BlobPart, type = 'application/octet-stream'): void {
  const link = document.createElement('a');
  link.href = URL.createObjectURL(new Blob([content], { type }));
  link.download = name;
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), 60_000);
}

export interface ChosenFile {
  readonly name: string;
  readonly bytes: Uint8Array;
}

/** Undefined when the user cancels. */
export async function pickFile(accept = ''): Promise<File | undefined> {
  const input = Object.assign(document.createElement('input'), { type: 'file', accept });
  await new Promise((resolve) => {
    input.onchange = resolve;
    input.oncancel = resolve;
    input.click();
  });
  return input.files?.[0];
}

/** `pickFile`, read into memory. */
export async function chooseFile(accept = ''): Promise<ChosenFile | undefined> {
  const file = await pickFile(accept);
  return file && { name: file.name, bytes: new Uint8Array(await file.arrayBuffer()) };
}
