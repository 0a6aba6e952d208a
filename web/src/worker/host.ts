// What the library calls while it works.

import type { Reply } from "../engine/calls";

/** Only workers have it. */
declare class FileReaderSync {
  readAsArrayBuffer(blob: Blob): ArrayBuffer;
}

/** The least time between two reports of progress, in milliseconds. */
const PACE = 50;

const files: Blob[] = [];
let lastReport = 0;
export let lastPanic: string | undefined;

export function reply(message: Reply): void {
  postMessage(message);
}

export function register(file: Blob): { id: number; size: number } {
  return { id: files.push(file) - 1, size: file.size };
}

export function read(id: number, offset: number, buffer: Uint8Array): void {
  const part = files[id]?.slice(offset, offset + buffer.length);
  const bytes = part && new Uint8Array(new FileReaderSync().readAsArrayBuffer(part));
  if (bytes?.length !== buffer.length) throw new Error("the file has changed");
  buffer.set(bytes);
}

export function progress(done: number, all: number, words?: string): void {
  if (performance.now() - lastReport < PACE) return;
  lastReport = performance.now();
  reply({ kind: "progress", done, all, words });
}

export function stage(share: number, words: string): void {
  progress(100 * share, 100, words);
}

export function panicked(message: string): void {
  lastPanic = message;
}
