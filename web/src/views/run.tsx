// A run. Each event that is chosen runs the program again from its start, with that event added.

import { useState } from "preact/hooks";
import type { Draft, Plan, Run as RunData } from "../engine/calls";
import { engines, type Opened, type Watch } from "../engine/engine";
import { Job } from "../parts/job";
import { Messages } from "../parts/messages";
import { Outline } from "../parts/outline";
import { counted } from "../words";

export interface Trial extends Plan {
  /** Tells it from every other run. */
  number: number;
  draft: Draft;
  opened: Opened | undefined;
}

interface Props {
  trial: Trial;
  change(trial: Trial): void;
}

export function Run({ trial, isStale, change }: Props & { isStale: boolean }) {
  const { draft, opened, events, stubs } = trial;
  const request = { draft, plan: { events, stubs } };
  const [areVariablesShown, showVariables] = useState(false);
  // They outlast each run, so that the one that was pressed keeps the focus.
  const [offered, offer] = useState<string[]>([]);
  const run = async (watch: Watch) => {
    const answer = await engines.runner.ask("run", request, [opened], watch);
    offer(answer.events);
    return answer;
  };
  return (
    <section aria-label="Run">
      <h2>Run {isStale && <span class="chip">the text has changed since</span>}</h2>
      <div class="actions">
        {offered.length > 0 && <span class="dim small">Send</span>}
        {offered.map((event) => (
          <button
            key={event}
            type="button"
            onClick={() => change({ ...trial, events: [...events, event] })}
          >
            <code>{event}</code>
          </button>
        ))}
      </div>
      <Job label="Running" of={[trial.number, events.length, stubs]} run={run}>
        {({ log, omitted, fault, missing, steps, variables }) => (
          <>
            <div class="log" role="log">
              {log.map(([kind, text], index) => (
                <pre key={index} class={kind}>
                  {text}
                </pre>
              ))}
              {log.length === 0 && <span class="dim">Nothing was logged.</span>}
              {omitted > 0 && <span class="dim">and {counted(omitted, "more line")}</span>}
            </div>
            <Messages text={fault} />
            {missing && <Stub missing={missing} trial={trial} change={change} />}
            <details
              open={areVariablesShown}
              onToggle={(event) => showVariables(event.currentTarget.open)}
            >
              <summary>Variables after {counted(steps, "instruction")}</summary>
              {areVariablesShown && (
                <Outline lines={variables.map(([name, value]) => `${name} = ${value}`)} />
              )}
            </details>
          </>
        )}
      </Job>
      {stubs.length > 0 && (
        <button type="button" onClick={() => change({ ...trial, stubs: [] })}>
          Forget {counted(stubs.length, "skipped extern")}
        </button>
      )}
    </section>
  );
}

function Stub({ missing, trial, change }: Props & { missing: NonNullable<RunData["missing"]> }) {
  const [value, setValue] = useState(missing.needsValue ? "null" : "");
  const skip = (event: Event) => {
    event.preventDefault();
    change({ ...trial, stubs: [...trial.stubs, [missing.signature, value]] });
  };
  return (
    <form class="actions" onSubmit={skip}>
      {missing.needsValue && (
        <label>
          It gives{" "}
          <input
            type="text"
            size={12}
            value={value}
            onInput={(event) => setValue(event.currentTarget.value)}
          />
        </label>
      )}
      <button type="submit">Skip this extern</button>
    </form>
  );
}
