// Work that a view waits for, with its progress, its failure and a way to cancel it.

import type { ComponentChildren } from "preact";
import { useEffect, useRef, useState } from "preact/hooks";
import { useDesk } from "../desk";
import { messageOf, type Watch } from "../engine/engine";
import { Messages } from "./messages";

export interface Progress {
  done: number;
  /** 0 while that isn't known. */
  all: number;
  /** Shown in place of the two numbers. */
  words?: string | undefined;
}

/** The latest answers are kept, so that Back shows a view at once and as it was. */
const MOST_KEPT = 24;
const answers = new Map<string, unknown>();

function keep(key: string, answer: unknown): void {
  answers.set(key, answer);
  for (const old of [...answers.keys()].slice(0, -MOST_KEPT)) answers.delete(old);
}

export function Waiting(props: Progress & { label: string; cancel(): void }) {
  const { label, done, all, words, cancel } = props;
  const count = done > 0 && (all > 0 ? `${done} of ${all}` : done);
  return (
    <div class="waiting" role="status">
      <span>
        {label}… <span class="dim">{words ?? count}</span>
      </span>
      {all > 1 ? <progress value={done} max={all} /> : <progress />}
      <button type="button" onClick={cancel}>
        Cancel
      </button>
    </div>
  );
}

interface Props<T> {
  label: string;
  /** All that the answer depends on. */
  of: unknown[];
  run(watch: Watch): Promise<T>;
  children(answer: T): ComponentChildren;
}

type State<T> = { answer: T } | { failure: string } | { progress: Progress } | "cancelled";

export function Job<T>(props: Props<T>) {
  const key = JSON.stringify([props.label, useDesk().edition, ...props.of]);
  return <Attempt key={key} {...props} memory={key} />;
}

function Attempt<T>({ label, memory, run, children }: Props<T> & { memory: string }) {
  const starting = { progress: { done: 0, all: 0 } };
  const [state, setState] = useState<State<T>>(
    answers.has(memory) ? { answer: answers.get(memory) as T } : starting,
  );
  const controller = useRef<AbortController | undefined>(undefined);
  const start = () => {
    controller.current = new AbortController();
    const { signal } = controller.current;
    const show = (next: State<T>) => signal.aborted || setState(next);
    setState(starting);
    run({
      signal,
      onProgress: (done, all, words) => show({ progress: { done, all, words } }),
    }).then(
      (answer) => {
        keep(memory, answer);
        show({ answer });
      },
      (error) => show({ failure: messageOf(error) }),
    );
  };
  const cancel = () => {
    controller.current?.abort();
    setState("cancelled");
  };
  useEffect(() => {
    if (state === "cancelled" || !("answer" in state)) start();
    return () => controller.current?.abort();
  }, []);

  if (state === "cancelled") {
    return (
      <div class="waiting" role="status">
        <span>Cancelled.</span>
        <button type="button" onClick={start}>
          Start again
        </button>
      </div>
    );
  }
  if ("progress" in state) return <Waiting label={label} {...state.progress} cancel={cancel} />;
  if ("answer" in state) return <>{children(state.answer)}</>;
  return (
    <div class="padded scrolls" role="alert">
      <Messages text={state.failure} />
    </div>
  );
}
