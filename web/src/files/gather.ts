// Lists what is picked, dropped or pasted. No file is read here.

import type { Picked } from "../engine/calls";
import { engines, type Watch } from "../engine/engine";

/** It starts only once its progress can be shown. */
export type Gathering = (watch: Watch) => Promise<Picked[]>;

/** A file or a folder, by either of the two ways in which browsers give one. */
type Entry = { name: string } & ({ file(): Promise<Blob> } | { list(): Promise<Entry[]> });

async function visible<T extends { path: string }>(all: T[], watch: Watch): Promise<T[]> {
  const paths = all.map((it) => it.path);
  const areVisible = await engines.reader.ask("visible", { paths }, [], watch);
  return all.filter((_, index) => areVisible[index]);
}

export function fromPicker(files: Iterable<File>): Gathering {
  const all = Array.from(files, (file) => ({ path: file.webkitRelativePath || file.name, file }));
  return (watch) => visible(all, watch);
}

export function fromText(path: string, text: string): Gathering {
  return async () => [{ path, file: new Blob([text]) }];
}

/** A transfer can only be looked at during its event. */
export function fromTransfer(transfer: DataTransfer): Gathering | undefined {
  const entries = [...transfer.items].filter((it) => it.kind === "file").map(entryOf);
  if (entries.length > 0) {
    return async (watch) => {
      const found: Picked[] = [];
      await walk("", (await Promise.all(entries)).flat(), found, watch);
      return found;
    };
  }
  const text = transfer.getData("text/plain");
  return text.trim() ? fromText("pasted", text) : undefined;
}

async function walk(folder: string, entries: Entry[], found: Picked[], watch: Watch) {
  const named = entries.map((entry) => ({ entry, path: folder + entry.name }));
  const visits = (await visible(named, watch)).map(async ({ entry, path }) => {
    if ("list" in entry) return walk(`${path}/`, await entry.list(), found, watch);
    found.push({ path, file: await entry.file() });
  });
  await Promise.all(visits);
  watch.onProgress?.(found.length, 0);
}

type WithHandle = DataTransferItem & { getAsFileSystemHandle?(): Promise<FileSystemHandle | null> };

/** Chromium's entries don't work in a page that is opened from disk, and other browsers lack handles. */
async function entryOf(item: WithHandle): Promise<Entry[]> {
  const [file, entry] = [item.getAsFile(), item.webkitGetAsEntry()];
  if (!entry?.isDirectory) return file ? [{ name: file.name, file: async () => file }] : [];
  const handle = await item.getAsFileSystemHandle?.();
  return [handle ? ofHandle(handle) : ofEntry(entry)];
}

function ofHandle(handle: FileSystemHandle): Entry {
  const { name } = handle;
  if (handle instanceof FileSystemFileHandle) return { name, file: () => handle.getFile() };
  const list = async () => {
    const entries = [];
    for await (const it of (handle as FileSystemDirectoryHandle).values()) entries.push(it);
    return entries.map(ofHandle);
  };
  return { name, list };
}

function ofEntry(entry: FileSystemEntry): Entry {
  const { name } = entry;
  if (entry.isFile) {
    const file = entry as FileSystemFileEntry;
    return { name, file: () => new Promise((resolve, reject) => file.file(resolve, reject)) };
  }
  const list = async () => {
    const reader = (entry as FileSystemDirectoryEntry).createReader();
    const entries: Entry[] = [];
    for (;;) {
      const some = await new Promise<FileSystemEntry[]>((resolve, reject) =>
        reader.readEntries(resolve, reject),
      );
      if (some.length === 0) return entries;
      entries.push(...some.map(ofEntry));
    }
  };
  return { name, list };
}
