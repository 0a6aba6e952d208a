// Names and counts, as the views show them.

import type { ProgramFacts } from "./engine/calls";

export function counted(count: number, noun: string): string {
  return `${count.toLocaleString("en")} ${noun}${count === 1 ? "" : "s"}`;
}

export function fileName(path: string): string {
  return path.slice(path.lastIndexOf("/") + 1);
}

/** From `Assets` on. */
export function folderOf(path: string): string {
  return path.slice(0, -fileName(path).length - 1).replace(/^.*?Assets\//, "");
}

export function isPrefab(path: string): boolean {
  return /\.prefab$/i.test(path);
}

/** Those whose keys are equal as JSON stand together, in the order of their first. */
export function grouped<T>(items: T[], keyOf: (item: T) => unknown): [T, ...T[]][] {
  const groups = new Map<string, [T, ...T[]]>();
  for (const item of items) {
    const key = JSON.stringify(keyOf(item));
    const group = groups.get(key);
    if (group) group.push(item);
    else groups.set(key, [item]);
  }
  return [...groups.values()];
}

/** The first few, and how many more there are. */
export function some(names: Iterable<string>, most: number): string {
  const all = [...new Set(names)];
  return all.slice(0, most).join(", ") + (all.length > most ? ` +${all.length - most}` : "");
}

/** Whether each word of a search is in one of the texts. */
export function matches(query: string, texts: (string | null)[]): boolean {
  const all = texts.join("\n").toLowerCase();
  return query
    .toLowerCase()
    .split(/\s+/)
    .every((word) => all.includes(word));
}

export function byName(programs: ProgramFacts[]): ProgramFacts[] {
  // Those that have only a guid for a name come last.
  const rank = ({ name }: ProgramFacts) => Number(/^[\da-f]{32}$/.test(name));
  return programs.toSorted((a, b) => rank(a) - rank(b) || shortName(a).localeCompare(shortName(b)));
}

/** Without its namespace. */
export function shortName({ name, source, path }: ProgramFacts): string {
  return fileName(source ?? path).startsWith(name) ? name : name.slice(name.lastIndexOf(".") + 1);
}
