// What the page asks the library, and what it answers. `web/crate` has the other side's types.

/** A file, at its path from the top of what was picked. */
export interface Picked {
  path: string;
  file: Blob;
}

/** Two offsets in a text. */
export type Range = [from: number, to: number];
export type Span = [from: number, to: number, colour: string];

export interface ProgramFacts {
  path: string;
  name: string;
  source: string | null;
  compiler: string | null;
  has_constants: boolean;
  events: { method: string; is_network_callable: boolean }[];
  variables: { name: string; is_public: boolean; sync: string | null }[];
  urls: { url: string }[];
  abilities: { id: string; title: string }[];
}

export interface Contents {
  programs: ProgramFacts[];
  scenes: string[];
  scenarios: string[];
  unread: { path: string; reason: string }[];
  notes: string[];
}

export type Form =
  | { language: "csharp"; at: number | null }
  | { language: "editable" }
  | { language: "assembly"; addresses: boolean; csharp: boolean; fold: boolean };

export interface Code {
  text: string;
  spans: Span[];
  file: string;
  notes: string[];
  /** That of the address which was asked for. */
  line: number | null;
}

export interface Behaviour {
  object: string;
  program: string | null;
  compiled: string | null;
  sync: string | null;
  synced: string[] | null;
  syncsPosition: boolean;
  isInteractive: boolean;
  facts: string;
}

export interface Wire {
  /** A behaviour's index, or a control's path. */
  from: number | string;
  to: number;
  kind: "event" | "network" | "reference";
  name: string;
}

export interface Scene {
  behaviours: Behaviour[];
  wires: Wire[];
  warnings: string[];
}

export interface Review {
  html: string;
  markdown: string;
  isEmpty: boolean;
  count: string | null;
  messages: string;
}

/** What a timeline needs besides the finding, in the order of its steps and its sightings. */
export interface Details {
  deeds: ("join" | "leave" | "act")[];
  ends: { differsFrom: string | null; address: number | null }[];
  scenario: string;
}

export interface Exploration {
  text: string;
  /** An `Explored`. */
  json: string;
  summary: string;
  refusal: string | null;
  stem: string;
  details: Details[];
  /** The address at which each behaviour that wasn't explored stopped. */
  stops: (number | null)[];
}

export interface Draft {
  name: string;
  text: string;
  origin?: [id: number, key: string] | undefined;
}

export interface Problem {
  at: Range;
  isError: boolean;
  code: string;
  message: string;
  fixes: { title: string; edits: { at: Range; text: string }[] }[];
}

export interface Plan {
  events: string[];
  stubs: [signature: string, result: string][];
}

export interface Run {
  log: [kind: "event" | "info" | "warning" | "error", text: string][];
  omitted: number;
  fault: string;
  missing: { signature: string; needsValue: boolean } | null;
  steps: number;
  events: string[];
  variables: [name: string, value: string][];
}

interface InFile {
  id: number;
  key: string;
}

export interface Calls {
  visible(request: { paths: string[] }): boolean[];
  recognise(request: { files: Picked[] }): ("log" | "api" | "other")[];
  useApi(request: { file: Picked }): { version: string | null };
  open(request: { id: number; files: Picked[] }): null;
  close(request: { id: number }): null;
  admit(request: { id: number }): null;
  text(request: { source: Picked }): string;
  contents(request: { id: number }): Contents;
  code(request: InFile & { form: Form }): Code;
  info(request: InFile): string;
  scene(request: InFile): Scene;
  search(request: { id: number; query: string }): {
    hits: { key: string; count: number; lines: [line: number, text: string][] }[];
    errors: string;
  };
  findings(request: { id: number; key: string | undefined }): {
    files: { key: string; text: string }[];
    checked: number;
    samples: number;
    lack: string | null;
  };
  review(request: { old: number; new: number; view: string }): Review;
  explain(request: { id: number | undefined; log: Picked }): {
    text: string;
    places: { key: string; name: string; line: number | null }[][];
    errors: string;
  };
  explore(request: InFile & { options: { seed: string; runs: string | null } }): Exploration;
  analyse(request: { draft: Draft }): { problems: Problem[]; spans: Span[] };
  complete(request: { draft: Draft; at: number }): {
    at: Range;
    items: { label: string; detail: string; pieces: string[] }[];
  } | null;
  hover(request: { draft: Draft; at: number }): { at: Range; text: string } | null;
  overloads(request: { draft: Draft; at: number }): string[];
  format(request: { draft: Draft }): string;
  asset(request: { draft: Draft }): { file: string; text: string };
  run(request: { draft: Draft; plan: Plan }): Run;
}

export type Request<Call extends keyof Calls> = Parameters<Calls[Call]>[0];
export type Answer<Call extends keyof Calls> = ReturnType<Calls[Call]>;

/** What a worker posts. After `broken` it is of no more use. */
export type Reply =
  | { kind: "progress"; done: number; all: number; words: string | undefined }
  | { kind: "answer"; json: string }
  | { kind: "failure" | "broken"; message: string };
