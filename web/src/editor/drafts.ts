// The user's texts. Each is kept under a key of its own, so that two windows don't undo each other.

import type { Draft } from "../engine/calls";
import type { Opened } from "../engine/engine";

export interface Sheet {
  id: string;
  name: string;
  text: string;
  /** The file that it was taken from, until the page is closed. */
  origin?: { opened: Opened; key: string } | undefined;
}

const PREFIX = "udonasm.text.";

export function newSheet(sheet: Omit<Sheet, "id">, others: Sheet[]): Sheet {
  const stem = sheet.name.replace(/\.uasm$/i, "");
  let name = `${stem}.uasm`;
  for (let number = 2; others.some((it) => it.name === name); number++) {
    name = `${stem}-${number}.uasm`;
  }
  return { ...sheet, name, id: `${Date.now()}.${Math.random().toString(36).slice(2, 8)}` };
}

export function asDraft({ name, origin }: Sheet, text: string): [Draft, Opened | undefined] {
  return [{ name, text, origin: origin && [origin.opened.id, origin.key] }, origin?.opened];
}

export function stored(): Sheet[] {
  try {
    const keys = Object.keys(localStorage).filter((key) => key.startsWith(PREFIX));
    return keys.sort().map((key) => JSON.parse(localStorage[key]));
  } catch {
    return [];
  }
}

/** Says whether the browser has kept it. */
export function store({ id, name, text }: Sheet): boolean {
  try {
    localStorage.setItem(PREFIX + id, JSON.stringify({ id, name, text }));
    return true;
  } catch {
    return false;
  }
}

export function forget({ id }: Sheet): void {
  try {
    localStorage.removeItem(PREFIX + id);
  } catch {
    // A browser that keeps nothing has nothing to forget.
  }
}
