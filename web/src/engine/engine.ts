// A worker with the library in it. It takes one request at a time, and is cancelled by being
// replaced, so it is told whatever a request needs just before it.

import type { Answer, Calls, Picked, Reply, Request } from "./calls";
import { builtInApi, library, workerUrl } from "./payload";

/** Files that were opened together. */
export interface Opened {
  id: number;
  name: string;
  files: Picked[];
}

export interface Watch {
  signal?: AbortSignal;
  onProgress?: (done: number, all: number, words?: string) => void;
}

/** A request that is given up may take this many milliseconds more, which spares a new start. */
const GRACE = 300;

/** Its message is as the command line would print it. */
export class Failure extends Error {}

export function messageOf(error: unknown): string {
  return error instanceof Failure ? error.message : `error: ${String(error)}\n`;
}

let currentApi: Promise<Picked | undefined> = builtInApi.then(
  (file) => file && { path: "built in", file },
);

interface Running {
  worker: Worker;
  api: Picked | undefined;
  opened: Set<number>;
}

class Engine {
  #running: Running | undefined;
  #queue: Promise<unknown> = Promise.resolve();

  ask<Call extends keyof Calls>(
    call: Call,
    request: Request<Call>,
    needs: (Opened | undefined)[] = [],
    watch: Watch = {},
  ): Promise<Answer<Call>> {
    const answer = this.#queue.then(async () => {
      this.#running ??= await start();
      const [running, api] = [this.#running, await currentApi];
      if (api && running.api !== api && call !== "useApi") {
        await this.#post(running, "useApi", { file: api }, watch);
      }
      for (const opened of needs) {
        if (!opened || running.opened.has(opened.id)) continue;
        await this.#post(running, "open", opened, watch);
        running.opened.add(opened.id);
      }
      return this.#post(running, call, request, watch);
    });
    this.#queue = answer.catch(() => {});
    return answer;
  }

  /** Frees the memory of what is no longer shown. */
  close({ id }: Opened): void {
    if (this.#running?.opened.delete(id)) this.ask("close", { id }).catch(() => {});
  }

  async #post<Call extends keyof Calls>(
    running: Running,
    call: Call,
    request: Request<Call>,
    { signal, onProgress }: Watch,
  ): Promise<Answer<Call>> {
    const { worker } = running;
    let timer: number | undefined;
    const listening = new AbortController();
    const answer = new Promise<Answer<Call>>((resolve, reject) => {
      const giveUp = (reason: unknown) => {
        worker.terminate();
        this.#running = undefined;
        reject(reason);
      };
      if (signal?.aborted) return reject(signal.reason);
      const onAbort = () => {
        timer = window.setTimeout(() => giveUp(signal?.reason), GRACE);
      };
      signal?.addEventListener("abort", onAbort, { signal: listening.signal });
      worker.onerror = (event) => giveUp(new Error(event.message));
      worker.onmessage = ({ data }: MessageEvent<Reply>) => {
        if (data.kind === "progress") onProgress?.(data.done, data.all, data.words);
        else if (data.kind === "answer") resolve(JSON.parse(data.json));
        else if (data.kind === "failure") reject(new Failure(data.message));
        else giveUp(new Failure(data.message));
      };
      worker.postMessage({ call, ...request });
    });
    try {
      const result = await answer;
      if ("file" in request) running.api = request.file;
      return result;
    } finally {
      clearTimeout(timer);
      listening.abort();
    }
  }
}

async function start(): Promise<Running> {
  const module = await library;
  const worker = new Worker(workerUrl);
  worker.postMessage(module);
  return { worker, api: undefined, opened: new Set() };
}

/** There are four, so that a long job holds up neither typing nor reading. */
export const engines = {
  reader: new Engine(),
  editor: new Engine(),
  runner: new Engine(),
  explorer: new Engine(),
};

/** Gives the list's SDK. One that can't be read changes nothing. */
export async function takeApi(given?: Picked): Promise<string | null> {
  const file = given ?? (await currentApi);
  if (!file) return null;
  const { version } = await engines.reader.ask("useApi", { file });
  if (given) currentApi = Promise.resolve(given);
  return version ? `SDK ${version}` : file.path;
}

export function close(opened: Opened | undefined): void {
  for (const engine of Object.values(engines)) if (opened) engine.close(opened);
}
