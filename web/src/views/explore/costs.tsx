// How much of each program ran, where the frame goes, and the bytes that are sent.

import { useState } from "preact/hooks";
import type { BehaviourCost, Explored, Frame } from "../../engine/explored";
import { Few } from "../../parts/few";
import { counted } from "../../words";
import { ProgramLink } from "./quote";

const MOST_ROWS = 10;
const MOST_STATEMENTS = 4;

function figure(number: number, digits = 0): string {
  const options = { minimumFractionDigits: digits, maximumFractionDigits: digits };
  return number.toLocaleString("en", options);
}

/** It only repeats the figure that stands beside it. */
function Share({ part, whole }: { part: number; whole: number }) {
  return (
    <span class="share">
      <i style={{ width: `${Math.min(100, (100 * part) / (whole || 1))}%` }} />
    </span>
  );
}

export function Reach({ programs }: Pick<Explored, "programs">) {
  if (programs.length === 0) return <p class="dim">No program ran.</p>;
  return (
    <Few items={programs} most={MOST_ROWS}>
      {(shown) => (
        <table class="facts">
          <thead>
            <tr>
              <th>Program</th>
              <th class="wide" />
              <th class="count">Reached</th>
              <th class="count">Instructions</th>
            </tr>
          </thead>
          <tbody>
            {shown.map(({ program, reached, instructions }, index) => (
              <tr key={index}>
                <td>
                  <ProgramLink program={program} />
                </td>
                <td class="wide">
                  <Share part={reached} whole={instructions} />
                </td>
                <td class="count">
                  {instructions ? Math.floor((100 * reached) / instructions) : 100}%
                </td>
                <td class="count">
                  {figure(reached)} of {figure(instructions)}
                </td>
              </tr>
            ))}
          </tbody>
        </table>
      )}
    </Few>
  );
}

export function FrameCost({ title, frame }: { title: string; frame: Frame }) {
  if (frame.behaviours.length === 0) return <h3>{title} runs no code</h3>;
  return (
    <>
      <h3>
        {title} costs as much as {figure(frame.cost, 1)} additions
      </h3>
      <Few items={frame.behaviours} most={MOST_ROWS}>
        {(shown) =>
          shown.map((it, index) => (
            <Behaviour key={index} row={it} whole={frame.cost} startsOpen={index === 0} />
          ))
        }
      </Few>
    </>
  );
}

function Behaviour(props: { row: BehaviourCost; whole: number; startsOpen: boolean }) {
  const { behaviours, program, cost, methods } = props.row;
  const [isOpen, setIsOpen] = useState(props.startsOpen);
  const others = behaviours.length > 1 && ` and ${counted(behaviours.length - 1, "other")}`;
  return (
    <details
      class="card costs"
      open={isOpen}
      onToggle={(event) => setIsOpen(event.currentTarget.open)}
    >
      <summary>
        <span class="cost">
          <b class="figure">{figure(cost, 1)}</b>
          <span>
            <b>{behaviours[0]}</b>
            {others} <span class="dim">{program}</span>
            <Share part={cost} whole={props.whole} />
          </span>
        </span>
      </summary>
      {isOpen && (
        <Few items={methods} most={MOST_ROWS / 2}>
          {(shown) => shown.map((it) => <Method key={it.method} {...it} />)}
        </Few>
      )}
    </details>
  );
}

function Method({ method, cost, callers, statements }: BehaviourCost["methods"][number]) {
  const calls = Object.entries(callers).map(([name, times]) => `${name} ×${times}`);
  return (
    <div class="method">
      <div class="cost">
        <span class="figure">{figure(cost, 1)}</span>
        <span>
          {method}
          {calls.length > 0 && <span class="dim">, called by {calls.join(", ")}</span>}
        </span>
      </div>
      <Few items={statements.filter((it) => it.text)} most={MOST_STATEMENTS}>
        {(shown) =>
          shown.map((it, index) => (
            <div key={index} class="cost">
              <span class="figure dim">{figure(it.cost, 1)}</span>
              <code>{it.text}</code>
            </div>
          ))
        }
      </Few>
    </div>
  );
}

export function Traffic({ traffic }: Pick<Explored["profile"], "traffic">) {
  if (traffic.length === 0) return <p class="dim">No behaviour sends any bytes.</p>;
  return (
    <Few items={traffic} most={MOST_ROWS}>
      {(shown) => (
        <table class="facts">
          <thead>
            <tr>
              <th>Behaviour</th>
              <th class="count">When idle</th>
              <th class="count">At most</th>
            </tr>
          </thead>
          <tbody>
            {shown.map(({ behaviour, idle, busiest }) => (
              <tr key={behaviour}>
                <td>{behaviour}</td>
                <td class="count">{figure(idle)}</td>
                <td class="count">{figure(busiest)}</td>
              </tr>
            ))}
          </tbody>
        </table>
      )}
    </Few>
  );
}
