// All that is open, and how new files join it. Nothing is replaced until its successor has been read.

import { createContext } from "preact";
import { useContext, useEffect, useRef, useState } from "preact/hooks";
import type { Contents, Picked } from "./engine/calls";
import {
  close,
  engines,
  Failure,
  messageOf,
  type Opened,
  takeApi,
  type Watch,
} from "./engine/engine";
import type { Gathering } from "./files/gather";
import { sample } from "./files/sample";
import type { Progress } from "./parts/job";
import { currentRoute, go, type View } from "./route";
import { some } from "./words";

export type Project = Opened & Contents;
export type Sides = [old: Opened | undefined, next: Opened | undefined];

interface Open {
  project?: Project;
  sides: Sides;
  log?: (Picked & { id: number }) | undefined;
  /** What the API list is called, or `null` for none. Absent until that is known. */
  api?: string | null;
  /** Goes up when the API list changes, which outdates every answer. */
  edition: number;
  /** A file that the editor is yet to take. */
  toEdit?: { name: string; text: string; origin?: { opened: Opened; key: string } } | undefined;
}

interface Trouble {
  message: string;
  /** A text with errors, which the editor could mend. */
  text?: Picked | undefined;
}

export interface Desk extends Open {
  opening: (Progress & { cancel(): void }) | undefined;
  trouble: Trouble | undefined;
  /** Files go where the view that is shown would have them, or to one side of the review. */
  take(gathering: Gathering, side?: 0 | 1): void;
  takeLog(log: Picked): void;
  takeSample(view: View): void;
  change(changes: Partial<Open>): void;
  edit(file: NonNullable<Open["toEdit"]>): void;
  complain(trouble: Trouble | undefined): void;
}

export const DeskContext = createContext<Desk | undefined>(undefined);

export function useDesk(): Desk {
  const desk = useContext(DeskContext);
  if (!desk) throw new Error("there is no desk");
  return desk;
}

let lastId = 0;

function topOf({ path }: Picked): string {
  return path.split("/", 1)[0] ?? path;
}

export function together(files: Picked[]): Opened {
  return { id: ++lastId, name: some(files.map(topOf), 2), files };
}

/** If the files are two things that could be two versions, those in the order of their names. */
export function asSides(files: Picked[]): Sides | undefined {
  const tops = [...new Set(files.map(topOf))];
  if (tops.length !== 2) return undefined;
  const age = (top: string) => (/old|before/i.test(top) ? 0 : 1);
  tops.sort((a, b) => age(a) - age(b) || a.localeCompare(b, "en", { numeric: true }));
  const side = (index: number) => together(files.filter((it) => topOf(it) === tops[index]));
  return [side(0), side(1)];
}

async function read(opened: Opened, watch: Watch): Promise<Project> {
  try {
    const contents = await engines.reader.ask("contents", { id: opened.id }, [opened], watch);
    const { programs, scenes, scenarios, unread, notes } = contents;
    if (programs.length + scenes.length + unread.length > 0) return { ...opened, ...contents };
    const reason = notes.join("\n") || `${opened.name}: no programs found`;
    const help =
      "help: a scenario needs the files that it names; open the folder that has them all\n";
    throw new Failure(`error: ${reason}\n${scenarios.length > 0 ? help : ""}`);
  } catch (error) {
    close(opened);
    throw error;
  }
}

async function sideOf(opened: Opened, watch: Watch): Promise<Opened> {
  await engines.reader.ask("admit", { id: opened.id }, [opened], watch);
  return opened;
}

async function sorted(files: Picked[], view: View, watch: Watch) {
  const loose = files.filter((it) => !it.path.includes("/"));
  const kinds = await engines.reader.ask("recognise", { files: loose }, [], watch);
  // A log with no exception in it can only be told by where it is put.
  if (view === "explain" && files.length === 1 && /^pasted$|\.txt$/i.test(loose[0]?.path ?? "")) {
    kinds[0] = "log";
  }
  const [logs, lists] = ["log", "api"].map((kind) => loose.filter((_, at) => kinds[at] === kind));
  if (logs && logs.length > 1) throw new Failure("error: open one log at a time\n");
  const rest = files.filter((it) => !logs?.includes(it) && !lists?.includes(it));
  return { log: logs?.[0], list: lists?.[0], rest };
}

export function useNewDesk(): Desk {
  const [open, setOpen] = useState<Open>({ sides: [undefined, undefined], edition: 0 });
  const [opening, setOpening] = useState<Desk["opening"]>();
  const [trouble, complain] = useState<Trouble>();
  const [current, turn] = [useRef(open), useRef(Promise.resolve())];

  const change = (changes: Partial<Open>) => {
    const inUse = (it: Open) => [it.project, ...it.sides];
    const before = inUse(current.current);
    current.current = { ...current.current, ...changes };
    const kept = inUse(current.current).map((it) => it?.id);
    for (const opened of before) if (!kept.includes(opened?.id)) close(opened);
    setOpen(current.current);
  };

  /** One opening follows another, so that two quick picks both count. */
  const attempt = (work: (watch: Watch, offer: (text: Picked) => void) => Promise<void>) => {
    turn.current = turn.current.then(async () => {
      const controller = new AbortController();
      const cancel = () => {
        controller.abort();
        setOpening(undefined);
      };
      const onProgress = (done: number, all: number) => {
        if (!controller.signal.aborted) setOpening({ done, all, cancel });
      };
      let text: Picked | undefined;
      onProgress(0, 0);
      complain(undefined);
      try {
        await work({ signal: controller.signal, onProgress }, (it) => {
          text = it;
        });
      } catch (error) {
        const message = messageOf(error);
        if (!controller.signal.aborted) {
          complain({ message, text: message.includes("error[") ? text : undefined });
        }
      }
      setOpening(undefined);
    });
  };

  const takeLog = (log: Picked) => change({ log: { ...log, id: ++lastId } });

  const edit: Desk["edit"] = (toEdit) => {
    change({ toEdit });
    complain(undefined);
    go("write");
  };

  const review = async (files: Picked[], side: 0 | 1 | undefined, watch: Watch) => {
    const both = side === undefined ? asSides(files) : undefined;
    const sides: Sides = both ?? [...current.current.sides];
    if (!both) sides[side ?? (sides[0] ? 1 : 0)] = together(files);
    for (const opened of sides) if (opened) await sideOf(opened, watch);
    watch.signal?.throwIfAborted();
    change({ sides });
  };

  const take: Desk["take"] = (gathering, side) => {
    const { view } = currentRoute();
    attempt(async (watch, offer) => {
      const files = await gathering(watch);
      if (files.length === 0) throw new Failure("error: no programs found\n");
      const { log, list, rest } = await sorted(files, view, watch);
      if (list) change({ api: await takeApi(list), edition: current.current.edition + 1 });
      if (log) takeLog(log);
      const text = rest.length === 1 && /^pasted$|\.uasm$/i.test(rest[0]?.path ?? "") && rest[0];
      if (text) offer(text);
      if (text && view === "write") {
        edit({ name: text.path, text: await textOf(text) });
      } else if (rest.length > 0 && view === "review") {
        await review(rest, side, watch);
      } else if (rest.length > 0) {
        const project = await read(together(rest), watch);
        watch.signal?.throwIfAborted();
        change({ project });
        if (!log && view !== "explain" && view !== "explore") go("read");
      }
      if (log) go("explain");
    });
  };

  /** It fills only what is empty, but for what the view itself shows. */
  const takeSample = (view: View) =>
    attempt(async (watch) => {
      const { project, sides, log } = current.current;
      const [world, [crash]] = [sample("Sample"), sample("output_log.txt")];
      if (view === "review" || !sides.some(Boolean)) {
        change({ sides: [together(world), together(sample("Sample, fixed"))] });
      }
      if (view !== "review" || !project) change({ project: await read(together(world), watch) });
      if (crash && (view === "explain" || !log)) takeLog(crash);
      go(view);
    });

  useEffect(() => {
    takeApi().then(
      (api) => change({ api }),
      (error) => complain({ message: messageOf(error) }),
    );
  }, []);

  return { ...open, opening, trouble, take, takeLog, takeSample, change, edit, complain };
}

/** Decoded as the command line would. */
export function textOf(file: Picked): Promise<string> {
  return engines.reader.ask("text", { source: file });
}
