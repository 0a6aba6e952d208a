// Names and counts, as the views show them.

import type { ProgramFacts } from "./engine/calls";

export function counted(count: number, noun: string): string {
  return `${count.toLocaleString("en")} ${noun}${count === 1 ? "" : "s"}`;
}

export function fileName(path: string): string {
  return path.slice(path.lastIndexOf("/") + 1);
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
